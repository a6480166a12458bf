"""Which rows the names in a person's decisions mean."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from erviz.data import Mentions
from erviz.text.normalise import fold


def meanings(mentions: Mentions, names: Iterable[str]) -> dict[str, np.ndarray]:
    """The mentions that each spelling or record id means. A name that is unknown is left out."""
    wanted, found = set(names), dict[str, np.ndarray]()
    ways = (
        lambda: mentions.names,
        lambda: mentions.record_ids,
        lambda: "record " + mentions.record_ids,  # an id that is also a spelling
        lambda: mentions.content_ids,
        lambda: mentions.name_ids,
        lambda: (mentions.sides + 1).astype(str).astype(object) + ":" + mentions.record_ids,
    )
    for way in ways:
        if missing := wanted - found.keys():
            found |= _places(way(), {name: name.strip() for name in missing})
    if missing := wanted - found.keys():
        folded = np.array([fold(name) or name for name in mentions.spellings], object)
        found |= _places(folded[mentions.name_codes], {name: fold(name) for name in missing})
    return found


def _places(labels: np.ndarray, sought: dict[str, str]) -> dict[str, np.ndarray]:
    hits = np.flatnonzero(pd.Index(labels, object).isin(set(sought.values()) - {""}))
    places = pd.Series(hits).groupby(labels[hits]).indices
    return {name: hits[places[label]] for name, label in sought.items() if label in places}
