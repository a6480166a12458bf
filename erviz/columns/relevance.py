"""Whether a column has anything to do with who a row is about."""

import numpy as np

from erviz.columns.field import Field

FEWEST_PAIRS = 50  # with fewer, a column cannot be shown to be idle
MOST_PAIRS = 5000
STANDARD_ERRORS = 4.5


def follows_the_name(field: Field, names: np.ndarray) -> bool | None:
    """Whether rows of one name are nearer in this field than any two rows; None if it is open."""
    random = np.random.default_rng(0)
    rows = np.flatnonzero(field.codes >= 0)
    rows = rows[np.lexsort([field.codes[rows], names[rows]])]
    rows = rows[np.lexsort([random.random(len(rows)), names[rows]])]
    a, b = rows[: len(rows) - 1 : 2], rows[1::2]
    a, b = (side[names[a] == names[b]][:MOST_PAIRS] for side in (a, b))
    if len(a) < 5:
        return None
    strangers = random.choice(rows, (2, MOST_PAIRS))
    strangers = strangers[:, strangers[0] != strangers[1]]
    found, usual = (field.levels(*field.codes[pairs]) for pairs in (np.array([a, b]), strangers))
    for level in range(len(field.kind.levels)):
        chance = (np.sum(usual <= level) + 1) / (len(usual) + 2)
        excess = np.sum(found <= level) - len(found) * chance
        if excess > max(
            STANDARD_ERRORS * np.sqrt(len(found) * chance * (1 - chance)), 3, 0.05 * len(found)
        ):
            return True
    return False if len(a) >= FEWEST_PAIRS else None
