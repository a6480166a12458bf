import html
import math
import re
from functools import cache
from itertools import pairwise

import pandas as pd
import plotly.graph_objects as go
import pytest

from erviz.examples.name_lists import name_list
from erviz.phylogeny.fitting import fit_phylogeny
from erviz.plot import learning
from erviz.plot.alignment import describe, edit_alignment
from erviz.plot.forest import MOST_NAMES, name_trees, outlines


@cache
def slides(model="extended"):
    return fit_phylogeny(name_list("slides"), model=model)


def checked(figure):
    """The figures skip Plotly's validation for speed, so the tests do it."""
    return go.Figure(figure.to_dict())


def rows(figure):
    """The parent, the child, the marks and the probabilities, one entry a tile."""
    return [
        list(map(html.unescape, t.text)) for t in figure.data if getattr(t, "mode", "") == "text"
    ]


def legend(figure):
    return {trace.name for trace in figure.data if trace.name}


@pytest.mark.parametrize("model", ["extended", "paper"])
@pytest.mark.parametrize(
    ("parent", "child"),
    [
        ("Mr. Robert Kennedy", "Mr. Bobby Kennedy"),
        ("Пётр Щедрин", "Pyotr Shchedrin"),
        ("毛泽东", "毛澤東"),
    ],
)
def test_an_alignment_spells_both_names_with_each_steps_probability(model, parent, child):
    aligned = slides(model).align(parent, child)
    above, below, _, chances = rows(checked(edit_alignment(aligned)))
    assert "".join(above).replace("␣", "") == parent.replace(" ", "")
    assert "".join(below).replace("␣", "") == child.replace(" ", "")
    assert list(map(float, chances)) == pytest.approx([s.probability for s in aligned.steps], 0.5)


@pytest.mark.parametrize(
    ("parent", "child", "marked"),
    [
        ("Barack Obama", "Barrack Obama", {"inserted", "edit region"}),
        ("Barack Obama", "Barack Obema", {"substituted", "edit region"}),
        ("President Barack Obama", "Barack Obama", {"deleted"}),
        ("Barack Obama", "B Obama", {"whole word"}),
        ("Barack Obama", "Obama Barack", {"reordered"}),
        ("Barack Obama", "Obama, Barack", {"reordered", "case or punctuation"}),
        ("Barack Obama", "barack obama", {"case or punctuation"}),
        ("Shchukin", "Щукин", {"transliterated"}),
    ],
)
def test_each_kind_of_step_is_marked_as_such(parent, child, marked):
    assert legend(edit_alignment(slides().align(parent, child))) == {"copied", *marked}


def test_the_longest_names_wrap_without_overlap():
    aligned = slides().align("Wolfeschlegel stein " * 25, "x" * 500)
    bars = [trace for trace in edit_alignment(aligned, columns=18).data if trace.type == "bar"]
    tiles = sorted(
        (line, x - width / 2, x + width / 2)
        for bar in bars
        for line, x, width in zip(bar.base, bar.x, bar.width, strict=True)
    )
    assert all(left >= 0 and right <= 18 for _, left, right in tiles)
    assert all(a[2] <= b[1] for a, b in pairwise(tiles) if a[0] == b[0])
    assert re.search(r"probability \d\.\d × 10⁻", describe(aligned))


def test_the_description_gives_the_probability_or_says_why_there_is_none():
    aligned = slides().align("Obama", "Obamma")
    stated = re.search(r"probability ([\d.]+)\. That is ([\d,.]+) times more", describe(aligned))
    assert float(stated[1]) == pytest.approx(math.exp(aligned.log_probability), rel=0.05)
    assert float(stated[2].replace(",", "")) == pytest.approx(math.exp(aligned.log_odds), rel=0.05)
    assert "differ only in case" in describe(slides().align("Obama", "OBAMA"))


def chain(n):
    names = [f"name {k}" for k in range(n)]
    columns = {"name": names, "parent": ["", *names[:-1]], "depth": range(n), "cluster": 1}
    return pd.DataFrame(columns | {"parent_probability": 0.5, "count": 1})


def clickable(figure):
    return [name for (name,) in figure.data[0].customdata]


def test_a_small_forest_is_drawn_whole_with_every_name_clickable():
    figure = checked(name_trees(slides()))
    assert sorted(clickable(figure)) == sorted(slides().names()["name"])
    assert "Not drawn" not in figure.to_json()


def test_a_surer_edge_is_thicker_and_a_commoner_name_larger():
    tree = chain(3).assign(parent_probability=[0.5, 0.1, 0.9], count=[1, 50, 5])
    figure = outlines([tree])
    dots = figure.data[-1]
    assert dots.marker.size[0] < dots.marker.size[2] < dots.marker.size[1]
    lines = [trace for trace in figure.data if getattr(trace, "mode", "") == "lines"]
    widths = [
        max(line.line.width for line in lines if place in zip(line.x, line.y, strict=True))
        for place in zip(dots.x, dots.y, strict=True)
    ]
    assert widths[1] < widths[0] < widths[2]


def test_a_long_tree_is_drawn_in_parts_that_reach_every_name():
    spellings = ["Ann" + "." * k + " Lee" for k in range(100)]
    fitted = fit_phylogeny(spellings)
    order = fitted.tree(1)["name"].tolist()
    seen = set()
    for selected in order[::MOST_NAMES]:
        figure = name_trees(fitted, [1], selected=selected)
        drawn = clickable(figure)
        assert drawn[0] == order[0]
        assert f"Not drawn: {100 - len(drawn)} more" in figure.to_json()
        seen.update(drawn)
    assert seen == set(spellings)


def test_markup_in_a_name_is_escaped_wherever_it_is_shown():
    fitted = fit_phylogeny(["<i>Ann</i> Lee", "<i>Anne</i> Lee"])
    for figure in name_trees(fitted), edit_alignment(fitted.align("<i>Ann</i> Lee", "Lee <i>")):
        shown = [text for t in figure.data for text in (*(t.text or ()), *(t.hovertext or ()))]
        assert any("&lt;" in text for text in shown)
        assert not any("<i" in text for text in shown)


def test_the_learning_charts_show_the_models_own_numbers():
    fitted = slides()
    assert list(learning.em_curve(fitted).data[0].y) == fitted.em_curve()["log_likelihood"].tolist()
    assert list(learning.moves(fitted).data[1].x) == fitted.moves()["learnt"].tolist()
    counts = sorted((x for bar in learning.edits(fitted, 3).data for x in bar.x), reverse=True)
    assert counts == fitted.edits()["count"].head(3).tolist()
