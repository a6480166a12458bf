"""Names of people and places: a few are very common, and new ones never stop turning up."""

from collections.abc import Mapping, Sequence
from functools import cache
from math import prod

import numpy as np
import pandas as pd

from erviz.text import lexicon


def _parts(*lists: str) -> list[list[str]]:
    return [[part.strip("-") for part in parts.split()] for parts in lists]


_ONSETS = "B Br C Cl Cr D Dr F Fl G Gr H J K L M N P Pr R S Sh St T Th Tr V W Wh Z"
_VOWELS = "a e i o u ai ea ou"
_CODAS = "l ll n nd r rn rd s st t ck m mb v d g lm nt rk"
_SURNAMES = _parts(
    _ONSETS,
    _VOWELS,
    _CODAS,
    "- - - - - - - - er en in al ow is",
    "son ley ton man ford ing ett ard ski berg ini ez ov by wood ham well er ak ides sen ier ano",
)
_GIVEN_NAMES = {
    "female": _parts(_ONSETS, "a e i o", "l n r s v m d", "a ia ina elle ette ara ine ika issa"),
    "male": _parts(_ONSETS, "a e i o", "l n r s v m d", "o an ius on ek im ard io us en ick"),
}
_PLACES = _parts(
    _ONSETS, _VOWELS, _CODAS, "ton ford field bury ville wick dale port mont haven brook by worth"
)
_STREETS = """Main Church Park Mill Oak High Maple Station Cedar School Elm Lake Hill Pine River
Walnut Spring Bridge Meadow Orchard Willow Market Chestnut Forest Union Highland Garden Harbor"""


def text(values: Sequence[str] | np.ndarray) -> pd.Series:
    """The values as a column of text."""
    return pd.Series(values, dtype="str")


def take(values: pd.Series, places: np.ndarray) -> pd.Series:
    """The values at these places, indexed from 0."""
    return pd.Series(values.array.take(places))


def choose(weights: Mapping[str, float], n: int, rng: np.random.Generator) -> pd.Series:
    """Draw `n` of the words, in proportion to their weights."""
    chances = np.array(list(weights.values()))
    return take(text(list(weights)), rng.choice(len(chances), n, p=chances / chances.sum()))


def surnames(n: int, rng: np.random.Generator) -> pd.Series:
    """Half are common surnames, and half come from an endless tail of invented ones."""
    common = choose(lexicon.shares("surnames"), n, rng).str.title()
    return common.where(rng.random(n) < 0.5, _tail(_SURNAMES, 4_000, n, rng))


def given_names(female: np.ndarray, rng: np.random.Generator) -> pd.Series:
    """A name for each person, by sex. One in twelve is invented."""
    n = len(female)
    hers, his = (
        choose(_given_shares(sex), n, rng)
        .str.title()
        .where(rng.random(n) < 11 / 12, _tail(_GIVEN_NAMES[sex], 500, n, rng))
        for sex in ("female", "male")
    )
    return hers.where(female, his)


def towns(n: int, rng: np.random.Generator) -> pd.Series:
    """`n` invented towns."""
    return _spelt(_PLACES, rng.choice(prod(map(len, _PLACES)), n, replace=False))


def streets(n: int, rng: np.random.Generator) -> pd.Series:
    """Names of streets, of which the commonest are found in every town."""
    common = choose({name: 1 / (rank + 3) for rank, name in enumerate(_STREETS.split())}, n, rng)
    kinds = choose({"Street": 4, "Road": 3, "Avenue": 2, "Lane": 1, "Drive": 1}, n, rng)
    return common.where(rng.random(n) < 0.4, _tail(_PLACES, 1_000, n, rng)) + " " + kinds


@cache
def short_forms(name: str) -> list[str]:
    """What the bearer of a given name may be called instead."""
    forms = lexicon.nicknames(name.lower())
    return sorted(form.title() for form in forms if 2 < len(form) < len(name) and form.isalpha())


@cache
def _given_shares(sex: str) -> Mapping[str, float]:
    shares = lexicon.shares("given_names")
    return {name: share for name, share in shares.items() if lexicon.sexes().get(name) == sex}


def _tail(parts: list[list[str]], median: int, n: int, rng: np.random.Generator) -> pd.Series:
    """Invented words by Zipf's law: half of the draws fall on the `median` commonest."""
    return _spelt(parts, np.minimum(median * rng.pareto(1, n), 1e9).astype(np.int64))


def _spelt(parts: list[list[str]], ranks: np.ndarray) -> pd.Series:
    sizes = [len(choices) for choices in parts]
    distinct, which = np.unique(ranks, return_inverse=True)
    # A prime stride, so that words of neighbouring ranks are not alike.
    places = np.unravel_index(distinct * 1_000_003 % prod(sizes), sizes)
    first, *rest = (take(text(part), place) for part, place in zip(parts, places, strict=True))
    return take(sum(rest, first), which)
