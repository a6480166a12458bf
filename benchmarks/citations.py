"""Invented citations with abstracts, as several databases would export them."""

import numpy as np
import pandas as pd

WORDS, SURNAMES, JOURNALS = 60_000, 40_000, 2_000
DUPLICATES = 0.3
_SYLLABLES = [a + b + c for a in "bcdfghlmnprstv" for b in "aeiou" for c in ("", "n", "r", "l")]


def citations(n: int, seed: int = 0) -> pd.DataFrame:
    """n rows with the true `entity`. Words follow Zipf's law, and an abstract has 120 to 260."""
    rng = np.random.default_rng(seed)
    words, surnames = _vocabulary(WORDS, rng), np.char.title(_vocabulary(SURNAMES, rng).astype(str))
    count = round(n * (1 - DUPLICATES))
    journals = np.array(
        [f"Journal of {x.title()}" for x in _texts(words[50:], JOURNALS, 1, 3, rng)]
    )
    initialled = surnames.astype(object) + " " + rng.choice(list("ABCDEHJKLMRST"), SURNAMES) + ","
    first = rng.integers(1, 2000, count)
    papers = pd.DataFrame(
        {
            "title": [text.capitalize() for text in _texts(words, count, 7, 18, rng)],
            "authors": [text[:-1] for text in _texts(initialled, count, 1, 7, rng, common=300)],
            "journal": journals[_zipf(JOURNALS, count, 10, rng)],
            "year": rng.integers(1990, 2026, count),
            "pages": [f"{a}-{a + b}" for a, b in zip(first, first % 17 + 1, strict=True)],
            "doi": [f"10.{1000 + k % 300}/j.{k * 7919 % 10**8}" for k in range(count)],
            "abstract": _texts(words, count, 120, 260, rng),
            "entity": range(count),
        }
    ).astype("str")
    copies = papers.sample(n - count, replace=True, random_state=rng).reset_index(drop=True)
    for header, share, alter in (
        ("title", 0.2, str.upper),
        ("title", 0.15, lambda text: text[:9] + text[10:]),
        ("authors", 0.3, lambda text: text.split(",")[0] + " et al."),
        ("journal", 0.4, lambda text: text.replace("Journal of", "J.")),
        ("pages", 0.3, lambda text: text.split("-")[0]),
        ("abstract", 0.3, lambda text: f"Background: {text[:-40]} Copyright the authors."),
    ):
        altered = rng.random(len(copies)) < share
        copies.loc[altered, header] = copies.loc[altered, header].map(alter)
    rows = pd.concat([papers, copies]).sample(frac=1, random_state=rng).reset_index(drop=True)
    for header, share in ("doi", 0.4), ("abstract", 0.1), ("pages", 0.1):
        rows.loc[rng.random(n) < share, header] = ""
    return rows


def _vocabulary(n: int, rng: np.random.Generator) -> np.ndarray:
    """The commonest words are the shortest."""
    lengths = np.digitize(np.arange(n), [0, 60, 3000, 30_000])
    return np.array(["".join(rng.choice(_SYLLABLES, length)) for length in lengths], object)


def _zipf(n: int, size: int, common: int, rng: np.random.Generator) -> np.ndarray:
    chances = 1 / (np.arange(n) + common)
    return rng.choice(n, size, p=chances / chances.sum())


def _texts(
    words: np.ndarray, n: int, least: int, most: int, rng: np.random.Generator, common: int = 3
) -> list[str]:
    ends = rng.integers(least, most + 1, n).cumsum()
    drawn = words[_zipf(len(words), ends[-1], common, rng)]
    return [" ".join(own) for own in np.split(drawn, ends[:-1])]
