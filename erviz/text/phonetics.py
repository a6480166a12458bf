"""A rough key for how a word in Latin letters sounds, across ways of transliterating it."""

import re
from functools import lru_cache

_SAME_SOUND = [
    (re.compile(pattern), sound)
    for pattern, sound in [
        (r"ph|f|w", "v"),
        (r"(?<=[aou])e", ""),
        (r"[yj]", "i"),
        (r"x", "ks"),
        (r"t?s?ch|[sz]h|[cs]z", "S"),
        (r"ck|c(?![eiy])|q|kh", "k"),
        (r"(?<=.)h", ""),
        (r"(.)\1+", r"\1"),
    ]
]
_VOWELS = str.maketrans("", "", "aeiouh")
_UNVOICED = str.maketrans("gcz", "kks")


@lru_cache(maxsize=2**16)
def sound(word: str) -> str:
    """The same for words that are spoken alike.

    >>> sound("tschaikowsky") == sound("chaykovskij")
    True
    """
    for pattern, same in _SAME_SOUND:
        word = pattern.sub(same, word)
    return word


@lru_cache(maxsize=2**16)
def consonants(word: str) -> str:
    """What is left of the sound where the vowels are a guess, as they are from Arabic.

    >>> consonants("qasem") == consonants("ghassim")
    True
    """
    return sound(word).translate(_VOWELS).translate(_UNVOICED)
