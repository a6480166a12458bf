"""Invent a company. Each maker returns a function that writes the name anew at every call."""

from collections.abc import Callable
from random import Random

from benchmarks.made_lists.romanisation import from_arabic, from_cyrillic
from benchmarks.made_lists.words import arabic_family, draw, misspell, russian_stem

Word = Callable[[], str]
_BRANDS = 8_000


def company(rng: Random) -> Callable[[], str]:
    write = _russian(rng) if rng.random() < 0.3 else _english(rng)
    # A former name or a brand has nothing in common with the rest.
    return lambda: write() if rng.random() < 0.9 else _english(rng)()


def _brand(rng: Random) -> Word:
    """Brands are few enough to recur, as in a group's sister companies."""
    rng = Random(rng.randrange(_BRANDS))
    kind = rng.randrange(4)
    if kind == 0:
        family = arabic_family(rng)
        return lambda: from_arabic([family], rng)[0]
    if kind == 1:
        pair = draw("ordinary", rng), draw("ordinary", rng)
        return lambda: rng.choice((" ", " ", " ", "", "-")).join(pair)
    if kind == 2:
        city = draw("chinese_cities", rng)
        name = draw("chinese_syllables", rng) + draw("chinese_syllables", rng)
        return lambda: rng.choice((f"{city} {name}", f"{city} {name}", name, f"{name} ({city})"))
    coined = "".join(rng.choice("bcdfgklmnprstvz") + rng.choice("aeiou") for _ in range(3))
    return lambda: coined[:-1]


def _english(rng: Random) -> Callable[[], str]:
    brand, form = _brand(rng), draw("legal_forms", rng)
    trades = list(dict.fromkeys(draw("trades", rng) for _ in range(rng.choice((1, 1, 2)))))
    if rng.random() < 0.35:
        trades.insert(rng.choice((0, len(trades))), draw("qualifiers", rng))

    def write() -> str:
        kept = [_form(trade, rng) for trade in trades if rng.random() < 0.85]
        words = [misspell(word, rng) for word in (*brand().split(), *kept)]
        if len(words) > 2 and rng.random() < 0.1:
            return "".join(word.strip("(")[0] for word in words).upper()
        name = " ".join(words).title() + (f" {_form(form, rng)}" if rng.random() < 0.7 else "")
        return name.upper() if rng.random() < 0.5 else name

    return write


def _russian(rng: Random) -> Callable[[], str]:
    brand = russian_stem(rng) + rng.choice(("", "а", "о")) + draw("russian_stems", rng)
    forms = draw("russian_forms", rng).split("/")
    trade = draw("russian_trades", rng).split("/") if rng.random() < 0.5 else ["", ""]

    def write() -> str:
        form = rng.choice([*forms, ""])
        is_english = form.isascii() and rng.random() < 0.7
        words = [trade[is_english] * (rng.random() < 0.7), brand]
        if form.isascii() or rng.random() < 0.5:
            form, *words = from_cyrillic([form.lower(), *words], rng)
        if is_english and rng.random() < 0.5:
            words.reverse()
        parts = [*words, form] if len(form) < 5 and rng.random() < 0.4 else [form, *words]
        return " ".join(filter(None, parts)).upper()

    return write


def _form(entry: str, rng: Random) -> str:
    forms = entry.split("/")
    return forms[0] if rng.random() < 0.5 else rng.choice(forms)
