"""The name of a firm, a school or a shop."""

from collections.abc import Sequence

import numpy as np

from erviz.columns.kinds.kind import share, words
from erviz.columns.kinds.legible import in_words
from erviz.columns.kinds.text import Text
from erviz.text.names.nobody import names_nobody
from erviz.text.names.organisations import is_organisation, without_legal_form

_INNER_FORMS = words("inc incorporated ltd limited corp corporation llc llp plc gmbh ag co kg")


class Organisation(Text):
    """Text without its legal form, with shortened words written out, and with acronyms."""

    name = "organisation"
    headers = words(
        "company organisation organization org firm business employer supplier vendor institution "
        "affiliation assignee applicant agency manufacturer publisher firma unternehmen societe "
        "firmenname lieferant kreditor hersteller arbeitgeber entreprise empresa azienda bedrijf"
    )
    describes = True

    def fits(self, cells: Sequence[str]) -> float:
        return share(lambda cell: sum(map(str.isalpha, cell)) > sum(map(str.isdigit, cell)), cells)

    def shows(self, cells: Sequence[str]) -> bool:
        return share(_is_marked, cells) > 0.4

    def read(self, cells: Sequence[str]) -> list[str]:
        return ["" if names_nobody(c) else _telling_words(c[:500]) for c in cells]

    def vague(self, values: np.ndarray) -> np.ndarray:
        """A single word that is the first word of a longer name, or its initials."""
        hinted = set().union(*map(hints, values.tolist()))
        return np.array([value in hinted for value in values.tolist()], bool)


def hints(name: str) -> set[str]:
    """What a name of several words may be cut down to: its first word, or its initials."""
    first, *others = name.split() or [""]
    initials = "".join(word[0] for word in name.split())
    return {first, *(initials[:n] for n in (2, 3, 4))} if others else set()


def _telling_words(cell: str) -> str:
    """A legal form may also stand inside, as in "Tarn Inc. Common Stock"."""
    first, *others = without_legal_form(cell).split() or [""]
    return in_words(" ".join([first, *(word for word in others if word not in _INNER_FORMS)]))


def _is_marked(cell: str) -> bool:
    is_brief = 0 < cell.count(" ") < 8 and not any(map(str.isdigit, cell))
    return is_brief and is_organisation(cell)
