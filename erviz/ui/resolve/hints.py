"""Messages that name a command-line option, reworded for the page's controls."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from erviz.data import InputError

CONTROLS = {
    "sheet": "Sheet",
    "encoding": "Encoding",
    "separator": "Separator",
    "header-line": "Header line",
    "name-column": "Names",
    "group-column": "Appeared together in",
    "split": "Names divided by",
    "namesakes": "Namesakes",
    "population": "Population",
    "effort": "Run 4× longer",
}
_OPTION = re.compile(rf"--({'|'.join(CONTROLS)})\b(?: \d+)?")


def reworded(message: str) -> str:
    """The message with each option replaced by its control's label.

    Examples
    --------
    >>> reworded("Choose with --sheet.")
    'Choose with “Sheet”.'
    """
    return _OPTION.sub(lambda option: f"“{CONTROLS[option[1]]}”", message)


@contextmanager
def for_page() -> Iterator[None]:
    """Reword the message of an `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(reworded(str(error))) from None
