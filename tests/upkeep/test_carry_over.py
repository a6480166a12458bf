import pytest

import erviz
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
    ("old", "new", "holds"),
    [
        (NAMESAKES, NAMESAKES + "r7,g1,Zed Orr\n", True),
        (NAMESAKES, swapped(NAMESAKES, "g1", "g3"), True),
        (PEOPLE, PEOPLE.replace("York", "Hull"), True),
        (NAMESAKES, swapped(NAMESAKES, "r1", "r5"), False),
        (NAMESAKES, swapped(swapped(NAMESAKES, "r1", "r5"), "g1", "g3"), False),
        (NAMESAKES, swapped(NAMESAKES, "r1", "r2"), False),
        (PEOPLE, swapped(PEOPLE, "r1", "r5"), False),
        (PEOPLE, PEOPLE.replace("York,1980,222", "Hull,1955,999"), False),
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
def test_an_assumption_holds_only_while_its_ids_hold_the_same_rows(old, new, holds):
    saved = scenario_of(old, assumptions=[erviz.Assumption("same", "r1", "r3")])
    carried, unmatched = carry_over(saved, scenario_of(new))
    assert (carried.assumptions[0].active, not unmatched) == (holds, holds)
