"""Noticing that the cells of a column list several names."""

import pandas as pd

SAMPLE_ROWS = 1_000
USUAL = 0.3  # the share of cells from which a column is taken to list names

# The words that each piece needs. One name may well hold the later ones: "Lee, Ann", "Marks & Co".
DIVIDERS = {";": 1, "\n": 1, "|": 1, "/": 1, ",": 2, " and ": 2, "&": 2}


def likeliest_divider(cells: pd.Series) -> tuple[str | None, float]:
    """What divides the most cells into names, and the share of cells that it divides.

    Examples
    --------
    >>> likeliest_divider(pd.Series(["Lee, Ann / Wu, Bo", "Maersk A/S"]))
    ('/', 0.5)
    >>> likeliest_divider(pd.Series(["Lee, Ann", "Johnson & Johnson"]))
    (None, 0.0)
    """
    sample = [cell for cell in cells.head(SAMPLE_ROWS) if cell.strip()]
    divided = {mark: sum(_lists_names(cell, mark) for cell in sample) for mark in DIVIDERS}
    best = max(divided, key=divided.__getitem__)
    return (best, divided[best] / len(sample)) if divided[best] else (None, 0.0)


def listing_column(table: pd.DataFrame) -> str | None:
    """The column that most plainly lists several names in its cells, if any does."""

    def plainness(header: str) -> float:
        divider, share = likeliest_divider(table[header])
        return share / DIVIDERS[divider] ** 2 if divider else 0  # an address has commas too

    best = max(table.columns, key=plainness)
    return best if plainness(best) else None


def _lists_names(cell: str, mark: str) -> bool:
    if DIVIDERS[mark] > 1 and any(plain in cell for plain in ";\n|"):
        return False
    pieces = [piece for piece in cell.split(mark) if piece.strip()]
    return len(pieces) > 1 and all(
        sum(map(str.isalpha, piece)) > 1 and len(piece.split()) >= DIVIDERS[mark]
        for piece in pieces
    )
