"""A simulated list of authors, as messy as a real one, with the truth beside it."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import pandas as pd

from erviz.data import Columns, Mentions, Parameters, Scenario

TITLE = "Simulated authors"
DESCRIPTION = (
    "Twelve invented laboratories and their papers. Names come with initials, nicknames, "
    "misspellings and lost accents. Robert Okafor Sr and Jr are father and son, Ingrid Halvorsen "
    "writes with every laboratory, J. Smith may be John or Jane, and six people are called "
    "Wei Wang."
)
COLUMNS = Columns(name=("name",), group="paper", record="record_id", entity="entity")

LABORATORIES = {
    "Glaciology": "John Smith",
    "Soil science": "Jane Smith",
    "Acoustics": "Robert Okafor Sr",
    "Optics": "Robert Okafor Jr",
    "Hydrology": "María García",
    "Botany": "Miguel García",
    "Seismology": "Katherine Novak",
    "Genetics": "Catherine Novak",
    "Robotics": "Daniel Kim",
    "Linguistics": "David Kim",
    "Oceanography": "William Brandt",
    "Entomology": "Elizabeth Moreau",
}
HUB, NAMESAKE = "Ingrid Halvorsen", "Wei Wang"
MEMBERS = 7
PAPERS = 14  # of each laboratory
STUDENTS = 3  # who write one paper each, and share a surname with someone
EFFORT = 0.05  # so that a page opens at once; it offers a longer run

NICKNAMES = {
    "Alexander": "Alex",
    "Benjamin": "Ben",
    "Christopher": "Chris",
    "Daniel": "Dan",
    "Elizabeth": "Liz",
    "James": "Jim",
    "Jennifer": "Jenny",
    "Katherine": "Kate",
    "Margaret": "Maggie",
    "Michael": "Mike",
    "Rebecca": "Becky",
    "Robert": "Bob",
    "Thomas": "Tom",
    "William": "Bill",
}
_GIVEN = """Aiko Amara Anders Andrés Chloé Dmitri Elena Emeka Farid Fatima Hana Ines Jörg Kwame
Leila Lucia Mateo Nadia Noor Olga Priya Rafael Ravi Sofia Tariq Yuki Zoë"""
_FAMILY = """Abara Almeida Andersson Banerjee Baptiste Bergström Castellano Chaudhry Cohen Costa
Dimitrov Dubois Eriksen Farouk Fernández Fischer Gallagher Haddad Hoffmann Ibrahim Ivanova Jansen
Johnson Kaplan Kowalski Kruger Larsen Lindqvist Lombardi MacLeod Mensah Miller Müller Nakamura
Nguyen Nielsen O'Connell Oyelaran Papadopoulos Patel Petrov Quintero Rahman Rossi Santos Schneider
Silva Sørensen Suzuki Takahashi Thompson Vasquez Virtanen Weber Whitaker Yilmaz Zielinski"""
_UNACCENTED = str.maketrans("áéëíöøü", "aeeioou")


@dataclass(frozen=True)
class _Author:
    entity: str
    given: str
    family: str
    suffix: str = ""
    middle: str = ""
    initial_chance: float = 0.2


def authors(seed: int = 0) -> Scenario:
    """About 650 rows, one for each author of each paper, with `year` and `field` to pass through.

    Examples
    --------
    >>> list(authors().mentions.table)
    ['record_id', 'paper', 'name', 'year', 'field', 'entity']
    """
    random = Random(seed)
    rows = [
        (f"P{number:03}", _written(author, random), year, subject, author.entity)
        for number, (subject, team) in enumerate(_papers(random), 1)
        for year in [str(random.randint(2012, 2024))]
        for author in team
    ]
    table = pd.DataFrame(rows, columns=["paper", "name", "year", "field", "entity"], dtype="str")
    table.insert(0, "record_id", [f"R{number:03}" for number in range(1, len(table) + 1)])
    parameters = Parameters(effort=EFFORT, seed=seed)
    return Scenario.from_mentions(
        Mentions(table, COLUMNS), title=TITLE, notes=DESCRIPTION, parameters=parameters
    )


def _called(entity: str, name: str) -> _Author:
    given, family, *suffix = name.split()
    return _Author(entity, given, family, "".join(suffix))


def _papers(random: Random) -> Iterator[tuple[str, list[_Author]]]:
    """Each paper's field and authors: mostly one laboratory's, now and then with an outsider."""
    staff = _staff(random)
    hub = _called(HUB, HUB)
    everyone = [a for members in staff.values() for a in members if NAMESAKE not in a.entity]
    for subject, members in staff.items():
        for _ in range(PAPERS):
            team = random.choices(members, [4, 3, *[2] * (len(members) - 4), 1, 1], k=4)
            if all(author in everyone for author in team):
                team += [hub] * (random.random() < 0.3)
                team += [random.choice(everyone)] * (random.random() < 0.15)
            yield subject, list(dict.fromkeys(team))
        for _ in range(STUDENTS):
            given, family = random.choice(_GIVEN.split()), random.choice(everyone).family
            student = _Author(f"{given} {family} ({subject})", given, family, initial_chance=0.5)
            yield subject, [student, members[0]]


def _staff(random: Random) -> dict[str, list[_Author]]:
    given, family = [*NICKNAMES, *_GIVEN.split()], _FAMILY.split()
    # Some surnames come twice, so that an initial does not always say who is meant.
    surnames = random.sample(family * 2, MEMBERS * len(LABORATORIES))
    staff, taken = {}, set(LABORATORIES.values())
    for number, (subject, head) in enumerate(LABORATORIES.items()):
        members = [_called(head, head)]
        if number % 2 == 0:
            members.append(_called(f"{NAMESAKE} ({subject})", NAMESAKE))
        while len(members) < MEMBERS:
            last = surnames.pop()
            first = random.choice([name for name in given if f"{name} {last}" not in taken])
            taken.add(f"{first} {last}")
            middle = random.choice("ABCEHJLMRT") + "." if random.random() < 0.3 else ""
            members.append(_Author(f"{first} {last}", first, last, middle=middle))
        staff[subject] = members
    return staff


def _written(author: _Author, random: Random) -> str:
    """The author's name as one paper happens to print it."""
    given, middle, family, suffix = author.given, author.middle, author.family, author.suffix
    if NAMESAKE in author.entity:
        return NAMESAKE
    habit = random.random()
    if habit < author.initial_chance:
        given, suffix = given[0] + ".", suffix * (random.random() < 0.5)
    elif habit < 0.35 and given in NICKNAMES:
        given, middle = NICKNAMES[given], ""
    elif habit > 0.96 and len(family) > 5:
        family = _misspelt(family, random)
    if random.random() < 0.4:
        middle = ""
    words = [given, middle, family, suffix]
    if not suffix and random.random() < 0.08:
        words = [family + ",", given, middle]
    name = " ".join(filter(None, words))
    if random.random() < 0.3:
        name = name.translate(_UNACCENTED)
    return name.upper() if random.random() < 0.03 else name


def _misspelt(word: str, random: Random) -> str:
    """With one letter dropped, doubled or swapped with the next."""
    k = random.randrange(2, len(word) - 1)
    slip = random.choice([word[k + 1], word[k] * 2 + word[k + 1], word[k + 1] + word[k]])
    return word[:k] + slip + word[k + 2 :]
