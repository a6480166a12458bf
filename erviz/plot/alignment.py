"""One name written over another, with each step that turns the first into the second."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

import plotly.graph_objects as go

from erviz.plot import style
from erviz.text.transducer.alignment import Alignment, Step

_KINDS = {
    "copied": style.GREY,
    "substituted": style.ORANGE,
    "deleted": style.RED,
    "inserted": style.GREEN,
    "whole word": style.BLUE,
    "reordered": style.PINK,
    "case or punctuation": style.SKY,
    "transliterated": style.PALETTE[6],
}
# The kind of each operation, and the mark between its two rows. Any other moves whole words.
_CHARACTER_STEPS = {
    "copy": ("copied", "|"),
    "keep order": ("copied", "›"),
    "stop": ("copied", "end"),
    "substitute": ("substituted", "sub"),
    "delete": ("deleted", "del"),
    "insert": ("inserted", "ins"),
}
_TURNED = "turn at comma"
_REORDERINGS = ("last word first", "first word last", _TURNED)
_WORD_KINDS = {"drop word": "deleted", "add word": "inserted"}
_FREE_MARKS = {"case": "Aa", "accent": "á", "punctuation": ".,"}

# Pixels from the top of a line.
_TILE_TOP, _PARENT, _MARK, _CHILD, _TILE_END, _PROBABILITY, _LINE = 15, 30, 48, 66, 81, 93, 104
_LEGEND = 40
_LETTER = 0.42  # the width of a letter within a word, in cells


class _Cell(NamedTuple):
    step: Step
    line: int
    left: float
    width: float


def edit_alignment(aligned: Alignment, *, columns: int = 28) -> go.Figure:
    """Draw the parent over the child, one tile a step, with its probability underneath.

    Parameters
    ----------
    aligned
        What `Phylogeny.align` returns.
    columns
        How many characters fit on a line. Allow about 22 pixels for each.
    """
    cells = list(_cells(_steps(aligned), columns))
    height = (cells[-1].line + 1) * _LINE
    tiles = [
        _tiles(kind, found)
        for kind in _KINDS
        if (found := [cell for cell in cells if _kind(cell.step) == kind])
    ]
    rows = [
        _row(cells, _PARENT, [_shown(c, c.step.parent_written, c.step.parent) for c in cells], 17),
        _row(cells, _CHILD, [_shown(c, c.step.child_written, c.step.child) for c in cells], 17),
        _row(cells, _MARK, [style.literal(_mark(cell.step)) for cell in cells], 11),
        _row(cells, _PROBABILITY, [_brief(cell.step.probability) for cell in cells], 11),
    ]
    hidden = {"visible": False, "fixedrange": True}
    return style.sketch(
        [*tiles, *_regions(cells), *rows],
        height=height + _LEGEND,
        margin={"l": 2, "r": 2, "t": 0, "b": _LEGEND},
        xaxis=hidden | {"range": [-0.1, columns + 0.1]},
        yaxis=hidden | {"range": [height, 0]},
        barmode="overlay",
        hovermode="closest",
        showlegend=True,
        legend={
            "orientation": "h",
            "x": 0,
            "y": 0,
            "yanchor": "top",
            "font": {"size": 11},
            "itemclick": False,
            "itemdoubleclick": False,
        },
    )


def describe(aligned: Alignment) -> str:
    """What the picture says, in a sentence or two that quote neither name."""
    free = " and ".join(", ".join(aligned.notes).rsplit(", ", 1)) or "spacing"
    if aligned.same_type:
        if aligned.parent == aligned.child:
            return "The two are the same, so this is a copy."
        return f"The two differ only in {free}, so this counts as a copy and no mutation."
    sentence = (
        f"A mutation gives this spelling with probability {_power(aligned.log_probability)}. "
        f"That is {_power(abs(aligned.log_odds))} times "
        f"{'more' if aligned.log_odds >= 0 else 'less'} probable than making it up as a new name."
    )
    return f"{sentence} Differences of {free} cost nothing." if aligned.notes else sentence


def _power(log_value: float) -> str:
    """exp(log_value) to two figures, even where a float cannot hold it."""
    if -7 < log_value < 13:
        return f"{float(f'{math.exp(log_value):.2g}'):,g}"
    exponent, fraction = divmod(log_value / math.log(10), 1)
    raised = f"{exponent:.0f}".translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{min(10**fraction, 9.9):.1f} × 10{raised}"


def _brief(probability: float) -> str:
    """At most four characters, to fit under a tile."""
    if probability >= 0.995:
        return "1"
    if probability >= 0.001:
        return f"{probability:.{2 if probability >= 0.01 else 3}f}"[1:]
    return f"{probability:.0e}".replace("e-0", "e-")


def _steps(aligned: Alignment) -> list[Step]:
    """The steps, with what the model does before it reads a name made visible among them."""
    steps = [Step(_TURNED, "", "", "", "", 1.0)] if "word order" in aligned.notes else []
    for step in aligned.steps:
        carries_on = step.child.strip() and not (step.parent_written and step.child_written)
        if steps and carries_on and step.operation == "copy" and not step.note:  # щ is "shch"
            step = replace(step, note=steps[-1].note)
        steps.append(step)
    return steps


def _kind(step: Step) -> str:
    if step.operation == "copy" and step.note:
        return "transliterated" if step.note == "transliteration" else "case or punctuation"
    if step.operation in _CHARACTER_STEPS:
        return _CHARACTER_STEPS[step.operation][0]
    if step.operation in _REORDERINGS:
        return "reordered"
    return _WORD_KINDS.get(step.operation, "whole word")


def _mark(step: Step) -> str:
    if step.operation == "copy" and step.note:
        return _FREE_MARKS.get(step.note, step.child)  # a transliteration shows its Latin letter
    return _CHARACTER_STEPS.get(step.operation, ("", step.operation))[1]


def _width(step: Step) -> float:
    letters = max(_length(step.parent_written), _length(step.child_written))
    return max(1.0, _LETTER * letters + 0.3, 0.24 * len(_mark(step)) + 0.4)


def _length(text: str) -> int:
    """In letters of ordinary width."""
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text.strip()) + wide + sum(c.isupper() or c in "mw" for c in text) // 2


def _cells(steps: Sequence[Step], columns: int) -> Iterator[_Cell]:
    """Lines break between words, and within one only if it is longer than a line."""
    words: list[list[Step]] = [[]]
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        words[-1].append(step)
        if (step.child or step.parent).endswith(" ") and following and following is not steps[-1]:
            words.append([])
    line, left = 0, 0.0
    for word in words:
        widths = [min(_width(step), columns) for step in word]
        if sum(widths) <= columns < left + sum(widths):
            line, left = line + 1, 0.0
        for step, width in zip(word, widths, strict=True):
            if left + width > columns:
                line, left = line + 1, 0.0
            yield _Cell(step, line, left, width)
            left += width


def _shown(cell: _Cell, written: str, modelled: str) -> str:
    if written.strip():
        return style.literal(written.strip(), int(cell.width / _LETTER) + 1)
    is_edit = cell.step.operation in ("substitute", "delete", "insert")
    return "␣" if is_edit and modelled == " " else ""


def _hover(step: Step) -> str:
    above, below = (
        f"“{style.literal(text, 60)}”" if text else "nothing"
        for text in (step.parent_written or step.parent, step.child_written or step.child)
    )
    lines = [f"<b>{step.operation}</b>"]
    if step.parent or step.child:
        lines.append(f"{above} → {below}")
    if step.note:
        read = (style.literal(text, 60) for text in (step.parent, step.child))
        lines.append("{}: read as “{}” → “{}”".format(step.note, *read))
    return "<br>".join([*lines, f"probability {step.probability:.3g}"])


def _tiles(kind: str, cells: list[_Cell]) -> dict[str, Any]:
    return {
        "type": "bar",
        "name": kind,
        "x": [cell.left + cell.width / 2 for cell in cells],
        "width": [cell.width - 0.08 for cell in cells],
        "base": [cell.line * _LINE + _TILE_TOP for cell in cells],
        "y": [_TILE_END - _TILE_TOP] * len(cells),
        "marker": {
            "color": style.translucent(_KINDS[kind], 0.13 if kind == "copied" else 0.36),
            "line": {"width": 0},
            "cornerradius": 4,
        },
        "hovertext": [_hover(cell.step) for cell in cells],
        "hoverinfo": "text",
    }


def _row(cells: list[_Cell], offset: int, texts: list[str], size: int) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "text",
        "x": [cell.left + cell.width / 2 for cell in cells],
        "y": [cell.line * _LINE + offset for cell in cells],
        "text": texts,
        "textfont": {"size": size, "color": style.INK},
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _regions(cells: list[_Cell]) -> list[dict[str, Any]]:
    """A frame round each edit region."""
    xs: list[float | None] = []
    ys: list[float | None] = []
    for (line, inside), run in groupby(cells, lambda cell: (cell.line, cell.step.in_region)):
        if inside:
            region = list(run)
            left, right = region[0].left, region[-1].left + region[-1].width
            top, end = line * _LINE + _TILE_TOP - 3, line * _LINE + _TILE_END + 3
            xs += [left, right, right, left, left, None]
            ys += [top, top, end, end, top, None]
    line_style = {"color": style.GREY, "width": 2}
    frame = {"type": "scatter", "mode": "lines", "name": "edit region", "hoverinfo": "skip"}
    return [frame | {"x": xs, "y": ys, "line": line_style}] if xs else []
