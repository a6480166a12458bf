"""The rates of a simulated town, for a table that is too short to teach its own."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from erviz.association.build.records import Records
from erviz.association.learning.fitting import prepare
from erviz.association.learning.start import first_model
from erviz.columns.field import Field
from erviz.columns.recognition import PERSONAL
from erviz.data import silent
from erviz.data.learnt import FieldRates, Learnt
from erviz.examples.people import simulate_records
from erviz.io.scenarios import read_scenario

ROWS = 1000
# These kinds cover unlike things, so a column takes the town's rates only if its header matches.
_BY_NAME_ONLY = ("text", "category", "date")
_OF_A_STREET = ("house number", "unit")


@cache
def town_rates() -> Learnt:
    """What erviz learns, with no labels, from the records of an invented town."""
    scenario = read_scenario(simulate_records(ROWS), name_column=["given_name", "surname"])
    _, _, fitted = prepare(scenario, False, silent)
    assert fitted is not None
    return fitted.learnt


def rates_for(records: Records, earlier: Learnt | None = None) -> Learnt:
    """Each field's `earlier` rates, or else those of its like in the town, or else start values."""
    town = town_rates()
    kept = {(rates.name, rates.kind): rates for rates in earlier.fields} if earlier else {}
    starts = first_model(records)
    known = town.fields if is_of_people(starts) else ()  # the town's rates fit only people
    likes = {field.name: _like(field, known) for field in records.fields}
    here = {like.name: name for name, like in likes.items() if like}
    fields = []
    for start in starts.fields:
        like = likes[start.name] or start
        rates = kept.get((start.name, start.kind), like)
        rates = rates if len(rates.copies) == len(start.copies) else start
        follows = tuple(here[name] for name in like.follows if name in here)
        fields.append(replace(rates, name=start.name, follows=follows, bound=like.bound))
    return replace(earlier or town, fields=tuple(fields), unsettled=0.0)


def is_of_people(learnt: Learnt) -> bool:
    """Whether the rows name people, and not firms, homes or things."""
    return any(rates.kind in PERSONAL for rates in learnt.fields)


def _like(field: Field, known: Sequence[FieldRates]) -> FieldRates | None:
    of_kind = [rates for rates in known if rates.kind == field.kind.name]
    named = [rates for rates in of_kind if rates.name == field.name.casefold()]
    is_birth = field.kind.name == "date" and field.is_own
    by_kind = of_kind if is_birth or field.kind.name not in _BY_NAME_ONLY else []
    return next(iter(named + by_kind), None)


def with_people(learnt: Learnt, count: int) -> Learnt:
    """The same rates in a town of another size, where each has as many rows and relatives."""
    town = town_rates()
    factor = count / town.entities
    larger = [(size, right, round(n * factor)) for size, right, n in town.shapes if size > 1]
    shapes = ((1, 0, count - sum(n for *_, n in larger)), *larger)
    return replace(learnt, shapes=shapes, kin_pairs=learnt.kin_pairs * count / learnt.entities)


def relatives(learnt: Learnt) -> float:
    """How many others, on average, could be taken for a person's kin."""
    return 2 * learnt.kin_pairs / learnt.entities


def with_relatives(learnt: Learnt, each: float) -> Learnt:
    """The same rates where a person has so many `relatives`."""
    return replace(learnt, kin_pairs=each * learnt.entities / 2)


def changes(rates: FieldRates) -> float:
    """The chance that a person's next row has a new value in this field."""
    return rates.copies[-1]


def slips(rates: FieldRates) -> float:
    """The chance that a value which is copied is altered on the way."""
    return sum(rates.copies[1:-1]) / sum(rates.copies[:-1])


def with_rates(
    learnt: Learnt, name: str, *, change: float | None = None, slip: float | None = None
) -> Learnt:
    """The same rates, but for one field's `changes` or `slips`. Each is above 0 and below 1.

    A street's house number and flat change with it, as they do in a move.
    """

    def changed(rates: FieldRates) -> FieldRates:
        new = changes(rates) if change is None else change
        altered = slips(rates) if slip is None else slip
        ways = np.array(rates.copies[1:-1]) / sum(rates.copies[1:-1])
        copies = (1 - new) * np.append(1 - altered, altered * ways)
        times = new / (1 - new) / (changes(rates) / (1 - changes(rates)))
        new_if = tuple(x * times / (x * times + 1 - x) for x in rates.new_if)
        return replace(rates, copies=(*copies.tolist(), new), new_if=new_if)

    def is_meant(rates: FieldRates) -> bool:
        moves_too = change is not None and rates.kind in _OF_A_STREET
        return rates.name == name or (moves_too and rates.name.startswith(f"{name} ("))

    return replace(learnt, fields=tuple(changed(f) if is_meant(f) else f for f in learnt.fields))
