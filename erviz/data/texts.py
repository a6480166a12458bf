"""Columns of text in Arrow, where a million cells are not a million objects."""

from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def arrow_text(cells: pd.Series | np.ndarray) -> pa.Array:
    """The cells as one Arrow array."""
    found = pa.array(cells, pa.large_string())
    return found.combine_chunks() if isinstance(found, pa.ChunkedArray) else found


def ranked(cells: pa.Array) -> tuple[np.ndarray, pa.Array]:
    """Each cell's place among the distinct cells, and those, in the order of Python's `sorted`.

    Examples
    --------
    >>> places, distinct = ranked(pa.array(["b", "a", "b"]))
    >>> places.tolist(), distinct.to_pylist()
    ([1, 0, 1], ['a', 'b'])
    """
    encoded = cells.dictionary_encode()
    order = pc.sort_indices(encoded.dictionary)
    places = np.empty(len(order), np.int64)
    places[order.to_numpy()] = np.arange(len(order))
    return places[encoded.indices.to_numpy()], encoded.dictionary.take(order)


def ranks(cells: pa.Array) -> np.ndarray:
    """The places that `ranked` gives, sooner if few cells repeat."""
    return pc.rank(cells, tiebreaker="dense").to_numpy().astype(np.int64) - 1


def caseless(cells: pa.Array) -> pa.Array:
    """Texts that are equal if the cells differ only in letter case, or in how accents are stored.

    Examples
    --------
    >>> len(set(caseless(pa.array(["Zoë Straß", "ZOE\u0308 STRASS"])).to_pylist()))
    1
    """
    other = pc.invert(pc.string_is_ascii(cells))
    # By way of capitals, which do not tell ı from i.
    folded = [normalize("NFD", x.upper().casefold()) for x in cells.filter(other).to_pylist()]
    return pc.replace_with_mask(pc.ascii_lower(cells), other, pa.array(folded, cells.type))


def joined(*parts: pa.Array | str, between: str = "") -> pa.Array:
    """Each row's parts as one text. A string is the same in every row."""
    texts = (
        pa.scalar(p, pa.large_string()) if isinstance(p, str) else p for p in (*parts, between)
    )
    return pc.binary_join_element_wise(*texts)


def stored(cells: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The bytes of all the cells, end to end, and the bounds of each among them."""
    _, offsets, data = cells.buffers()
    bounds = np.frombuffer(offsets, np.int64)[cells.offset : cells.offset + len(cells) + 1]
    return np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]], bounds - bounds[0]
