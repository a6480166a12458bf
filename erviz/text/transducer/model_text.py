"""The text that the mutation model reads for a name, and where each character of it came from."""

import unicodedata
from functools import cache
from typing import NamedTuple

from erviz.text import lexicon
from erviz.text.normalise import clean, romanise
from erviz.text.transducer.texts import is_company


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
    return [letter for word in _join_legal_forms(_turn_round(words)) for letter in word]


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
            elif word or (words and not opening and not written.isalpha()):
                last = word or words[-1]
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
    if len(commas) != 1 or _is_organisation(lexicon.join_legal_forms(texts)):
        return words
    return words[commas[0] : end] + words[: commas[0]] + words[end:]


def _is_organisation(texts: list[str]) -> bool:
    """The first word may be a surname such as Power, and "Smith, S. A." has initials."""
    if len(texts) == 2 and len(texts[1]) == 2 and lexicon.surname_share(texts[0]):
        return False
    return is_company(["", *texts[1:]]) or not {"of", "and", "the"}.isdisjoint(texts[1:])


def _join_legal_forms(words: list[Word]) -> list[Word]:
    """Close up the letters of the legal forms that end a name, as in "S.A. de C.V."."""
    if sum(len(word) == 2 for word in words) < 2:
        return words
    # "Smith, S. A." has been turned round by now, so letters at the end are hardly initials.
    tail: list[Word] = []
    rest = list(words)
    for text in reversed(lexicon.join_legal_forms([text_of(word)[:-1] for word in words])):
        if text not in lexicon.LEGAL_FORMS and not (tail and text in lexicon.PARTICLES):
            break
        word = rest.pop()
        while len(word) <= len(text):
            letter, space = rest.pop()
            word = [Letter(letter.character, letter.written + space.written), *word]
        tail.insert(0, word)
    return rest + tail
