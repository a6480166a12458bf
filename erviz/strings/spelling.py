"""The text that the mutation model reads for a name, and where each character of it came from."""

import unicodedata
from functools import cache
from typing import NamedTuple

from erviz.strings import lexicon
from erviz.strings.normalise import clean, romanise


class Letter(NamedTuple):
    """One character of a modelled text."""

    character: str
    written: str  # "" for the later letters of one written character, as in "shch" for "щ"


Word = list[Letter]  # ends with its space, which carries the punctuation that follows


def raw_letters(name: str) -> list[Letter]:
    """A name as written, plus a final space. This is what the `paper` model reads."""
    return [*(Letter(character, character) for character in clean(name)), Letter(" ", "")]


def folded_letters(name: str) -> list[Letter]:
    """A name romanised, with "Last, First" turned round and "L.L.C." joined, plus a final space."""
    words = _words(clean(name))
    if not words:
        return raw_letters(name)
    return [letter for word in _join_legal_form(_turn_round(words)) for letter in word]


def text_of(letters: list[Letter]) -> str:
    return "".join([letter.character for letter in letters])


@cache
def _pieces(written: str) -> tuple[Letter, ...]:
    # Between two letters, what a character folds to keeps its spaces.
    folded = romanise(f"0{written}0")[1:-1]
    if unicodedata.name(written, "").startswith(("CJK", "HANGUL SYLLABLE")):
        folded += " "  # each is a word: a surname, or half of a given name
    first = len(folded) - len(folded.lstrip()) if folded.strip() else 0
    return tuple(Letter(c, written if k == first else "") for k, c in enumerate(folded))


def _words(name: str) -> list[Word]:
    words: list[Word] = []
    word: Word = []
    opening = ""  # what folds to nothing before a word's first letter
    for written in name:
        for letter in _pieces(written) or [Letter("", written)]:
            if letter.character not in " ":
                word.append(
                    Letter(letter.character, opening + letter.written) if opening else letter
                )
                opening = ""
            elif word and letter.character:
                words.append([*word, letter])
                word = []
            elif last := word or (words[-1] if words and not (opening or written.isalpha()) else None):
                last[-1] = Letter(last[-1].character, last[-1].written + letter.written)
            else:
                opening += letter.written
    if opening and words:
        words[-1][-1] = Letter(" ", words[-1][-1].written + opening)
    return [*words, [*word, Letter(" ", "")]] if word else words


def _turn_round(words: list[Word]) -> list[Word]:
    """Put "Smith, John, Jr." as "John Smith Jr.", leaving "Moss, Tarn and Co." as it is."""
    commas = [k + 1 for k, word in enumerate(words[:-1]) if "," in word[-1].written]
    if not commas:
        return words
    texts = [text_of(word)[:-1] for word in words]
    end = len(words)
    while end and (texts[end - 1] in lexicon.GENERATIONS or texts[end - 1] in lexicon.HONOURS):
        end -= 1
    commas = [comma for comma in commas if comma < end]
    is_person = not any(
        text in lexicon.LEGAL_FORMS or text in lexicon.COMPANY_WORDS or text in ("of", "and", "the")
        for text in lexicon.join_legal_forms(texts)[1:]
    )
    if len(commas) != 1 or not is_person:
        return words
    return words[commas[0] : end] + words[: commas[0]] + words[end:]


def _join_legal_form(words: list[Word]) -> list[Word]:
    if len(words) < 3 or len(words[-1]) > 2:
        return words
    texts = lexicon.join_legal_forms([text_of(word)[:-1] for word in words])
    # "Smith, S. A." has been turned round by now, so letters at the end are hardly initials.
    count = len(texts[-1])
    if count == 1:
        return words
    joined = [
        Letter(letter.character, letter.written + space.written) for letter, space in words[-count:]
    ]
    return [*words[:-count], [*joined, Letter(" ", "")]]
