"""An organisation's name as its telling words and its legal form."""

from typing import NamedTuple

from erviz.text import lexicon
from erviz.text.normalise import clean, romanise

_JOINERS = frozenset({"the", "and", "of", "for", "und", "et"})


class OrganisationName(NamedTuple):
    """Words with their abbreviations spelt out, and legal forms in one spelling each."""

    words: tuple[str, ...]
    legal_forms: tuple[str, ...]


def read_organisation_name(text: str) -> OrganisationName:
    """Part a name from its legal form.

    >>> read_organisation_name("The Moss & Tarn Mfg. Co., L.L.C.")
    OrganisationName(words=('moss', 'tarn', 'manufacturing'), legal_forms=('co', 'llc'))
    """
    every = lexicon.join_legal_forms(romanise(text).split()) or [clean(text)]
    words = [word for word in every if word not in _JOINERS] or every
    forms: list[str] = []
    while len(words) > 1 and words[-1] in lexicon.LEGAL_FORMS:
        forms.insert(0, lexicon.LEGAL_FORMS[words.pop()])
    if len(words) > 1 and _is_plain_legal_form(words[0]):
        forms.append(lexicon.LEGAL_FORMS[words.pop(0)])
    spelt_out = (lexicon.COMPANY_WORDS.get(word, word) for word in words)
    return OrganisationName(tuple(spelt_out), tuple(forms))


def is_marked_as_organisation(text: str) -> bool:
    """Whether the name holds something that no person's name does."""
    words = romanise(text).split()
    if not words or any(
        c.isdigit() for word in words if word not in lexicon.GENERATIONS for c in word
    ):
        return True
    if len(words) == 1:
        return False
    if "and" in words[1:-1] or words[0] == "the" or text.rstrip(". ").endswith(" Co"):
        return True
    last = lexicon.join_legal_forms(words)[-1]
    if _is_plain_legal_form(last) or (_is_plain_legal_form(words[0]) and text[:3].isupper()):
        return True
    if len(words) == 3 and len(words[1]) == 1 and lexicon.given_share(words[0]):
        return False  # "Oliver W. Press"
    return any(len(w) > 4 and w in lexicon.COMPANY_WORDS and not _is_name(w) for w in words)


def _is_name(word: str) -> bool:
    return bool(lexicon.surname_share(word) or lexicon.given_share(word))


def _is_plain_legal_form(word: str) -> bool:
    """Two letters, such as "AB", could as well be a person's initials."""
    return word in lexicon.LEGAL_FORMS and (len(word) > 4 or (len(word) > 2 and not _is_name(word)))
