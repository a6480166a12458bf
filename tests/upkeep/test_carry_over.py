import pytest

import erviz
from erviz.data.pick import Pick
from erviz.upkeep.carry_over import carry_over
from tests.minutes import NAMESAKES, scenario_of

PEOPLE = """record_id,name,town,born,phone
r1,Wei Li,Leeds,1980,111
r3,Wei Li,York,1980,222
r5,Wei Li,Leeds,1980,333
"""


def swapped(text, one, other):
    return text.replace(one, "\0").replace(other, one).replace("\0", other)


@pytest.mark.parametrize(
    ("old", "new", "ends"),
    [
        (NAMESAKES, NAMESAKES + "r7,g1,Zed Orr\n", ("r1", "r3")),
        (NAMESAKES, swapped(NAMESAKES, "g1", "g3"), ("r1", "r3")),
        (PEOPLE, PEOPLE.replace("York", "Hull"), ("r1", "r3")),
        (NAMESAKES, swapped(NAMESAKES, "r1", "r5"), ("r5", "r3")),
        (NAMESAKES, swapped(swapped(NAMESAKES, "r1", "r5"), "g1", "g3"), ("r5", "r3")),
        (NAMESAKES, swapped(NAMESAKES, "r1", "r2"), ("r2", "r3")),
        (PEOPLE, swapped(PEOPLE, "r1", "r5"), ("r5", "r3")),
        (PEOPLE, PEOPLE.replace("York,1980,222", "Hull,1955,999"), ("r1", "Wei Li (formerly r3)")),
    ],
    ids=[
        "more rows",
        "groups renumbered",
        "a cell edited",
        "a namesake's id",
        "both renumbered",
        "another name's id",
        "a look-alike's id",
        "an id used again",
    ],
)
def test_an_assumption_follows_its_rows_and_never_their_ids(old, new, ends):
    saved = scenario_of(old, assumptions=[erviz.Assumption("same", "r1", "r3")])
    carried, lost = carry_over(saved, scenario_of(new))
    [assumption] = carried.assumptions
    assert (assumption.a, assumption.b) == ends
    assert assumption.active == (not lost) == ("formerly" not in ends[1])


def test_a_decision_about_a_flat_that_has_gone_does_not_reach_a_new_one_next_door():
    rows = [f"{k // 2} Elm Road,{k % 2 + 1}A,Town {k // 4}\n" for k in range(60)]
    old, new = ("name,flat,town\n" + "".join(rows[first:]) for first in (0, 1))
    saved = scenario_of(old, picks=[Pick("row 1", "town")])
    assert carry_over(saved, scenario_of(new + "0 Elm Road,3A,Town 0\n")).lost
