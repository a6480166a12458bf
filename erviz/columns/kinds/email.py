"""E-mail addresses."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from erviz.columns.kinds.kind import Kind, Level, Spelt, first_true, share, words
from erviz.data.texts import arrow_text

_ADDRESS = re.compile(r"[^\s<>:;,]+@[^\s<>;,]+")
_TAG = re.compile(r"\+[^@]*@")
# The mailbox of an office, which says nothing of which of its people a row is.
OFFICE = re.compile(r"(info|office|admin|contact|kontakt|sales|support|hello|team|[ei]nquir\w+)@")
_NOBODY = re.compile(r"(no\W?(e?mail|reply|ne|body)?|n\W?a|unknown|test|null|dummy|x+)@")


class Email(Kind):
    """An address in any letter case, without a display name or a +tag."""

    name = "email"
    headers = words("email mail emailaddress courriel correo epost 邮箱")
    levels = (
        Level("the same", 0.85, close=True),
        Level("a slip apart", 0.08, close=True, slip=True),
        Level("the same before the @", 0.04, close=True),
        Level("a few slips apart", 0.03, slip=True),
    )
    new = 0.15
    rarity = 1e-7
    describes = placeholders = True

    def fits(self, cells: Sequence[str]) -> float:
        return share(_ADDRESS.search, cells)

    def shows(self, cells: Sequence[str]) -> bool:
        return share(_ADDRESS.fullmatch, cells) > 0.6

    def read(self, cells: Sequence[str]) -> list[str]:
        found = ((_ADDRESS.findall(cell) or [cell])[0].lower() for cell in cells)
        return ["" if _NOBODY.match(text) else _TAG.sub("@", text) for text in found]

    def compare(self, values: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
        spelt = Spelt(values, u, v)
        at = np.array([len(value.partition("@")[0]) for value in values], np.int32)
        is_one_box = (at[u] == at[v]) & (spelt.head >= at[u])
        # Namesakes' mailboxes are told apart by a number, so another number is no slip.
        is_slip, is_near = spelt.within(1, 6), spelt.within(3, 12)
        is_slip[is_slip] = ~_are_equal(values, u[is_slip], v[is_slip], without=r"\d+")
        is_near[is_near] = _are_equal(values, u[is_near], v[is_near], without=r"\D+")
        return first_true([is_slip, is_one_box, is_near])


def _are_equal(values: np.ndarray, u: np.ndarray, v: np.ndarray, without: str) -> np.ndarray:
    a, b = (pc.replace_substring_regex(arrow_text(values[x]), without, "") for x in (u, v))
    return pc.equal(a, b).to_numpy(zero_copy_only=False)
