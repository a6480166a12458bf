"""Ever coarser views of a name: as it looks, as it was meant, folded, and in Latin letters."""

import html
import re
import unicodedata
from functools import cache
from importlib.resources import files

from anyascii import anyascii

EAST_ASIAN = r"[\u3040-\u9fff\uac00-\ud7af]"
_TAG = re.compile(
    r"</?(?:(br|p|div|td|li)|[a-z][a-z\d]{0,5})(?:\s[^<>]*=[^<>]*)?\s?/?>", re.IGNORECASE
)
_ESCAPE = re.compile(r"&(?:amp;)*#?\w{2,8};")
_MAY_BE_GARBLED = re.compile(r"[^\x00-\x7f]{2}|[ÃÂ] ")  # each garbled letter became two or more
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


def repair(text: str) -> str:
    """Undo what an earlier export did: HTML's escapes and tags, and a wrong decoding.

    >>> repair("<b>RamÃ³n</b> O&#39;Tarn &amp;amp; Co")
    "Ramón O'Tarn & Co"
    """
    if "&" in text:
        text = _ESCAPE.sub(lambda found: html.unescape("&" + found[0][1:].split("amp;")[-1]), text)
    if "<" in text:
        untagged = _TAG.sub(lambda tag: " " if tag[1] else "", text)
        text = untagged if untagged.strip() else text
    if not text.isascii() and _MAY_BE_GARBLED.search(text):
        from ftfy import fix_encoding  # slow to import, and most files never need it

        text = fix_encoding(text)
    return clean(text)


def fold(text: str) -> str:
    """Lower-case words without accents or punctuation, in their own script.

    An apostrophe vanishes, "&" becomes "and", and other punctuation parts words.
    Chinese characters are simplified. A text with no letter or digit folds to "".

    >>> fold("O'Brien-Müller & Søn, Ltd.")
    'obrien muller and son ltd'
    """
    folded = "".join(map(_fold_character, unicodedata.normalize("NFC", text)))
    return " ".join(folded.split())


def simplify(text: str) -> str:
    """Write traditional and Japanese forms of Chinese characters in their simplified forms.

    >>> simplify("闕麗嵐")
    '阙丽岚'
    """
    return text.translate(_simplified())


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
    if _script(parts[0]) == "CJK":
        return simplify(parts)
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


@cache
def _simplified() -> dict[int, int]:
    table = (files("erviz.text") / "tables" / "simplified.txt").read_text(encoding="utf-8")
    return str.maketrans(*table.split())


def _script(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0]
