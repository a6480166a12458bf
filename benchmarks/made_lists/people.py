"""Invent a person. Each maker returns a function that writes the name anew at every call."""

from collections.abc import Callable
from random import Random

from benchmarks.made_lists.romanisation import from_arabic, from_cyrillic, from_pinyin
from benchmarks.made_lists.words import arabic_family, draw, misspell, russian_stem


def person(rng: Random) -> Callable[[], str]:
    return rng.choices((_arabic, _russian, _spanish, _chinese), (4, 4, 1, 1))[0](rng)


def _written(given: list[str], family: str, rng: Random, family_first: float = 0.1) -> str:
    first, last = " ".join(given).title(), misspell(family, rng).title()
    forms = (f"{first} {last}", f"{last.upper()}, {first}", f"{last} {first}")
    return rng.choices(forms, (0.5, 0.4, family_first))[0]


def _arabic(rng: Random) -> Callable[[], str]:
    def given() -> str:
        is_compound = rng.random() < 0.2
        return (
            "'abd=" + draw("arabic_attributes", rng) if is_compound else draw("arabic_given", rng)
        )

    line = [given() for _ in range(rng.randint(1, 4))]
    family = arabic_family(rng) if rng.random() < 0.8 else given()
    article, son = rng.random() < 0.5, draw("arabic_given", rng)

    def write() -> str:
        kept = [line[0], *(word for word in line[1:] if rng.random() < 0.7)]
        if rng.random() < 0.08:  # known by his son's name
            kept = [f"abū {son}"]
        text = rng.choices((" ", " bin "), (9, 1))[0].join(from_arabic(kept, rng))
        (last,) = from_arabic([family], rng)
        if article:
            last = rng.choice(("al-", "al-", "al ", "el-", "al", "")) + last
        joint = rng.choice((" al-", "ul ", "ul", "el ", "el", "al"))
        title = rng.choices(([], ["haji"], ["sheikh"], ["dr."]), (30, 1, 1, 1))[0]
        return _written([*title, text.replace("=", joint)], last.replace("=", joint), rng, 0.03)

    return write


def _russian(rng: Random) -> Callable[[], str]:
    middle = rng.choice(("", "", "ар", "ан", "ел", "ор", "аш"))
    family = russian_stem(rng) + middle + draw("russian_endings", rng)
    full = [draw("russian_given", rng), draw("russian_patronymics", rng), family]

    def write() -> str:
        words = full if rng.random() < 0.7 else full[::2]
        is_cyrillic = rng.random() < 0.25
        *given, last = words if is_cyrillic else from_cyrillic(words, rng)
        return _written(given, last, rng, 0.6 if is_cyrillic else 0.1)

    return write


def _spanish(rng: Random) -> Callable[[], str]:
    given = [draw("spanish_given", rng) for _ in range(rng.randint(1, 2))]
    family = [draw("spanish_family", rng) for _ in range(2)]

    def write() -> str:
        kept = given if rng.random() < 0.7 else [rng.choice(given)]
        return _written(kept, " ".join(family if rng.random() < 0.8 else family[:1]), rng, 0.03)

    return write


def _chinese(rng: Random) -> Callable[[], str]:
    full = [draw("chinese_family", rng), *(draw("chinese_syllables", rng) for _ in range(2))]

    def write() -> str:
        family, *given = from_pinyin(full, rng)
        return _written([rng.choice(("", "", "-", " ")).join(given)], family, rng, 0.8)

    return write
