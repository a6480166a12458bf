"""An organisation's name as its telling words and its legal form."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from erviz.text import lexicon
from erviz.text.names.notes import without_notes
from erviz.text.normalise import EAST_ASIAN, clean, romanise, simplify

_JOINERS = frozenset({"the", "and", "of", "for", "und", "et"})
_LEADING = frozenset({"ao", "pao", "pt", "cv", "ab", "oy", "as", "sia", "too", "tov", "sc", "ip"})
_LONGEST_FORM = 10  # words
_FORMS = "|".join(re.escape(form) for form in lexicon.EAST_ASIAN_FORMS if not form.isascii())
_EAST_ASIAN_FORM = re.compile(rf"^(?:{_FORMS})(?=.)|(?<=.)(?:{_FORMS})$")
_MAY_BE_EAST_ASIAN = re.compile(EAST_ASIAN)


class OrganisationName(NamedTuple):
    """The words of the name proper, folded and in Latin letters, and its legal forms."""

    written: tuple[str, ...]
    legal_forms: tuple[str, ...]  # one word each

    @property
    def words(self) -> tuple[str, ...]:
        """The words that tell, with their abbreviations spelt out."""
        telling = [word for word in self.written if word not in _JOINERS] or self.written
        return tuple(lexicon.COMPANY_WORDS.get(word, word) for word in telling)


def read_organisation_name(text: str) -> OrganisationName:
    """Part a name from its legal forms, short or written out, before or after it.

    >>> name = read_organisation_name("The Moss & Tarn Mfg. Co., L.L.C.")
    >>> name.words, name.legal_forms
    (('moss', 'tarn', 'manufacturing'), ('co', 'llc'))
    """
    words = _words(text) or [clean(text)]
    forms: list[str] = []
    while size := _form_at_end(words):
        forms.insert(0, _short(words[-size:]))
        del words[-size:]
        if len(words) > 1 and words[-1] in _JOINERS:  # "& Co"
            words.pop()
    while size := _form_at_start(words):
        if forms and size == 1 and len(words[0]) < 4 and words[0] not in _LEADING:
            break  # "Spa Resort Ltd" has its form already
        forms.append(_short(words[:size]))
        del words[:size]
    return OrganisationName(tuple(words), tuple(forms))


def without_legal_form(name: str) -> str:
    """The telling words of an organisation's name, folded and in Latin letters.

    >>> without_legal_form("Kamtrasz Sp. z o.o. d/b/a Red Kettle")
    'kamtrasz'
    """
    return " ".join(read_organisation_name(without_notes(name).name).words)


def is_organisation(name: str) -> bool:
    """Whether a cell holds something that no person's name does. A couple counts as one.

    >>> is_organisation("Tarnwick Pty Ltd"), is_organisation("Oake, Ann, 1902-1988")
    (True, False)
    """
    return is_marked_as_organisation(without_notes(name).name)


def is_marked_as_organisation(text: str) -> bool:
    """`is_organisation`, for a name that has no notes."""
    words = _words(text)
    if not words or any(
        not word.isalpha() and word not in lexicon.GENERATIONS and any(map(str.isdigit, word))
        for word in words
    ):
        return True
    if len(words) > 1 and text.rstrip(". ").endswith(" Co"):
        return True
    if len(words[0]) <= 4 and not text[:3].isupper() and words[0] != "the":
        words = ["", *words[1:]]  # in small letters, Pao or Tov begins a person's name
    if "," in text and lexicon.surname_share(words[0]) and len(text.split(",")[0].split()) == 1:
        words = ["", *words[1:]]  # and Power is a surname before a comma
    return has_organisation_words(words)


def has_organisation_words(words: Sequence[str]) -> bool:
    """Whether folded words hold a legal form, a word of trade, or "and"."""
    if len(words) < 2:
        return False
    if "and" in words[1:-1] or words[0] == "the":
        return True
    end, start = _form_at_end(words), _form_at_start(words)
    if (end and _is_plain_form(words[-end:])) or (start and _is_plain_form(words[:start])):
        return True
    if len(words) == 3 and len(words[1]) == 1 and lexicon.given_share(words[0]):
        return False  # "Oliver W. Press"
    return any(len(w) > 4 and w in lexicon.COMPANY_WORDS and not lexicon.is_name(w) for w in words)


def _words(text: str) -> list[str]:
    if not text.isascii() and _MAY_BE_EAST_ASIAN.search(text):
        text = simplify(unicodedata.normalize("NFKC", text))
        if found := _EAST_ASIAN_FORM.search(text):
            form = lexicon.EAST_ASIAN_FORMS[found[0]]
            # Spelt out, so that it cannot be taken for initials.
            long = {"kk": "kabushiki", "co": "company", "lp": "llp"}.get(form, form)
            text = f"{text[: found.start()]}{text[found.end() :]} {long}"
    return romanise(text).split()


def _form_at_end(words: Sequence[str]) -> int:
    """How many of the last words are a legal form. At least one word is left."""
    forms = lexicon.written_legal_forms()
    sizes = range(min(len(words) - 1, _LONGEST_FORM), 0, -1)
    return next((n for n in sizes if "".join(words[-n:]) in forms), 0)


def _form_at_start(words: Sequence[str]) -> int:
    """The same at the start, where single letters are initials and most short words are names."""
    forms = lexicon.written_legal_forms()
    for n in range(min(len(words) - 1, _LONGEST_FORM), 0, -1):
        form = "".join(words[:n])
        if form in forms and len(form) > n and (_is_plain_form(words[:n]) or form in _LEADING):
            return n
    return 0


def _is_plain_form(words: Sequence[str]) -> bool:
    """Whether a legal form could not as well be a person's initials, degree or name."""
    form = "".join(words)
    if len(form) > 4:
        return not all(map(lexicon.is_name, words)) or form in lexicon.LEGAL_FORMS
    is_spaced_name = len(words) > 1 and len(form) > len(words)
    known = form in lexicon.LEGAL_FORMS and len(form) > 2
    return known and not lexicon.is_name(form) and not is_spaced_name


def _short(words: Sequence[str]) -> str:
    is_known_word = len(words) == 1 and words[0] in lexicon.LEGAL_FORMS
    return words[0] if is_known_word else lexicon.written_legal_forms()["".join(words)]
