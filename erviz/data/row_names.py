"""What a row is called when its table has no `record_id`."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

_ANNOUNCED = re.compile(r"(^|[\W_]|(?<=[a-z])(?=[A-Z]))(?i:id|no|ref|key|code|sku)(\W|_|$)|#")
_NUMBERED = re.compile(r"(?i)(nr|num|number|nummer|reference|[a-z]{4}id)\W*$")
# Numbers that belong to the entity, and that a page should not use as a label.
_PRIVATE = re.compile(
    r"(?i)phone|tel\b|telefon|mobil|fax|house|haus|street|post|zip|tax|vat|steuer|ust\b|ssn|soc|"
    r"passport|national|licen|\bni\b|nhs|card|bank|iban"
)
_CODE = r"[^\s@,]{1,40}"


def row_names(table: pd.DataFrame, headers: Iterable[str]) -> np.ndarray:
    """The cells of the first of these columns that is a unique id, or else "row 1" and so on."""
    for header in headers:
        if (_ANNOUNCED.search(header) or _NUMBERED.search(header)) and not _PRIVATE.search(header):
            cells = table[header].str.strip()
            is_coded = cells.str.fullmatch(_CODE).all() and cells.str.contains("[0-9]").mean() > 0.5
            if is_coded and cells.is_unique:
                return cells.to_numpy(object)
    return np.array([f"row {number}" for number in range(1, len(table) + 1)], object)
