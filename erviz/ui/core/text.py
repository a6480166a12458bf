"""Users' text in Streamlit's Markdown, which labels, captions and alerts all use."""

import re
from collections.abc import Mapping

from erviz.data.errors import worded
from erviz.data.plurals import counted as counted
from erviz.text.direction import isolated

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
WORD_JOINER = "\u2060"


def literal(text: object) -> str:
    """Markdown that shows `text` as it is written, on one line.

    A backslash stops emphasis and links. Only the invisible word joiner stops Streamlit from
    turning "www.x.org" into a link and "->" into an arrow.
    """
    line = isolated(" ".join(str(text).split()))
    return _PUNCTUATION.sub(lambda mark: f"{WORD_JOINER}\\{mark[0]}", line)


def message(said: str | Exception, controls: Mapping[str, str] | None = None) -> str:
    """The library's error, note or warning as Markdown, naming one of `controls` and no flag."""
    return literal(worded(said, controls or {}))
