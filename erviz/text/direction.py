"""Names that are written from right to left, inside sentences that are not."""

import re

_LETTERS = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+"
_RIGHT_TO_LEFT = re.compile(f"{_LETTERS}(?:[ .'’\u200c-]{{1,2}}{_LETTERS})*")


def isolated(text: str) -> str:
    """`text` with Unicode's invisible isolates round each Arabic or Hebrew name.

    Without them, two such names change places around an arrow, and swallow a number that follows.

    Examples
    --------
    >>> isolated("علي حسن → علي 5%").replace("\\u2067", "[").replace("\\u2069", "]")
    '[علي حسن] → [علي] 5%'
    """
    return _RIGHT_TO_LEFT.sub("\u2067\\g<0>\u2069", text)
