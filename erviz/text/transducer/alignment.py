"""How one name most probably became another, step by step."""

from dataclasses import asdict, dataclass, replace

import numpy as np
import pandas as pd

from erviz.data import InputError, limits
from erviz.text.normalise import clean, transliterate
from erviz.text.transducer.automaton import (
    NO_PARAMETER,
    PARAMETER,
    READ_FROM,
    READ_LENGTH,
    WRITER,
    compose,
)
from erviz.text.transducer.lattice import viterbi
from erviz.text.transducer.model_text import Letter, text_of
from erviz.text.transducer.moves import Move
from erviz.text.transducer.name_model import NameModel, letters, log_new
from erviz.text.transducer.texts import Texts

OPERATIONS = {
    Move.COPY: "copy",
    Move.COPY_IN_REGION: "copy",
    Move.SUBSTITUTE: "substitute",
    Move.DELETE: "delete",
    Move.INSERT: "insert",
    Move.DROP: "drop word",
    Move.SKIP: "drop word",
    Move.CUT: "shorten word",
    Move.ADD: "add word",
    Move.COMPLETE: "complete word",
    Move.INITIAL: "initial",
    Move.ACRONYM: "acronym",
    Move.END_ACRONYM: "acronym",
    Move.VARIANT: "known variant",
    Move.STOP: "stop",
    Move.KEEP_ORDER: "keep order",
    Move.LAST_WORD_FIRST: "last word first",
    Move.FIRST_WORD_LAST: "first word last",
}
_IN_REGION = (Move.COPY_IN_REGION, Move.SUBSTITUTE, Move.DELETE, Move.INSERT)


@dataclass(frozen=True)
class Step:
    """One move: a character or, for a word move, several."""

    operation: str  # a value of OPERATIONS
    parent: str  # what it read, as the model sees it
    child: str  # what it wrote
    parent_written: str  # the same two, as the user wrote them
    child_written: str
    probability: float  # of the move and of what it wrote
    in_region: bool = False  # part of an edit region
    note: str = ""  # "transliteration", "accent", "case" or "punctuation", which cost nothing


@dataclass(frozen=True)
class Alignment:
    """The best path from `parent` to `child`. Its steps' probabilities multiply to the path's."""

    parent: str
    child: str
    steps: tuple[Step, ...]
    log_probability: float  # ln p(child | parent), over all paths; 0 for one type's spellings
    log_new: float  # ln p(child | ◇)
    same_type: bool  # the model reads the two alike, so this is a copy and no mutation
    notes: tuple[str, ...]  # the steps' notes, and "word order" if "Last, First" was turned round

    @property
    def log_odds(self) -> float:
        """How much more probable the child is as a mutation of this parent than as a new name."""
        return self.log_probability - self.log_new

    def table(self) -> pd.DataFrame:
        """One row a step."""
        return pd.DataFrame([asdict(step) for step in self.steps])


def align(model: NameModel, parent: str, child: str) -> Alignment:
    """Align any two names under `model`."""
    for name in (parent, child):
        limits.enforce(len(name), limits.NAME_CHARACTERS, "characters in a name", "Shorten it.")
        if not clean(name):
            raise InputError("One of the two names is blank. Type a name in each place.")
    upper, lower = letters(parent, model.kind), letters(child, model.kind)
    texts = model.pack([text_of(upper), text_of(lower)])
    new = float(log_new(texts)[1])
    same_type = text_of(upper) == text_of(lower)
    if same_type:
        steps = [_step(Move.COPY, [a], [b], 1.0) for a, b in zip(upper, lower, strict=True)]
        log_probability = 0.0
    else:
        steps, log_best = _best_steps(model, texts, upper, lower)
        # The sum underflows for long names with nothing in common, and the best path does not.
        log_probability = max(
            model.log_odds(texts, np.array([0]), np.array([1]))[0] + new, log_best
        )
    notes = dict.fromkeys(step.note for step in steps if step.note)
    if _was_turned(parent, upper) != _was_turned(child, lower):
        notes["word order"] = None
    return Alignment(
        parent,
        child,
        steps=tuple(steps),
        log_probability=float(log_probability),
        log_new=new,
        same_type=same_type,
        notes=tuple(notes),
    )


def _best_steps(
    model: NameModel, texts: Texts, upper: list[Letter], lower: list[Letter]
) -> tuple[list[Step], float]:
    tables = model.transducer.tables
    graph = compose(texts, 0, tables.moves)
    steps: list[Step] = []
    log_best, position = 0.0, 0
    for arc, probability in reversed(viterbi(graph, texts, tables, 1)):
        parameter, start, length = graph.arcs[arc, [PARAMETER, READ_FROM, READ_LENGTH]]
        if parameter != NO_PARAMETER:
            move, read = Move(parameter % len(Move)), upper[start : start + length]
            first, product = position, 1.0
        else:  # the arc carries on the last move
            steps.pop()
        position += int(graph.arcs[arc, WRITER] > 0)
        product *= probability
        log_best += np.log(probability)
        steps.append(_step(move, read, lower[first:position], product))
    return _close_regions(steps), log_best


def _step(move: Move, read: list[Letter], wrote: list[Letter], probability: float) -> Step:
    above, below = ("".join(letter.written for letter in part) for part in (read, wrote))
    operation = OPERATIONS[move]
    note = _difference(above, below) if operation == "copy" else ""
    if above != below and transliterate(above + below) != above + below and not note:
        note = "transliteration"
    return Step(
        operation,
        parent=text_of(read),
        child=text_of(wrote),
        parent_written=above,
        child_written=below,
        probability=probability,
        in_region=move in _IN_REGION,
        note=note,
    )


def _difference(above: str, below: str) -> str:
    """Why two written forms of one modelled character differ."""
    a, b = ("".join(filter(str.isalnum, written)) for written in (above, below))
    if a == b:
        return "" if above.strip() == below.strip() else "punctuation"
    if a.lower() == b.lower():
        return "case"
    if transliterate(a + b) != a + b:
        return "transliteration"
    # An ASCII letter over nothing continues a character that was marked where it began.
    return "" if (a + b).isascii() else "accent"


def _close_regions(steps: list[Step]) -> list[Step]:
    """Copies after a region's last edit show as outside it, whichever state they were made in."""
    for k in range(len(steps) - 2, -1, -1):
        if steps[k].operation == "copy" and not steps[k + 1].in_region:
            steps[k] = replace(steps[k], in_region=False)
    return steps


def _was_turned(name: str, modelled: list[Letter]) -> bool:
    written = "".join(letter.written for letter in modelled)
    return "".join(written.split()) != "".join(clean(name).split())
