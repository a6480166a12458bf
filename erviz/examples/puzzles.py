"""Built-in tables of a few invented records, each with one thing that makes matching hard."""

from typing import NamedTuple

import pandas as pd

from erviz.data import Scenario
from erviz.examples.typed_records import typed_records


class Puzzle(NamedTuple):
    """A table as lines of comma-separated cells, the headers first."""

    title: str
    notes: str
    lines: tuple[str, ...]
    people: int | None = None  # in its town, if not as many as were simulated


PUZZLES = {
    "twins": Puzzle(
        "Twins",
        "Nora and Nina share a surname, a birthday and a home, and row 5 could be either. "
        "Finish its given name, or take the relatives out of the town.",
        (
            "given_name,surname,birth_date,street",
            "Nora,Ashby,1994-03-08,12 Mill Lane",
            "Nora,Ashby,1994-03-08,12 Mill Ln",
            "Nina,Ashby,1994-03-08,12 Mill Lane",
            "Nina,Ashby,1994-03-08,12 Mil Lane",
            "N,Ashby,1994-03-08,12 Mill Lane",
            "Peter,Ashby,1961-11-23,12 Mill Lane",
        ),
    ),
    "move": Puzzle(
        "A move",
        "Rows 1 and 2 are at one address and rows 3 and 4 at another. Did Mary move, or are there "
        "two of her? Give row 3 her birth date, or make streets change more often.",
        (
            "given_name,surname,birth_date,street",
            "Mary,Walker,1980-06-14,4 Orchard Road",
            "Mary,Walker,1980-06-14,4 Orchard Rd",
            "Mary,Walker,,87 Harbour Street",
            "Mary,Walker,,87 Harbour St",
            "Owen,Price,1975-01-30,4 Orchard Road",
        ),
        people=5_000,
    ),
    "father": Puzzle(
        "A father and son",
        "Two men have one name and one home, and only a birth date tells them apart. Row 5 has "
        "none. Give it one.",
        (
            "given_name,surname,birth_date,street,phone",
            "Robert,Hale,1958-02-11,30 Elm Street,352-555-0141",
            "Bob,Hale,1958-02-11,30 Elm St,352-555-0141",
            "Robert,Hale,1987-09-25,30 Elm Street,636-555-0178",
            "Rob,Hale,1987-09-25,,636-555-0178",
            "Robert,Hale,,30 Elm Street,",
            "Susan,Hale,1960-07-02,30 Elm Street,352-555-0141",
        ),
    ),
    "typo": Puzzle(
        "A typo in a rare name",
        "Rows 1 and 2 differ by one letter, and so do rows 3 and 4. A near miss of a rare name is "
        "no coincidence; one of a common name may be. Mend the typos and compare.",
        (
            "given_name,surname,town",
            "James,Thackwray,Hendale",
            "James,Thackwrey,Hendale",
            "John,Smith,Hendale",
            "John,Smyth,Hendale",
            "Alice,Moreau,Gearford",
        ),
        people=300_000,
    ),
    "shippers": Puzzle(
        "Two shippers of one name",
        "Rows 1 and 3 are two firms, with two tax ids, and the cells of row 5 fit both. Only its "
        "partner says which it is. Switch the partners off, or turn row 6 into Casa Verde Coffee.",
        (
            "company,town,tax_id,group_id",
            "Meridian Trading,Busan,60481227,A",
            "Holt Timber,Leith,,A",
            "Meridian Trading,Santos,19375508,B",
            "Casa Verde Coffee,Genoa,,B",
            "Meridian Trading,,,C",
            "Holt Timber,,,C",
        ),
    ),
    "products": Puzzle(
        "A product line",
        "One flask comes in two sizes. Rows 1 and 3 have the very same name and are two products, "
        "while 1 and 2 are one. Row 5 could be either, or a third: give it a size or a colour.",
        (
            "product,size,colour",
            "Norda Steel Trail Flask,500 ml,blue",
            "Steel Trail Flask by Norda,0.5 l,Blue",
            "Norda Steel Trail Flask,750 ml,green",
            "Norda Steel Trail Flsk,750 ml,green",
            "Norda Steel Trail Flask,,",
        ),
    ),
}


def puzzle(name: str) -> Scenario:
    """One of `PUZZLES`, as a scenario."""
    title, notes, lines, people = PUZZLES[name]
    headers, *rows = (line.split(",") for line in lines)
    return typed_records(pd.DataFrame(rows, columns=headers), title, notes, people)
