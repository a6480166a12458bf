"""Controls for what a reader may get wrong about an uploaded table. None means "find it out"."""

from collections.abc import Sequence

import streamlit as st

from erviz.ui.core import kept

AUTOMATIC = "Automatic"
ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp932", "gb18030", "cp949")
SEPARATORS = {
    "comma": "Comma",
    "semicolon": "Semicolon",
    "tab": "Tab",
    "bar": "Bar",
    "none": "None",
}
DECIMAL_MARKS = {".": "Point (1.5)", ",": "Comma (1,5)"}
CONTROLS = {"encoding": "“Encoding”", "sheet": "“Sheet”", "decimal": "“Decimal mark”"}


def encoding_choice(key: str) -> str | None:
    """The readers' `encoding`."""
    return st.selectbox(
        "Encoding",
        ENCODINGS,
        index=None,
        placeholder=AUTOMATIC,
        accept_new_options=True,
        help="Change it if accents look wrong. You may type any other.",
        width=160,
        **kept.widget(key, None),
    )


def separator_choice(key: str) -> str | None:
    """The readers' `separator`."""
    return _choice("Separator", SEPARATORS, key)


def decimal_choice(key: str) -> str | None:
    """The readers' `decimal`."""
    return _choice("Decimal mark", DECIMAL_MARKS, key)


def sheet_choice(key: str, sheets: Sequence[str]) -> str | None:
    """The readers' `sheet`."""
    shown = kept.widget(key, None, among=sheets)
    return st.selectbox("Sheet", sheets, index=None, placeholder=AUTOMATIC, width=200, **shown)


def header_line_choice(key: str) -> int | None:
    """The readers' `header_line`."""
    return st.number_input(
        "Header line",
        min_value=0,
        value=None,
        placeholder=AUTOMATIC,
        help="The line that names the columns. 0 is a plain list with no header.",
        width=170,
        **kept.widget(key, None),
    )


def _choice(label: str, options: dict[str, str], key: str) -> str | None:
    return st.selectbox(
        label,
        options,
        index=None,
        placeholder=AUTOMATIC,
        format_func=options.__getitem__,
        width=160,
        **kept.widget(key, None),
    )
