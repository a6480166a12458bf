"""Three ever coarser views of a name: as it looks, folded, and in Latin letters."""

import unicodedata
from functools import cache

from anyascii import anyascii

_APOSTROPHES = "'`´‘’ʼʻʾʿʹ′"
# Accents of Latin, Greek and Cyrillic, and the optional vowel points of Hebrew and Arabic.
# Other scripts spell with their marks, so those stay.
_OPTIONAL_MARKS = (range(0x300, 0x370), range(0x591, 0x5C8), range(0x64B, 0x660))


def clean(text: str) -> str:
    """Remove the differences that nobody can see: spacing, composition and format characters.

    >>> clean("  Priya\u200b   Nandakesh ")
    'Priya Nandakesh'
    """
    if not text.isascii():
        visible = (character for character in text if unicodedata.category(character) != "Cf")
        text = unicodedata.normalize("NFC", "".join(visible))
    return " ".join(text.split())


def fold(text: str) -> str:
    """Lower-case words without accents or punctuation, in their own script.

    An apostrophe vanishes, "&" becomes "and", and other punctuation parts words.
    A text with no letter or digit folds to "".

    >>> fold("O'Brien-Müller & Søn, Ltd.")
    'obrien muller and son ltd'
    """
    folded = "".join(map(_fold_character, unicodedata.normalize("NFC", text)))
    return " ".join(folded.split())


def transliterate(text: str) -> str:
    """Write other scripts in Latin letters, leaving Latin text and punctuation as they are.

    Chinese characters stay: dozens of them share each sound, so unrelated names would collide.

    >>> transliterate("Фёдор Dubček")
    'Fedor Dubček'
    """
    if text.isascii():
        return text
    return "".join(map(_transliterate_character, unicodedata.normalize("NFC", text)))


def romanise(text: str) -> str:
    """Transliterate, then fold.

    >>> romanise("Борис Ельцин")
    'boris eltsin'
    """
    return fold(transliterate(text))


@cache
def _fold_character(character: str) -> str:
    if character in _APOSTROPHES or unicodedata.category(character) == "Cf":
        return ""
    if character == "&":
        return " and "
    if unicodedata.category(character)[0] not in "LMN":
        return " "
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    kept = (
        anyascii(part).lower() if _script(part) == "LATIN" else part
        for part in parts
        if not any(ord(part) in marks for marks in _OPTIONAL_MARKS)
    )
    letters = (c for c in "".join(kept) if unicodedata.category(c)[0] in "LMN")
    return unicodedata.normalize("NFC", "".join(letters))


@cache
def _transliterate_character(character: str) -> str:
    stays = unicodedata.category(character)[0] not in "LMN" or _script(character) in (
        "LATIN",
        "CJK",
        "COMBINING",
    )
    return character if stays else anyascii(character)


def _script(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0]
