"""The files that the browser is sent."""

from functools import cache
from pathlib import Path


@cache
def source(*names: str) -> str:
    """Files of this folder as one text, since a component takes one script with no imports."""
    return "\n".join((Path(__file__).parent / name).read_text(encoding="utf-8") for name in names)
