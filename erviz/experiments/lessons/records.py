"""The few records of lessons 8 to 11, under the rates of the simulated town."""

from math import exp

import pandas as pd

from erviz.association.answers.posterior import Posterior
from erviz.data import Parameters, Scenario
from erviz.examples.town import with_relatives
from erviz.examples.typed_records import GROUP, typed_records

CITY = 1_000_000
SURNAMES = ("Smith", "Walker", "Hale", "Thackwray")
PLACES = {"town": "Hendale", "postcode": "96291"}
MOTHER, SON = "Christine", "Christopher"
RIVALS = ("Joan", "Judy", "Jill")
# Two rows that are one letter apart, by the second row's word.
NEAR_MISSES: dict[str, dict[str, str | list[str]]] = {
    "Smyth": {"given_name": "John", "surname": ["Smith", "Smyth"]},
    "Mario": {"given_name": ["Maria", "Mario"], "surname": "Smith"},
    "Mil Lane": {"address": ["14 Mill Lane, Flat 2A", "14 Mil Lane, Flat 2A"]},
    "Flat 2B": {"address": ["14 Mill Lane, Flat 2A", "14 Mill Lane, Flat 2B"]},
}


def namesakes(surname: str, places: tuple[str, ...]) -> Scenario:
    """Two rows of a city's records that agree in a name, and in some of `PLACES`.

    Only one has a phone, so that neither can be the other entered twice.
    """
    row = {"given_name": "James", "surname": surname} | {name: PLACES[name] for name in places}
    cells = pd.DataFrame([row, row]).assign(phone=["352-555-0141", ""])
    return typed_records(cells, f"Two rows of James {surname}", people=CITY)


def chain(middle: str) -> Scenario:
    """A mother, her son, and between them a row with this given name and no birth date."""
    cells = {
        "given_name": [MOTHER, middle, SON],
        "surname": "Reed",
        "birth_date": ["1971-04-02", "", "1998-10-19"],
        "phone": "352-555-0141",
    }
    return typed_records(pd.DataFrame(cells), "A chain of three records")


def two_lists(rivals: int, spoken_for: bool) -> Scenario:
    """The donor J Ashby (row 1), the member Jane (row 2), and some members who are her rivals.

    A rival who is `spoken_for` is also among the donors, by her full name. The town has no
    other relatives, who would be rivals unseen. A list only keeps its rows apart: they are not
    partners.
    """
    rows = [("donors", "J"), ("members", "Jane")]
    rows += [("members", name) for name in RIVALS[:rivals]]
    rows += [("donors", name) for name in RIVALS[: rivals * spoken_for]]
    cells = pd.DataFrame(rows, columns=[GROUP, "given_name"])
    scenario = typed_records(cells.assign(surname="Ashby", **PLACES), "Donors and members")
    return _without_kin(scenario.replace(parameters=Parameters(network="none")))


def near_miss(word: str, kin: bool) -> Scenario:
    """One of `NEAR_MISSES`, at one postcode. Without `kin`, nobody has relatives or neighbours."""
    cells = pd.DataFrame(NEAR_MISSES[word]).assign(postcode=PLACES["postcode"])
    scenario = typed_records(cells, "One letter apart")
    return scenario if kin else _without_kin(scenario)


def _without_kin(scenario: Scenario) -> Scenario:
    assert scenario.learnt is not None
    return scenario.replace(learnt=with_relatives(scenario.learnt, 0))


def stories(posterior: Posterior) -> tuple[float, float, float]:
    """The chances that a table's two rows are one entity, two that are kin, and two strangers."""
    one = posterior.pair("1", "2")
    strangers = (1 - one) * exp(posterior.explain("1", "2").parts.get("could be kin", 0))
    return one, 1 - one - strangers, strangers
