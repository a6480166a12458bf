"""The text that the mutation model reads for a name, and where each character of it came from."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from erviz.text import lexicon
from erviz.text.names.organisations import OrganisationName, read_organisation_name
from erviz.text.names.reading import read_name
from erviz.text.normalise import clean, romanise

_HAN = re.compile(r"[\u3400-\u9fff]")
_TWO_LETTERS = re.compile(r"([^,]+) ([A-Z])([./] ?)?([A-Z])\.?")
_HANGUL = re.compile(r"[\uac00-\ud7a3]")


class Letter(NamedTuple):
    """One character of a modelled text."""

    character: str
    written: str  # "" for the later letters of one written character, as in "shch" for "щ"


def raw_letters(name: str) -> list[Letter]:
    """A name as written, plus a final space. This is what the `paper` model reads."""
    return [*(Letter(character, character) for character in clean(name)), Letter(" ", "")]


@lru_cache(maxsize=2**16)
def folded_text(name: str) -> str:
    """A name's words in reading order, each followed by a space. `extended` reads this.

    >>> folded_text("Oake, Sir Ivo, Jr., CPA"), folded_text("OOO Tarn-Mart")
    ('sir ivo oake jr ', 'tarn mart ooo ')
    """
    noted, read = read_name(name)
    if not isinstance(read, OrganisationName) and _ends_in_legal_form(noted.name):
        read = read_organisation_name(noted.name)
    if isinstance(read, OrganisationName):
        forms = (form if form in lexicon.LEGAL_FORMS else "co" for form in read.legal_forms)
        words = [*read.written, *forms]
    else:
        words = [*read.titles, *read.words[:-1], *read.nicknames, read.words[-1], read.generation]
    text = " ".join([*words, noted.born or noted.died, noted.identifier])
    if not name.isascii():  # each character is a word: a surname, or half of a given name
        text = _HAN.sub(r" \g<0> ", text)
        for run in re.findall(f"{_HANGUL.pattern}{{2,}}", noted.name):
            text = text.replace(romanise(run), " ".join(map(romanise, run)))
    return " ".join(text.split()) + " "


def _ends_in_legal_form(text: str) -> bool:
    """Whether two last letters, which could be initials, are more probably a legal form.

    A text is read without its column, so it has to be dotted or to follow several words.
    """
    found = _TWO_LETTERS.fullmatch(text)
    if not found or (found[2] + found[4]).lower() not in lexicon.LEGAL_FORMS:
        return False
    words = [word for word in romanise(found[1]).split() if word not in lexicon.PARTICLES]
    return len(words) > 1 or bool(words and found[3] and not lexicon.surname_share(words[0]))


def folded_letters(name: str) -> list[Letter]:
    """`folded_text`, with what was written for each letter.

    Whatever the model does not read is shown with the space after the word before it.
    """
    source = [letter for written in clean(name) for letter in _pieces(written)]
    words = folded_text(name).split() or [""]
    at = _places(words, source)
    owner = {place: k for k, places in enumerate(at) for place in places}
    written = {place: source[place].written for place in owner}
    after, opening = [""] * len(words), ""
    last: int | None = None
    for place, letter in enumerate(source):
        if place in owner:
            written[place], opening, last = opening + written[place], "", place
        elif last is None:
            opening += letter.written
        elif last == at[owner[last]][-1]:
            after[owner[last]] += letter.written
        else:
            written[last] += letter.written
    after[-1] += opening

    letters = []
    for word, places, space in zip(words, at, after, strict=True):
        shown = [written[place] for place in places] or [""] * len(word)
        letters += [*map(Letter, word, shown), Letter(" ", space)]
    return letters


def text_of(letters: list[Letter]) -> str:
    return "".join([letter.character for letter in letters])


@cache
def _pieces(written: str) -> tuple[Letter, ...]:
    # Between two letters, what a character folds to keeps its spaces.
    folded = romanise(f"0{written}0")[1:-1]
    if not folded:
        return (Letter("", written),)
    first = len(folded) - len(folded.lstrip()) if folded.strip() else 0
    return tuple(Letter(c, written if k == first else "") for k, c in enumerate(folded))


def _places(words: list[str], source: list[Letter]) -> list[list[int]]:
    """For each word, where its letters stand in `source`; none if the parser respelt it."""
    solid = [k for k, letter in enumerate(source) if letter.character.strip()]
    free = "".join(source[k].character for k in solid)
    starts = {n for n, k in enumerate(solid) if k == 0 or source[k - 1].character == " "}
    places: list[list[int]] = [[] for _ in words]
    for k in sorted(range(len(words)), key=lambda k: -len(words[k])):
        found = [m.start() for m in re.finditer(f"(?={re.escape(words[k])})", free)]
        if found and words[k]:
            start = min(found, key=lambda n: n not in starts)
            end = start + len(words[k])
            places[k], free = solid[start:end], free[:start] + " " * (end - start) + free[end:]
    return places
