"""Many texts packed into the flat arrays that the kernels read."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from erviz.text import lexicon
from erviz.text.names.conventions import particles_in
from erviz.text.names.organisations import has_organisation_words
from erviz.text.transducer.moves import Place

SPACE = ord(" ")
_MOST_WORDS_REORDERED = 6


class Texts(NamedTuple):
    """Text k lies at `starts[k]:starts[k + 1]` in each of the arrays with an entry a character."""

    starts: np.ndarray  # (n_texts + 1,)
    order_places: np.ndarray  # (n_texts,), the Place at which a word order is chosen
    codes: np.ndarray  # (n_characters,), code points
    places: np.ndarray  # (n_characters,)
    variant_spans: np.ndarray  # (n_characters, 2), into `variants`, at the start of a word
    variants: np.ndarray  # code points of words, each ending with a space
    root: np.ndarray  # (n_characters,), q(character | those before), from the language model
    fresh: np.ndarray  # (n_characters,), the distribution that edits back off to


def code_points(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The texts end to end, and where each starts."""
    joined = "".join(texts).encode("utf-32-le", "surrogatepass")
    starts = np.cumsum([0, *map(len, texts)])
    return np.frombuffer(joined, dtype=np.uint32).astype(np.int64), starts


def pack_plain(texts: Sequence[str], root: np.ndarray, fresh: np.ndarray) -> Texts:
    """Pack texts as mere runs of characters."""
    codes, starts = code_points(texts)
    return Texts(
        starts=starts,
        order_places=np.full(len(texts), Place.FIXED_ORDER, dtype=np.int8),
        codes=codes,
        places=np.full(len(codes), Place.INSIDE, dtype=np.int8),
        variant_spans=np.zeros((len(codes), 2), dtype=np.int32),
        variants=np.zeros(0, dtype=np.int64),
        root=root,
        fresh=fresh,
    )


def pack_words(texts: Sequence[str], root: np.ndarray) -> Texts:
    """Pack texts, each a run of words ending with a space, with what the lexicon says of them."""
    plain = pack_plain(texts, root, root)
    codes, places = plain.codes, plain.places
    spaces = np.flatnonzero(codes == SPACE)
    firsts = np.append(0, spaces + 1)[:-1]
    split = [text.split(" ")[:-1] for text in texts]
    places[1:][codes[1:] == codes[:-1]] = Place.DOUBLED
    places[spaces] = np.where(spaces - firsts == 1, Place.SPACE_AFTER_INITIAL, Place.SPACE)
    places[firsts] = [place for words in split for place in _word_places(words)]

    sizes = np.array([len(words) for words in split], dtype=int)
    plain.order_places[sizes == 2] = Place.TWO_WORDS
    plain.order_places[(sizes > 2) & (sizes <= _MOST_WORDS_REORDERED)] = Place.MORE_WORDS

    number: dict[str, int] = {}
    numbers = [number.setdefault(word, len(number)) for words in split for word in words]
    variants, bounds = code_points(["".join(f"{v} " for v in variants_of(w)) for w in number])
    plain.variant_spans[firsts] = np.column_stack([bounds[:-1], bounds[1:]])[numbers]
    return plain._replace(variants=variants)


def are_light(words: list[str]) -> list[bool]:
    """For each word of a name, whether it comes and goes without changing who is meant.

    A title is a name proper at the end, as in Ivo King, or in a company, as in General Tooling.
    """
    titled = len(words) - 1 if not has_organisation_words(words) else 0
    light = _light_words()
    if not lexicon.PARTICLES.isdisjoint(words) and not particles_in(words):
        light -= lexicon.PARTICLES
    return [
        word in light or (k < titled and word in lexicon.TITLES) for k, word in enumerate(words)
    ]


@lru_cache(maxsize=50_000)
def variants_of(word: str) -> list[str]:
    """The nicknames, abbreviations and full forms that can stand for a word."""
    return sorted(_other_forms().get(word) or lexicon.nicknames(word)) if len(word) > 1 else []


def _word_places(words: list[str]) -> list[int]:
    light = are_light(words)
    return [_word_place(word, light[k], k == len(words) - 1) for k, word in enumerate(words)]


def _word_place(word: str, is_light: bool, is_last: bool) -> int:
    if len(word) == 1:
        return Place.INITIAL
    if is_light:
        place = Place.LIGHT_WORD
    elif word in lexicon.COMPANY_WORDS:
        place = Place.TRADE_WORD
    else:
        place = Place.LAST_WORD if is_last else Place.WORD
    return place + (word in _other_forms() or bool(lexicon.nicknames(word)))


@cache
def _light_words() -> frozenset[str]:
    kinds = (lexicon.PARTICLES, lexicon.GENERATIONS, lexicon.LEGAL_FORMS)
    return lexicon.HONOURS.union(*kinds, lexicon.LEGAL_WORDS)


@cache
def _other_forms() -> dict[str, set[str]]:
    forms = defaultdict(set)
    canonical = {**lexicon.GENERATIONS, **lexicon.LEGAL_FORMS, **lexicon.COMPANY_WORDS}
    for word, form in canonical.items():
        forms[form].add(word)
    return {word: forms[form] - {word} for word, form in canonical.items() if len(forms[form]) > 1}
