"""Invented products and citations, with the truth in `entity`. Both come in series of kin."""

from itertools import product

import numpy as np
import pandas as pd

from erviz.text import lexicon

GOODS = ("Work Gloves", "Desk Lamp", "Rain Jacket", "Travel Mug", "Garden Hose", "Office Chair")
COLOURS, SIZES = ("Red", "Grey", "Navy", "Green"), ("2-Pack", "4-Pack", "6-Pack")


def _words(random, table, n):
    known = [word for word in sorted(lexicon.shares(table)) if len(word) > 4]
    return [word.title() for word in random.choice(known, n)]


def _slipped(random, text):
    words = text.split()
    k = max(range(len(words)), key=lambda k: len(words[k]))
    at = random.integers(1, len(words[k]) - 1)
    words[k] = words[k][:at] + words[k][at + 1 :]
    return " ".join(words)


def _barcode(random):
    digits = random.integers(10, size=12)
    return "".join(map(str, [*digits, -digits @ np.tile([1, 3], 6) % 10]))


def products(n_lines, seed=0):
    """Each line comes in some colours and packs. Shops order the words as they like."""
    random, rows = np.random.default_rng(seed), []
    brands = _words(random, "surnames", 8)
    for model in _words(random, "ordinary_words", n_lines):
        line, price = f"{random.choice(brands)} {model}", random.uniform(5, 90)
        good, variants = random.choice(GOODS), list(product(COLOURS, SIZES))
        for k in random.permutation(len(variants))[: random.integers(1, 7)]:
            entity, barcode = f"{line} {k}", _barcode(random)
            for _ in range(random.choice([1, 2, 3], p=[0.5, 0.35, 0.15])):
                title = " ".join(random.permutation([line, good, *variants[k]]))
                title = _slipped(random, title) if random.random() < 0.1 else title
                cost = f"{price * random.uniform(0.9, 1.1):.2f}"
                rows.append((title, barcode * (random.random() < 0.6), cost, entity))
    return pd.DataFrame(rows, columns=["title", "ean", "price", "entity"])


def full_range(n_brands, n_goods, twice=0.3):
    """Every good of every brand in every colour and pack. A share of them is listed `twice`."""
    random, rows = np.random.default_rng(0), []
    every = product(_words(random, "surnames", n_brands), GOODS[:n_goods], COLOURS, SIZES)
    for words in every:
        title, price = " ".join(words), random.uniform(5, 200)
        for _ in range(1 + (random.random() < twice)):
            cost, depot = price * random.uniform(0.9, 1.1), random.choice(list("ABCDEFGH"))
            rows.append((title, words[1], f"Depot {depot}", f"{cost:.2f}", title))
    return pd.DataFrame(rows, columns=["title", "category", "supplier", "price", "entity"])


def citations(n_works, seed=0):
    """A tenth of the works come in parts, and each journal has an editorial every year."""
    random, works = np.random.default_rng(seed), []
    journals = [f"Journal of {word}" for word in _words(random, "ordinary_words", 6)]
    for _ in range(n_works):
        title = " ".join(_words(random, "ordinary_words", 6))
        authors = "; ".join(f"{name}, {name[2].upper()}." for name in _words(random, "surnames", 3))
        where = authors, random.choice(journals), random.integers(2000, 2020)
        parts = [", Part I", ", Part II"] if random.random() < 0.1 else [""]
        works += [(title + part, *where) for part in parts]
    works += [("Editorial", "", *where) for where in product(journals[:2], range(2000, 2012))]
    rows = []
    for entity, (title, authors, journal, year) in enumerate(works):
        first = random.integers(1, 900)
        for copy in range(random.choice([1, 2, 3], p=[0.65, 0.25, 0.1])):
            written = _slipped(random, title) if copy and random.random() < 0.4 else title
            pages = f"{first}-{first + 9}" * (random.random() < 0.85)
            venue = journal.replace("Journal of", "J") if random.random() < 0.4 else journal
            rows.append((written, authors, venue, str(year), pages, str(entity)))
    return pd.DataFrame(rows, columns=["title", "authors", "journal", "year", "pages", "entity"])
