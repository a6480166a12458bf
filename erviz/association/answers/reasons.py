"""Why two records are one entity or two, in the words that a colleague would use."""

from collections.abc import Mapping, Sequence

import pandas as pd

from erviz.association.answers.columns import KIN, UNRELATED
from erviz.columns.making import CO_MENTIONS

WORTH_SAYING = 0.5  # log odds
SURE = 4.6  # the log odds of 99%
MOST_REASONS = 3
RARE, COMMON = 0.002, 0.02  # shares of the entities
_PARTS = {part: f"{part} name" for part in ("given", "middle", "family")}
_PARTS |= {"number": "house number", "unit": "flat", "codes": "model number", "title": "title"}
_PARTS |= {"town": "town", "postcode": "postcode", "Jr or Sr": "Jr or Sr"}
_NAMES = ("given", "family", "name", "organisation")


def reasons(
    parts: Mapping[str, float],
    cells: pd.DataFrame,
    shares: Mapping[str, float],
    kinds: Mapping[str, str],
    log_odds: float,
    is_rivalled: bool,
) -> str:
    """A clause such as "the same rare surname and birth date outweigh a different address"."""
    relations = dict(zip(cells["column"], cells["relation"], strict=True))
    weighty = [
        x for x in sorted(relations, key=lambda x: -abs(parts[x])) if abs(parts[x]) > WORTH_SAYING
    ]
    in_favour = [name for name in weighty if parts[name] > 0][:MOST_REASONS]
    against = [name for name in weighty if parts[name] < 0][:MOST_REASONS]

    def rated(name: str) -> str:
        share = shares.get(name, RARE) if kinds[name] in _NAMES else RARE
        return ("rare " if share < RARE else "common " if share > COMMON else "") + _spoken(name)

    same = [rated(name) for name in in_favour if relations[name] == "the same"]
    near = [
        _spoken(name)
        for name in in_favour
        if relations[name] not in ("the same", "blank", UNRELATED)
    ]
    other = [_spoken(name) for name in in_favour if relations[name] in ("blank", UNRELATED)]
    pros = [f"the same {_listed(same)}"] * bool(same) + [f"a similar {_listed(near)}"] * bool(near)
    pros += [f"the {_listed(other)} of their other rows"] * bool(other)
    cons = " and ".join(
        f"{words} {_listed(names)}"
        for words, names in _objections(against, relations).items()
        if names
    )
    pro, s = " and ".join(pros), "s" * (len(in_favour) == 1)
    if not pros:
        return (
            f"they have {cons}, and nothing telling in common" if cons else "no column tells much"
        )
    if is_rivalled:
        return f"they have {pro}, but another row fits about as well"
    is_kinlike = parts[KIN] < -1
    if log_odds > 0:
        if cons:
            return f"{pro} outweigh{s} {cons}"
        if is_kinlike and log_odds < SURE:
            return f"they have {pro}, though kin may share as much"
        return f"they have {pro}, and no column speaks against it"
    kin = ", which kin may share" * is_kinlike
    if cons:
        return f"{cons} outweigh{'s' * (len(against) == 1)} {pro}{kin}"
    return f"they have {pro}{kin}, but that is too little to tell them from strangers"


def network_reason(log_odds: float, partners: Sequence[str]) -> str:
    """What to add to `reasons` about whom the two rows deal with."""
    if log_odds > WORTH_SAYING:
        named = _listed([*partners[:MOST_REASONS]]) if partners else "the same partners"
        return f". It speaks for them that both deal with {named}"
    return ". Whom they deal with speaks against it" if log_odds < -WORTH_SAYING else ""


def _objections(against: Sequence[str], relations: Mapping[str, str]) -> dict[str, list[str]]:
    """A column also counts against a pair if it is only alike, or differs in their other rows."""
    groups: dict[str, list[str]] = {
        "a different": [],
        "a not quite equal": [],
        "their other rows'": [],
    }
    different, alike, others = groups.values()
    for name in against:
        by_relation = {UNRELATED: different, "the same": others, "blank": others}
        by_relation.get(relations[name], alike).append(_spoken(name))
    return groups


def _spoken(name: str) -> str:
    """A part goes by its own word, and like columns by the first of them."""
    if name == CO_MENTIONS:
        return "list of co-mentions"
    headers, _, part = name.removesuffix(")").partition(" (")
    return _PARTS.get(part, headers.partition(", ")[0].replace("_", " "))


def _listed(words: list[str]) -> str:
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)
