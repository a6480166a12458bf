import numpy as np
import pytest

import erviz
from erviz.plot import difference, explanation, neighbourhood, wording
from tests.minutes import BRAM, INES, INITIAL, JONAS, JULIA, MARKUP, TAG, scenario_of


@pytest.fixture(scope="module")
def paper():
    return erviz.resolve(erviz.example())


def test_each_bar_of_a_waterfall_starts_where_the_last_ended(paper):
    bars = explanation.waterfall(paper.explain("6", "8")).data[0]
    ends, p = np.add(bars.base, bars.x), paper.pair("6", "8")
    assert list(bars.base) == pytest.approx([0, ends[0], ends[1], 0])
    assert ends[2:].tolist() == pytest.approx([np.log(p / (1 - p))] * 2)


def test_an_impossible_pair_has_a_waterfall_with_no_bars(paper):
    assert not explanation.waterfall(paper.explain("1", "6")).data[0].x


def test_a_diamond_marks_each_value_that_reverses_the_conclusion(paper):
    curves = explanation.sensitivity(paper.sensitivity("2", "9")).data[1::2]
    points = [point for c in curves for point in zip(c.y, c.marker.symbol, strict=True)]
    assert {(p < 0.5, symbol) for p, symbol in points} == {(True, "diamond"), (False, "circle")}


def test_a_difference_cell_is_the_change_in_the_pair_that_it_reports(paper):
    after = paper.given(different=[("6", "7")])
    cells, marks = difference.difference(after.changes(paper)).data
    assert ["6", "7"] in map(list, marks.customdata)
    for x, y, (a, b) in zip(marks.x, marks.y, marks.customdata, strict=True):
        assert cells.z[y][x] == pytest.approx(after.pair(a, b) - paper.pair(a, b))


def test_the_first_arrow_is_the_largest_move(paper):
    arrow = difference.moves(paper.given(different=[("6", "7")]).changes(paper)).data[1]
    assert list(arrow.x) == pytest.approx([paper.pair("6", "7"), 0])


def test_a_neighbourhood_has_rivals_on_the_left_and_partners_on_the_right():
    posterior = erviz.resolve(scenario_of())
    layout = neighbourhood.neighbourhood(posterior, posterior.neighbourhood(INITIAL)).layout
    assert set(layout.yaxis.ticktext) == {INITIAL, JONAS, JULIA}
    assert set(layout.yaxis2.ticktext) == {BRAM, INES}


def test_one_letter_is_one_entity_in_a_column_of_groupings():
    listed = [(erviz.Partition(["ab", "c"]), 0.7), (erviz.Partition(["a", "bc"]), 0.2)]
    dots, bars = neighbourhood.groupings(listed).data
    assert (list(dots.text), list(bars.y)) == (["A", "A", "", "", "A", "A"], [0.7, 0.2])


def test_markup_in_a_name_is_escaped_in_every_label_and_tooltip():
    before = erviz.resolve(scenario_of(MARKUP))
    after = before.given(same=[(TAG, JULIA)])
    near, changes = after.neighbourhood(TAG), after.changes(before)
    for figure in (
        neighbourhood.neighbourhood(after, near),
        neighbourhood.groupings(near.associations, after.label),
        difference.difference(changes, after.label),
        difference.moves(changes, after.label),
    ):
        drawn = figure.to_dict()
        for trace in drawn["data"]:
            trace.pop("customdata", None)  # reported on a click, and never drawn
        assert "&lt;b&gt;Ann" in str(drawn)
        assert TAG not in str(drawn)


def test_the_causes_of_a_change_are_named(paper):
    before = paper.given(same=[("2", "9")])
    after = erviz.resolve(erviz.example(), sigma=0.8, different=[("6", "7")])
    assert wording.causes(before, after) == [
        "Assumed that 6 and 7 are different",
        "No longer assumed that 2 and 9 are the same",
        "Position noise (σ): 0.5 → 0.8",
    ]
