"""How messages call a record, and an assumption about records."""

import numpy as np

from erviz.data.assumption import KINDS, Assumption
from erviz.data.mentions import Mentions
from erviz.data.numbered import is_numbered, names_of


def record_place(mentions: Mentions, name: str) -> int | None:
    """The mention whose record id this is. None for a spelling, which always comes first."""
    if (mentions.names == name).any():
        return None
    return next(iter(np.flatnonzero(mentions.record_ids == name).tolist()), None)


def named(mentions: Mentions | None, name: str) -> str:
    """A record id with its spelling, as in "Ann Lee (r7)". Anything else stays as it is."""
    if mentions is not None and is_numbered(mentions) and name in mentions.spellings:
        [called] = names_of(mentions, np.array([name]))
        return name if name.startswith(called) else f"{called} ({name})"
    if mentions is None or (place := record_place(mentions, name)) is None:
        return name
    spelling = mentions.names[place]
    return name if name.startswith(spelling) else f"{spelling} ({name})"


def claim(mentions: Mentions | None, assumption: Assumption) -> str:
    """An assumption as a clause, with both names in quotes."""
    a, b = (named(mentions, name) for name in (assumption.a, assumption.b))
    return f"{a!r} and {b!r} {KINDS[assumption.kind]}"
