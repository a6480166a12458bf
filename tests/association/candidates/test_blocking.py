"""Blocking."""

import numpy as np

from erviz.association.candidates.blocking import candidates
from erviz.columns.field import Field
from erviz.columns.kinds import KINDS
from erviz.data import silent

COPIES = 100


def slipped(value, place, letter):
    return value[:place] + letter + value[place + 1 :]


def test_a_short_row_is_found_though_two_of_its_three_cells_have_a_slip():
    random, n = np.random.default_rng(0), 3000
    given, family = (
        random.choice(["".join(word) for word in random.choice([*"abcdefghik"], (60, 6))], n)
        for _ in range(2)
    )
    days = np.datetime64("1930-01-01") + random.integers(25_000, size=n)
    born = np.strings.replace(days.astype(str), "-", "")
    # In the middle of a short value, a slip leaves none of its pieces whole.
    columns = {
        "given": [*given, *given[:COPIES]],
        "family": [
            *family,
            *(slipped(name, 2 + k % 2, "z") for k, name in enumerate(family[:COPIES])),
        ],
        "date": [*born, *(slipped(day, 4, "2") for day in born[:COPIES])],
    }
    fields = [
        Field.of(kind, [kind], KINDS[kind], np.array(list(map(str, cells)), object))
        for kind, cells in columns.items()
    ]
    found = candidates(fields, [np.full(n + COPIES, -1, np.int8)], silent)
    assert np.count_nonzero(found[:, 1] - found[:, 0] == n) >= 0.95 * COPIES
