import numpy as np
import pandas as pd
import pytest

import erviz
from erviz.columns.field import Field, read_distinct
from erviz.columns.kinds import KINDS
from erviz.columns.kinds.codes import Codes
from erviz.columns.reading import read_columns
from erviz.columns.recognition import recognise


def read(kind, *cells):
    return read_distinct(np.array(cells, object), KINDS[kind].read).tolist()


def relation(kind, a, b):
    others = ["quiet harbour inn", "north gate works"] * (kind.name in ("text", "organisation"))
    field = Field.of("x", ["x"], kind, read_distinct(np.array([a, b, *others], object), kind.read))
    [level] = field.levels(field.codes[:1], field.codes[1:2])
    return [*(level.words for level in kind.levels), "different"][level]


@pytest.mark.parametrize(
    ("kind", "cells"),
    [
        ("date", ["1984-03-17", "17.03.1984", "3/17/84", "17 März 1984", "March 17, 1984"]),
        ("date", ["1984", "1984.0", "1,984", "1.984", "1 984", "1.984E+03"]),
        ("date", ["1984-03-17", "19840317", "17031984", "30758", "1984-03-17 00:00:00"]),
        ("phone", ["(415) 555-0134", "+1 415 555 0134", "1-415-555-0134 ext. 12", "4155550134.0"]),
        ("phone", ["020 7946 0018", "+44 (0)20 7946 0018", "0044 20 7946 0018"]),
        ("email", ["Ann.Lee@Example.org", "Ann Lee <ann.lee+shop@example.org>"]),
        ("postcode", ["02838", "2838", "2838.0", "02838-1234"]),
        ("address", ["12 North Mill Road", "12 N. MILL RD"]),
        ("address", ["Mühlenstraße 4", "Muhlenstr. 4"]),
        ("organisation", ["Tarn & Moss Ltd.", "The Tarn and Moss Limited"]),
        ("identifier", ["00123-456", "123 456"]),
        ("number", ["$1,200.50", "1200.5", "1200.50 USD"]),
        ("list", ["Ann Lee; Bo Wu", "Wu, Bo | Lee, Ann | none"]),
    ],
)
def test_one_value_is_read_alike_however_it_is_written(kind, cells):
    assert len(set(read(kind, *cells))) == 1 and read(kind, *cells)[0]


@pytest.mark.parametrize(
    ("kind", "cell"),
    [
        ("date", "1900-01-01"),
        ("date", "0000-00-00"),
        ("phone", "000-0000"),
        ("phone", "(555) 999-9999"),
        ("email", "noemail@example.org"),
        ("postcode", "00000"),
        ("latitude", "0.0 0.0"),
        ("text", "N/A"),
    ],
)
def test_a_placeholder_is_a_blank(kind, cell):
    assert read(kind, cell) == [""]


def test_the_order_of_day_and_month_is_learnt_from_the_column():
    assert read("date", "03/04/1980", "25/12/1975")[0] == "19800403"
    assert read("date", "03/04/1980", "12/25/1975")[0] == "19800304"


@pytest.mark.parametrize(
    ("kind", "a", "b", "expected"),
    [
        ("date", "1980-03-04", "1980-04-03", "the same with day and month exchanged"),
        ("date", "1980-03-04", "1980", "the same as far as both go"),
        ("date", "1980-03-04", "1951-11-22", "different"),
        ("given", "William", "Bill", "a name and its short form"),
        ("given", "Ronald", "Donald", "two names that look alike"),
        ("given", "Maria", "Mario", "two names that look alike"),
        ("family", "Tarn", "Tarm", "a slip apart"),
        ("phone", "312 555 0134", "555-0134", "the same but for an area code"),
        ("text", "Winter songs, disc 1", "Winter songs, disc 2", "alike, with other numbers"),
        ("organisation", "Red Kettle Bakery", "RKB", "one a part of the other"),
        ("latitude", "52.1000 4.3000", "52.1005 4.3005", "within 200 m"),
    ],
)
def test_two_cells_get_the_relation_that_a_reader_would_give(kind, a, b, expected):
    assert relation(KINDS[kind], a, b) == expected


def test_two_colours_of_one_model_do_not_share_a_code():
    assert relation(Codes(), "Kettle KT-450B", "Blue kettle KT450B, 1500w") == "the same"
    ends = relation(Codes(), "KT-4500 kettle KT4500BL", "KT-4500 kettle KT4500RD")
    assert ends == "the same but for the ending"


def test_text_that_was_decoded_wrongly_resembles_nothing_else():
    a, b = ("Ã Ã¢ Ã£Ã Ã¤ Ã Ã¥ " + end for end in ("Ã Ã¦", "Ã Ã§ Ã"))
    assert relation(KINDS["text"], a.lower(), b.lower()) == "different"


@pytest.mark.parametrize(
    "headers",
    [
        "given_name surname birth_date street town postcode phone email",
        "Vorname Nachname Geburtsdatum Straße Ort PLZ Telefon E-Mail",
        "prénom nom_de_famille naissance adresse ville cp téléphone courriel",
        "FirstName LastName DOB AddressLine1 City ZipCode PhoneNumber EmailAddress",
    ],
)
def test_kinds_are_recognised_in_several_languages(headers):
    people = erviz.simulate_records(150, seed=1).drop(columns=["record_id", "updated", "entity"])
    kinds = [c.kind for c in recognise(people.set_axis(headers.split(), axis=1), {}, ())]
    assert " ".join(kinds) == "given family date address category postcode phone email"


def test_kinds_are_recognised_from_the_cells_under_headers_that_say_nothing():
    people = erviz.simulate_records(150, seed=1)[["birth_date", "street", "phone", "email"]]
    kinds = [c.kind for c in recognise(people.set_axis(list("abcd"), axis=1), {}, ())]
    assert kinds == ["date", "address", "phone", "email"]


@pytest.mark.parametrize("year_format", ["{}", "{}.0", "{:,}", "{:.3E}"])
def test_a_date_in_three_columns_is_one_field(year_format):
    random = np.random.default_rng(0)
    ranges = {"d": (1, 29), "m": (1, 13), "y": (1930, 2000)}
    parts = {header: random.integers(*span, 60) for header, span in ranges.items()}
    frame = pd.DataFrame({"name": erviz.simulate_records(60, seed=1)["surname"], **parts})
    written = frame.assign(y=frame["y"].map(year_format.format))
    date = read_columns(erviz.read_scenario(written).mentions).fields[-1]
    assert date.headers[0] == "y" and date.cells[0] == "{y}{m:02}{d:02}".format(**frame.iloc[0])


def test_a_value_that_far_too_many_names_share_is_a_blank():
    people = erviz.simulate_records(200, seed=1)
    people.loc[::5, "phone"] = "312 555 0100"
    fields = read_columns(erviz.read_scenario(people, notify=print).mentions).fields
    [phone] = (field for field in fields if field.name == "phone")
    assert (phone.codes[::5] < 0).all() and (phone.codes >= 0).mean() > 0.5


def test_an_unknown_kind_is_refused_with_the_choices():
    scenario = erviz.read_scenario(pd.DataFrame({"name": ["Ann"]}), column={"name": "colour"})
    with pytest.raises(erviz.InputError, match=r"'colour'.*address, barcode"):
        erviz.resolve(scenario)
