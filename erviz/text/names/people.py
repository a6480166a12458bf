"""A person's name as words in the order given, middle, surname."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from erviz.text import lexicon
from erviz.text.names.conventions import (
    is_east_asian,
    is_initials,
    is_numeral,
    is_patronymic_last,
    with_arabic_compounds,
)
from erviz.text.normalise import romanise

_TOKEN = re.compile(r"[^\s.,;:/()\[\]]+")
_ASIDE = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]|[\"“„«]([^\"“”„«»]*)[\"”“»]|(?<=\s)'(\w+)'(?=\s)")
# Abbreviations whose dots would part them, as in Ph.D., M.Sc., h.c. and Sig.ra.
_DOTTED = re.compile(r"\b(Ph|Pharm|Psy|Ed|LL)\. ?(?=[DMB]\b)|\b([BMD])\.(?=Sc\b|Phil\b|Eng\b)")
_DOTTED_TITLE = re.compile(r"\b(h)\. ?(?=c\.)|\b((?i:sig|dott|prof))\.(?=ra\b|na\b|ssa\b)")
_HONORIFIC = re.compile(
    r"(?<=[\u3040-\u9fff\uac00-\ud7af])(先生|女士|小姐|太太|夫人|様|さん|님|씨)$"
)
_SEX_OF_HONORIFIC = {"先生": "male", **dict.fromkeys(("女士", "小姐", "太太", "夫人"), "female")}
_LAST_LETTERS = re.compile(r"((\w\w+) (?:\S+ )?\w\w+) ((?:[A-Z]\.){2,4})")
_PLAIN = re.compile(r"(?:[A-Z](?:[a-z]+|\.?) )+[A-Z][a-z]+")
_COMMON = 1e-4  # a word in capitals that so many bear is that name, and no run of initials


class PersonalName(NamedTuple):
    """The words of a name, folded and in Latin letters. Hyphenated words keep a space."""

    words: tuple[str, ...]
    order_is_shown: bool  # by a comma, an initial, a patronymic or a surname in capitals
    generation: str = ""
    gender: str = ""
    titles: tuple[str, ...] = ()  # ranks and forms of address
    nicknames: tuple[str, ...] = ()  # in quotes or brackets
    set_aside: tuple[str, ...] = ()  # degrees, credentials, roles and remarks


def read_personal_name(text: str) -> PersonalName:
    """Turn "Last, First" and "Last F. M." round, and take out what is not part of the name.

    >>> read_personal_name("Kettle-Wright, Dr. Ambrose J., Jr., CPA")[:3]
    (('ambrose', 'j', 'kettle wright'), True, 'jr')
    """
    if plain := plain_words(text):
        return PersonalName(plain, len(plain[0]) == 1)
    text, gender = _without_honorific(_DOTTED_TITLE.sub(r"\1\2", _DOTTED.sub(r"\1\2", text)))
    text, nicknames, remarks = _without_brackets(_with_last_letters_joined(text))
    has_lower = text != text.upper()
    parts = [tokens for part in text.split(",") if (tokens := _tokens(part))] or [[]]
    titles = _take_titles(parts[0], text, stands_apart=len(parts) > 1)
    suffixes = _take_suffixes(parts, has_lower) + remarks
    if len(parts) > 1:
        titles += _take_titles(parts[1], text, stands_apart=True)
    words, shown = _in_reading_order(parts, has_lower)
    while len(words) > 2 and words[0] in lexicon.TITLES and not lexicon.given_share(words[0]):
        titles.append(words.pop(0))

    generations = [lexicon.GENERATIONS[word] for word in suffixes if word in lexicon.GENERATIONS]
    sexes = (
        lexicon.SEX_OF_TITLE[word] for word in titles + remarks if word in lexicon.SEX_OF_TITLE
    )
    kept = [word for word in titles if word in lexicon.TITLES or word in lexicon.SEX_OF_TITLE]
    aside = {*titles, *suffixes}.difference(kept, lexicon.GENERATIONS)
    return PersonalName(
        words=with_arabic_compounds(words),
        order_is_shown=shown,
        generation=generations[0] if generations else "",
        gender=next(sexes, gender),
        titles=tuple(kept),
        nicknames=tuple(nicknames),
        set_aside=tuple(sorted(aside)),
    )


def plain_words(text: str) -> tuple[str, ...]:
    """The words of a name as plain as "Ann B. Lee", which most are, and otherwise none."""
    if _PLAIN.fullmatch(text):
        words = tuple(text.replace(".", "").lower().split())
        if (
            _special_words().isdisjoint(words)
            and "Abd" not in text
            and not is_patronymic_last(words)
        ):
            return words
    return ()


@cache
def _special_words() -> frozenset[str]:
    legal_forms = {form for form in lexicon.written_legal_forms() if not lexicon.is_name(form)}
    return lexicon.TITLES.union(
        *(lexicon.ADDRESSES_OR_NAMES, lexicon.HONOURS, lexicon.GENERATIONS, lexicon.ROLES),
        lexicon.degrees(),
        *(lexicon.LEGAL_FORMS, lexicon.LEGAL_WORDS, lexicon.COMPANY_WORDS, legal_forms),
        ("the", "and", "al", "el", "ul", "din", "allah", "ullah", "care", "attn", "dba", "et"),
    )


class _Token(NamedTuple):
    written: str
    word: str


def _tokens(part: str) -> list[_Token]:
    return [token for written in _TOKEN.findall(part) if (token := _token(written)).word]


@lru_cache(maxsize=2**17)
def _token(written: str) -> _Token:
    word = romanise(written)
    # "Ю" is one initial, though two Latin letters.
    return _Token(written, word[:1] if len(written) == 1 and written.isalpha() else word)


def _without_honorific(text: str) -> tuple[str, str]:
    found = None if text.isascii() else _HONORIFIC.search(text)
    return (text[: found.start()], _SEX_OF_HONORIFIC.get(found[0], "")) if found else (text, "")


def _without_brackets(text: str) -> tuple[str, list[str], list[str]]:
    """The text, the nicknames within it, and the words of other remarks."""
    rest = _ASIDE.sub(" ", text)
    if rest == text or not any(map(str.isalpha, rest)):
        return text, [], []
    nicknames: list[str] = []
    remarks: list[str] = []
    for found in _ASIDE.finditer(text):
        is_within = found[0][0] not in "([" or any(map(str.isalpha, text[found.end() :]))
        for word in romanise(found[0]).split():
            is_remark = word in _special_words() and not lexicon.is_name(word)
            (nicknames if is_within and not is_remark else remarks).append(word)
    return rest, nicknames, remarks


def _take_titles(tokens: list[_Token], text: str, stands_apart: bool) -> list[str]:
    """Remove the titles that begin a part. If the part `stands_apart`, they may be all of it."""
    titles: list[str] = []
    while tokens and _begins_with_title(tokens, titles, text, stands_apart):
        word = tokens.pop(0).word
        titles += (
            [joined] if (joined := word.replace(" ", "")) in lexicon.ADDRESSES else word.split()
        )
    return titles


def _begins_with_title(
    tokens: list[_Token], before: list[str], text: str, stands_apart: bool
) -> bool:
    (written, word), rest = tokens[0], [token.word for token in tokens[1:4]]
    if not rest:
        return stands_apart and word in lexicon.ADDRESSES
    if 1 < len(word) <= 3 and len(rest) > 1 and rest[0] in ("dr", "prof", "univ prof"):
        return True
    if written.isupper() and len(word) == 2 and not tokens[-1].written.isupper():
        return False  # the initials of "MS Oake"
    if word.replace(" ", "") in lexicon.ADDRESSES:
        return True
    if word in lexicon.ADDRESSES_OR_NAMES:
        return not stands_apart and (word == "sr" or not is_east_asian(rest[-1]))
    if word in lexicon.FACULTIES and any(title not in lexicon.SEX_OF_TITLE for title in before):
        return written.islower() or not lexicon.is_name(word)
    first, *others = word.split()
    is_degree = _is_title(first) and all(_is_title(w) or w in lexicon.FACULTIES for w in others)
    return is_degree and (len(rest) > 1 or bool(before) or f"{written}." in text)


def _is_title(word: str) -> bool:
    return word in lexicon.ADDRESSES or word in lexicon.degrees()


def _take_suffixes(parts: list[list[_Token]], has_lower: bool) -> list[str]:
    """Remove the generations, credentials, roles and remarks that end each part."""
    taken: list[str] = []
    for k in reversed(range(len(parts))):
        part = parts[k]
        if k and _is_remark(part, [token for before in parts[:k] for token in before], k):
            taken += [token.word for token in part]
            part.clear()
        is_role = False
        while part:
            others = [token for each in parts for token in each][:-1]
            last = part[-1]
            is_role = last.word.replace(" ", "") in lexicon.ROLES or (
                is_role and last.word in lexicon.ROLE_QUALIFIERS
            )
            is_last = not any(parts[k + 1 :])
            if not (
                (is_role and len(others) > 1)
                or _is_generation(last, len(others), has_lower)
                or (is_last and _is_credential(last, others, len(part) == 1, has_lower))
            ):
                break
            taken.append(part.pop().word)
    parts[:] = [part for part in parts if part] or [[]]
    return taken


def _is_remark(part: list[_Token], before: list[_Token], place: int) -> bool:
    """Whether what follows a comma is about a whole name, as in "Ann Lee, retired"."""
    if not part or _full_words(before) < 2 - (place > 1) or len(before) < 2:
        return False
    words = [token.word for token in part]
    if all(token.written.islower() for token in part) and not before[0].written.islower():
        return not lexicon.PARTICLES.issuperset(words)
    first = before[0].word
    starts_given = lexicon.given_share(first) > 3 * lexicon.surname_share(first)
    if "".join(words) in lexicon.credentials() and all(len(word) == 1 for word in words):
        return len(words) > 1 and (place > 1 or starts_given or len(words) > 2)  # "R.N."
    return words[0] in lexicon.ROLES or (
        starts_given
        and all(len(w) > 2 and not lexicon.is_name(w) for w in words)
        and _is_job(words)
    )


def _is_job(words: list[str]) -> bool:
    return all(word in lexicon.shares("ordinary_words") for word in words)


def _full_words(tokens: list[_Token]) -> int:
    return sum(token.word not in lexicon.PARTICLES or len(token.word) == 1 for token in tokens)


def _is_generation(token: _Token, n_others: int, has_lower: bool) -> bool:
    if token.word not in lexicon.GENERATIONS:
        return False
    are_initials = has_lower and token.written.isupper() and token.word in ("jr", "sr")
    return n_others > 1 or (n_others == 1 and len(token.word) == 2 and not are_initials)


def _is_credential(token: _Token, others: list[_Token], alone: bool, has_lower: bool) -> bool:
    """After a surname alone, letters are initials. A name such as Ma must stand out as letters."""
    word = token.word.replace(" ", "")
    if len(word) < 2 or _full_words(others) < 2:
        return False
    stands_out = has_lower and sum(map(str.isupper, token.written)) > 1
    if word in lexicon.HONOURS:
        return True
    if not (stands_out or not has_lower or alone):
        return False
    first = others[0].word
    is_whole = len(first) == 1 or lexicon.given_share(first) >= lexicon.surname_share(first)
    if word in lexicon.credentials():
        if lexicon.is_name(word):
            return stands_out and is_whole and (alone or not _may_be_forename(others[-1].word))
        return len(word) > 2 or (is_whole and (stands_out or alone))
    return stands_out and alone and is_whole and 2 < len(word) < 7 and not lexicon.is_name(word)


def _may_be_forename(word: str) -> bool:
    return len(word) == 1 or is_east_asian(word) or bool(lexicon.given_share(word))


def _with_last_letters_joined(text: str) -> str:
    """Write "Ann Oake M.D." as "Ann Oake, MD", where a given name shows that no initials follow."""
    found = _LAST_LETTERS.fullmatch(text)
    if found and _starts_with_given_name(romanise(found[2])):
        letters = found[3].replace(".", "")
        if letters.lower() in lexicon.credentials():
            return f"{found[1]}, {letters}"
    return text


def _in_reading_order(parts: list[list[_Token]], has_lower: bool) -> tuple[list[str], bool]:
    """The words with the surname last, and whether the text showed which that is."""
    if any(token.word in ("of", "the") for part in parts[1:] for token in part):
        return [token.word for part in parts for token in part], False  # "Ivo, Earl of Tarn"
    first, *others = parts
    tokens = [token for part in others for token in part] + first
    forenames = len(tokens) - len(first) if others else 0
    words: list[str] = []
    for k, token in enumerate(tokens):
        may_be_initials = k < forenames or (not others and len(tokens) > 1)
        is_rank = k == 0 and not others and token.word in lexicon.TITLES and len(token.word) > 2
        words += (
            _split_initials(token, has_lower) if may_be_initials and not is_rank else [token.word]
        )
    if others:
        return words, True
    if len(words) < 2 or _is_initial(words[0]):
        return words, len(words) > 1
    if first[-1].written in ("I", "V", "X") and _starts_with_given_name(words[0]):
        return words, False  # a monarch's number
    cut = len(words)
    while _is_initial(words[cut - 1]):
        cut -= 1
    if cut < len(words):
        return words[cut:] + words[:cut], True
    in_capitals = has_lower and tokens[0].written.isupper() and not tokens[-1].written.isupper()
    if in_capitals or is_patronymic_last(words):
        return words[1:] + words[:1], True
    return words, False


def _starts_with_given_name(first: str) -> bool:
    return lexicon.given_share(first) > lexicon.surname_share(first)


def _is_initial(word: str) -> bool:
    return len(word) == 1 and word.isascii()


def _split_initials(token: _Token, has_lower: bool) -> list[str]:
    """One word, or several where the token is a run of initials such as "JR" or "H-J"."""
    written, word = token
    if all(map(_is_initial, word.split())):
        return word.split()
    if len(word) > 3 or not (word.isalpha() and word.isascii()) or is_numeral(word):
        return [word]
    if has_lower and written.isupper():
        is_name = max(lexicon.surname_share(word), lexicon.given_share(word)) > _COMMON
        return [word] if is_name else list(word)
    return list(word) if not written.istitle() and is_initials(word) else [word]
