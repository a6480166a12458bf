"""How written names are read into slots."""

import pytest

from erviz.text.names.blocking import alike_pairs
from erviz.text.names.parts import read_parts

PEOPLE = ["Ann Oake", "Bo Tarn", "Cy Fell", "Di Marsh", "Ed Birch", "Flo Reed"]


def parts_of(name, *others):
    return read_parts([name, *others, *PEOPLE])[0][0]


@pytest.mark.parametrize(
    ("name", "slots"),
    [
        ("Ambrose J. Kettle", ("kettle", "ambrose", "j")),
        ("Kettle, Ambrose J.", ("kettle", "ambrose", "j")),
        ("Kettle A. J.", ("kettle", "a", "j")),
        ("Kettle AJ", ("kettle", "a", "j")),
        ("KETTLE Ambrose", ("kettle", "ambrose", "")),
        ('Prof. Ambrose "Amby" Kettle, PhD', ("kettle", "ambrose", "")),
        ("12. Ambrose Kettle", ("kettle", "ambrose", "")),
        ("Oliver W. Press", ("press", "oliver", "w")),
        ("Pan Xiaoming", ("xiaoming", "pan", "")),
        ("Ing Chen", ("chen", "ing", "")),
        ("Helen Kettle DO", ("kettle", "helen", "")),
        ("Doo Park", ("park", "doo", "")),
    ],
)
def test_a_persons_name_is_read_in_any_order(name, slots):
    assert parts_of(name)[:3] == slots


@pytest.mark.parametrize("name", ["Michael J. Tamlow", "Michael John Oake"])
def test_a_given_name_is_not_taken_for_someone_elses_surname(name):
    assert parts_of(name, "J. Michael", "John Michael").given == "michael"


def test_a_name_is_turned_round_when_the_file_has_it_the_other_way():
    assert parts_of("Kettle Ambrose", "A. Kettle", "Ambrose Kettle").surname == "kettle"


@pytest.mark.parametrize("name", ["Tarnwick, Inc.", "TARNWICK GMBH", "OOO Tarnwick"])
def test_a_legal_form_marks_an_organisation_and_is_set_aside(name):
    assert parts_of(name).organisation == "tarnwick"


def test_one_firm_does_not_change_how_the_people_beside_it_are_read():
    people = ["Teodric Null", "Zelvora Hapwick"]
    assert read_parts([*people, "Acme Ltd"])[0][:2] == read_parts(people)[0]


def test_names_with_no_mark_are_firms_in_a_column_of_firms():
    firms = [f"{word} Tooling Ltd" for word in ("Oxmarrow", "Brindlewick", "Hapwick", "Zelvora")]
    falcon, person = read_parts(["Quillhaven Falcon", "Mr Ivo Tamlow", *firms * 2, "Acme Inc"])[0][
        :2
    ]
    assert (falcon.organisation, person.surname) == ("quillhaven falcon", "tamlow")


def test_an_initial_meets_every_bearer_of_a_crowded_surname():
    names = ["J. Smith", *(f"J{a}{b} Smith" for a in "aeiouy" for b in "bcdfghjklmnpqrstvz")]
    spellings = sorted(read_parts(names)[0])
    pairs = alike_pairs(spellings, set())
    assert (pairs[:, 0] == 0).sum() == len(names) - 1
