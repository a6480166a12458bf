"""Draw the words of a name."""

import tomllib
from functools import cache
from pathlib import Path
from random import Random

_WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


@cache
def _weighted(table: str) -> tuple[list[str], list[float]]:
    entries = _WORDS[table]
    words = entries.split() if isinstance(entries, str) else entries
    return words, [1 / (rank + 4) for rank in range(len(words))]


def draw(table: str, rng: Random) -> str:
    """An entry of words.toml, by Zipf's law."""
    return rng.choices(*_weighted(table))[0]


def arabic_family(rng: Random) -> str:
    word = draw("arabic_patterns", rng)
    for radical in "123":
        word = word.replace(radical, draw("arabic_consonants", rng))
    return word


def russian_stem(rng: Random) -> str:
    return draw("russian_onsets", rng) + rng.choice("аоуеиы") + draw("russian_codas", rng)


def misspell(word: str, rng: Random, chance: float = 0.04) -> str:
    """Now and then drop, double or swap a letter."""
    if len(word) < 5 or rng.random() > chance:
        return word
    k = rng.randrange(1, len(word) - 1)
    a, b = word[k], word[k + 1]
    return word[:k] + rng.choice((b, a + a + b, b + a)) + word[k + 2 :]
