"""A table's `Workings` as one text of a scenario file.

It is ignored unless this very code wrote it, for this very table and choice of columns.
"""

import base64
import hashlib
import json
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from erviz.data import Mentions, limits
from erviz.data.workings import digest

_TEXTS = "|O"
_NUMBERS = ("|b1", "|i1", "<i4", "<i8", "<f4", "<f8")


def workings_text(mentions: Mentions) -> str:
    """A seal, a size and the compressed arrays. "" if nothing was worked out."""
    listed, parts = [], []
    for step, (about, arrays) in sorted(mentions.workings.steps.copy().items()):
        own = [
            json.dumps(x.tolist()).encode() if x.dtype == object else x.tobytes() for x in arrays
        ]
        listed.append(
            [step, about, [(x.dtype.str, len(y)) for x, y in zip(arrays, own, strict=True)]]
        )
        parts += own
    if not listed:
        return ""
    data = b"".join([json.dumps(listed).encode(), b"\n", *parts])
    packed = base64.b64encode(pa.compress(data, "zstd", asbytes=True)).decode()
    return f"{_seal(mentions, packed)} {len(data)} {packed}"


def read_workings(text: str, mentions: Mentions) -> None:
    """Give the mentions the workings in this text, if those are theirs."""
    with suppress(ValueError, TypeError, OSError, RecursionError):
        seal, size, packed = text.split(" ")
        if seal != _seal(mentions, packed) or not 0 < int(size) <= limits.FILE_BYTES:
            return
        data = pa.decompress(base64.b64decode(packed), int(size), "zstd", asbytes=True)
        at, steps = data.index(b"\n") + 1, {}
        for step, about, forms in json.loads(data[:at]):
            arrays = []
            for form, length in forms:
                arrays.append(_array(form, data[at : at + length]))
                at += length
            steps[step] = about, tuple(arrays)
        mentions.workings.steps.update(steps)


def _array(form: str, data: bytes) -> np.ndarray:
    if form == _TEXTS:
        return np.array([str(text) for text in json.loads(data)], object)
    return np.frombuffer(data, _NUMBERS[_NUMBERS.index(form)]).copy()


def _seal(mentions: Mentions, packed: str) -> str:
    content = hashlib.sha256(packed.encode()).hexdigest()
    return digest((_code(), mentions.table, mentions.columns, content))


@cache
def _code() -> str:
    sources = sorted(Path(__file__).parents[2].rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
