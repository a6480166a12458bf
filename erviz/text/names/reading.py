"""One cell as a person's or an organisation's name. Both models of names start here."""

from typing import NamedTuple

from erviz.text.names.notes import Noted, without_notes
from erviz.text.names.organisations import (
    OrganisationName,
    is_marked_as_organisation,
    read_organisation_name,
)
from erviz.text.names.people import PersonalName, plain_words, read_personal_name


class Reading(NamedTuple):
    """A cell as far as it can be read without the rest of its column."""

    noted: Noted
    name: PersonalName | OrganisationName


def read_name(cell: str) -> Reading:
    """Read a cell as an organisation if it is marked as one, and otherwise as a person.

    >>> read_name("Oake, Ann, et al.").name.words, read_name("Oake GmbH").name.legal_forms
    (('ann', 'oake'), ('gmbh',))
    """
    if (plain := plain_words(cell)) and len(plain) < 4:
        return Reading(Noted(cell), PersonalName(plain, len(plain[0]) == 1))
    noted = without_notes(cell)
    if not is_marked_as_organisation(noted.name):
        person = read_personal_name(noted.name)
        if person.words:
            return Reading(noted, person)
    return Reading(noted, read_organisation_name(noted.name))
