"""The columns of each party, in a table whose rows name several: a shipper and a consignee."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from erviz.data import Columns, InputError
from erviz.data.mentions import Parties, earlier_results, one_above_the_other
from erviz.io.columns import Kinds, Party, as_headers, as_kinds, find_records
from erviz.io.tables.table import Table

# Headers by their party, and then by what is left of them.
Described = dict[str, dict[str, str]]

_ROLES = str.split(
    "shipper consignor exporter sender seller supplier vendor payer lender grantor source from "
    "absender versender exporteur verkäufer verkaeufer lieferant auftraggeber consignee "
    "importer recipient receiver buyer purchaser customer payee beneficiary borrower grantee "
    "target to empfänger empfaenger importeur käufer kaeufer kunde abnehmer"
)
_PLAIN_PAIRS = ({"shipper", "consignee"}, {"exporter", "importer"}, {"buyer", "seller"})
# These words part the columns of one entity, or of its relatives.
_NO_PARTIES = str.split(
    "first last given family middle billing shipping bill ship home work old new previous "
    "primary secondary current father mother spouse partner contact left right 1 2 a b"
)
_NAMING = re.compile(r"^$|name$|^(firma|company|firm|organi[sz]ation|unternehmen)$")
_DETAIL = re.compile(r"^(?!.*(name|first|last|given|family|middle|org|full)).+")
_SAMPLE_ROWS = 5000
IN_BOTH_ROLES = 0.1  # of the names, where the headers do not say that they are parties
WITH_ITSELF = 0.2  # of the rows at most name one party twice


def find_parties(table: Table, column: Kinds, ignore: Sequence[str]) -> Columns | None:
    """The columns of a table whose headers show two parties, or None."""
    hidden = {*map(table.column, ignore), *earlier_results(table.frame.columns)}
    found: Described = {}
    for header in (h for h in table.frame.columns if h not in hidden):
        for word, rest in _readings(header):
            if rest != "entity":  # that is the truth
                found.setdefault(word, {}).setdefault(rest, header)
    if table.matching(["name"]):
        return None
    named = [w for w, own in found.items() if w not in _NO_PARTIES and _naming(own) is not None]
    pairs = [pair for pair in combinations(named, 2) if _are_parties(table, found, *pair)]
    if not pairs:
        return None
    pair = max(pairs, key=lambda pair: len(found[pair[0]].keys() & found[pair[1]].keys()))
    return _columns(table, {word: found[word] for word in pair}, column)


def chosen_parties(table: Table, party: Party, column: Kinds) -> Columns:
    """The columns of the parties that the user listed.

    Headers that are alike but for their first or last word say the same. Others go by their places.
    """
    listed = {
        name.strip().lower(): [table.column(header) for header in as_headers(own)]
        for name, own in party.items()
    }
    every = [header for own in listed.values() for header in own]
    if len(listed) < max(len(party), 2) or len(set(every)) < len(every) or not all(listed.values()):
        raise InputError("Give each party a name and columns that no other party has.")
    rests = {name: _rests(name, own) for name, own in listed.items()}
    longest = max(rests.values(), key=len)
    described: Described = {}
    for name, own in listed.items():
        free = iter(rest for rest in longest if rest not in rests[name])
        aligned = [rest if rest in longest else next(free) for rest in rests[name]]
        described[name] = dict(zip(aligned, own, strict=True))
    return _columns(table, described, column)


def _words(header: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header[:200]).lower())


def _readings(header: str) -> list[tuple[str, str]]:
    """The ways to read a header as a party's word and the rest. German runs the two together."""
    words = _words(header)
    if len(words) != 1:
        return [(words[0], " ".join(words[1:])), (words[-1], " ".join(words[:-1]))] if words else []
    roles = [role for role in _ROLES if len(role) > 4 and words[0].startswith(role)]
    role = max(roles, key=len, default=words[0])
    return [(role, words[0].removeprefix(role))]


def _rests(name: str, own: Sequence[str]) -> list[str]:
    """What is left of a party's headers without the word that they share."""
    readings = [dict(_readings(header)) for header in own]
    shared = [word for word in (name, *readings[0]) if all(word in x for x in readings)]
    rests = [x[shared[0]] for x in readings] if shared else [*own]
    return rests if len(set(rests)) == len(own) else [*own]


def _naming(own: Mapping[str, str]) -> str | None:
    return next((rest for rest in own if _NAMING.search(rest)), None)


def _are_parties(table: Table, found: Described, a: str, b: str) -> bool:
    shared = found[a].keys() & found[b].keys()
    rest = _naming({rest: header for rest, header in found[a].items() if rest in shared})
    if rest is None or not {*found[a].values()}.isdisjoint(found[b].values()):
        return False
    are_known = {a, b} in _PLAIN_PAIRS and len(found[a]) == len(found[b])
    if len(shared) == 1 and not are_known:  # bare headers such as payer and payee are transactions
        return False
    first, second = (
        table.frame[found[word][rest]].head(_SAMPLE_ROWS).str.strip().str.casefold()
        for word in (a, b)
    )
    filled = (first != "") & (second != "")
    if not filled.any() or (first == second)[filled].mean() > WITH_ITSELF:
        return False
    if len(shared) == 1 or (a in _ROLES and b in _ROLES):
        return True
    if not any(_DETAIL.search(trait) for trait in shared):  # one person may have two of each name
        return False
    one, other = {*first[filled]}, {*second[filled]}
    return bool(rest) and len(one & other) > IN_BOTH_ROLES * min(len(one), len(other))


def _columns(table: Table, described: Described, column: Kinds) -> Columns:
    """Choose the names among the parties' columns, as in a table with one party a row."""
    rests = list(dict.fromkeys(rest for own in described.values() for rest in own))
    traits = [rest or ("name" if "name" not in rests else "party") for rest in rests]
    listed = tuple(tuple(own.get(rest, "") for rest in rests) for own in described.values())
    parties = Parties(tuple(described), tuple(traits), listed)
    kinds = {table.column(header): kind for header, kind in as_kinds(column).items()}
    for header in kinds.keys() - parties.trait_of.keys():
        raise InputError(
            f"{table.name}: {header!r} describes neither {' nor '.join(described)}, so it cannot "
            "be evidence. List it among a party's columns, or leave it out."
        )
    frame: pd.DataFrame = one_above_the_other(table.frame.head(_SAMPLE_ROWS), parties)
    stacked = replace(table, frame=frame, lines=np.tile(table.lines[:_SAMPLE_ROWS], len(listed)))
    bare = traits[rests.index("")] if "" in rests else None
    found = find_records(stacked, bare, column={parties.trait_of[h]: k for h, k in kinds.items()})
    places = [traits.index(trait) for trait in found.name]
    ends = tuple(next((own[k] for k in places if own[k]), "") for own in listed)
    if not ends or "" in ends:
        raise InputError(f"{table.name}: a party has no name column. List one for each.")
    return Columns(
        ends=ends,
        record=table.find("recordid"),
        evidence=tuple(h for h in table.frame.columns if parties.trait_of.get(h) in found.evidence),
        kinds=tuple(kinds.items()),
        has_names=found.has_names,
        parties=replace(parties, naming=found.name),
    )
