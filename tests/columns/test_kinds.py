import datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import JaroWinkler

import erviz
from erviz.columns.field import Field, read_distinct
from erviz.columns.kinds import KINDS
from erviz.columns.kinds.codes import Codes
from erviz.columns.kinds.date import Day
from erviz.columns.kinds.kind import Spelt, folded
from erviz.columns.placeholders import saying_something, says_nothing
from erviz.columns.reading import read_columns
from erviz.columns.recognition import recognise
from erviz.text.normalise import romanise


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
        ("date", ["1980-03-04", "1980年3月4日", "04.03.1980 г.", "1980-03-04Z", "4. 3. 1980"]),
        (
            "date",
            ["1980-03-04", "04MAR1980:00:00:00", "Tue Mar 04 00:00:00 UTC 1980", "04.03.1980."],
        ),
        ("date", ["1980-03-04", "04-MAR-80 10.30.00 AM", "1980-03-04T10:00:00+01:00"]),
        ("date", ["1952-10-03", "昭和27年10月3日", "昭和廿七年十月三日"]),
        ("date", ["1970-01-01", "01.01.70"]),
        ("date", ["1995", "'95", "95"]),
        ("phone", ["+86 131 2345 6789", "131 2345 6789"]),
        ("phone", ["+7 912 345-67-89", "8 (912) 345-67-89"]),
        ("phone", ["+36 20 123 4567", "06 20 123 4567"]),
        ("phone", ["+54 9 11 2345-6789", "011 15-2345-6789"]),
        ("phone", ["03-1234-5678", "０３-１２３４-５６７８", "03-1234-5678 (ext 12)"]),
        ("website", ["tarn.example", "https://www.TARN.example/contact?x=1"]),
        ("website", ["facebook.com/tarn", "https://m.facebook.com/Tarn/"]),
        ("barcode", ["0-306-40615-2", "978-0-306-40615-7", "306406152"]),
        ("barcode", ["036000291452", "0036000291452", "36000291452"]),
        ("doi", ["10.5555/AB.12", "https://doi.org/10.5555/ab.12", "doi:10.5555/ab.12."]),
        ("registration", ["GB 123 4567 89", "123456789"]),
        ("quantity", ["1 kg", "1000g", "1.000 g", "1,0 KG"]),
        ("quantity", ["4:52", "4m 52sec", "292", "292000", "4.867"]),
        ("pages", ["787-795", "pp. 787–95"]),
        ("text", ["Cable 3 ft, 4-pack", "CABLE 36in pack of 4", 'Cable 36" 4er-Pack']),
        ("text", ["Oil 0,5 L size M", "Oil 500ml medium"]),
        ("number", ["-1200.5", "(1,200.50)", "1200.50-", "-£1,200.50", "1200.50 DR"]),
        ("list", ["Lee, A. B. and Wu, C.", "Lee AB, Wu C"]),
        ("organisation", ["Tarn Inc. Common Stock", "Tarn Common Stock"]),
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
        ("website", "https://www.facebook.com/"),
    ],
)
def test_a_placeholder_is_a_blank(kind, cell):
    assert read(kind, cell) == [""]


def test_the_order_of_day_and_month_is_learnt_from_the_column():
    assert read("date", "03/04/1980", "25/12/1975")[0] == "19800403"
    assert read("date", "03/04/1980", "12/25/1975")[0] == "19800304"
    assert read("date", "04/03/1980, 10:00", "25/12/1975, 10:00")[0] == "19800304"


def test_a_letter_is_a_size_only_in_a_column_that_speaks_of_sizes():
    assert read("text", "Trek 300 M", "Trek 300 Medium", "Trek Large")[0] == "trek 300 medium"
    assert read("text", "M Hill", "Large bill")[0] == "m hill"


def test_a_short_number_among_day_counts_is_one_too():
    assert read("date", "7305", "30758") == ["19191231", "19840317"]


def test_a_two_digit_year_of_birth_is_never_in_the_future():
    next_year = datetime.date.today().year + 1
    assert read("date", f"17/03/{next_year % 100:02}") == [f"{next_year - 100}0317"]


def test_the_same_day_of_another_month_is_another_payment():
    assert relation(Day(), "2025-01-28", "2025-02-28") == "different"
    assert relation(Day(), "2025-01-30", "2025-02-02") == "within four days"


@pytest.mark.parametrize(
    ("header", "cells", "kind"),
    [
        ("birth_weight_g", ["3975", "2140", "1980", "4180"], "number"),
        ("author", ["Noris, M. and Remuzzi, G.", "Holers, V. M.", "Lee, A. and Wu, C."], "list"),
        ("Bank", ["GB82 WEST 1234 5698 7654 32", "DE89370400440532013000"], "iban"),
        ("code", ["9780306406157", "4006381333931", "036000291452"], "barcode"),
        ("VAT", ["112.40", "83.10", "240.00"], "number"),
        ("length", ["4:52", "292", "3m 4sec"], "quantity"),
        ("Address city", ["Leeds", "Hull"], "category"),
    ],
)
def test_the_cells_decide_a_kind_and_the_header_only_hints(header, cells, kind):
    assert recognise(pd.DataFrame({header: cells}), {}, ())[0].kind == kind


@pytest.mark.parametrize(
    ("kind", "a", "b", "expected"),
    [
        ("date", "1980-03-04", "1980-04-03", "the same with day and month exchanged"),
        ("date", "1980-03-04", "1980", "the same as far as both go"),
        ("date", "1980-03-04", "1951-11-22", "different"),
        ("given", "William", "Bill", "a name and its short form"),
        ("given", "Ronald", "Donald", "different"),
        ("email", "ann.lee7@example.org", "ann.le7@example.org", "a slip apart"),
        ("email", "jon.lee@example.org", "j0n.lee@example.org", "a slip apart"),
        ("email", "ann.lee7@example.org", "an.le7@example.org", "a few slips apart"),
        ("email", "ann.lee7@example.org", "ann.lee2@example.org", "different"),
        ("email", "ann.lee7@example.org", "ann.lee@example.org", "different"),
        ("email", "ann51l@example.org", "ann20k@example.org", "different"),
        ("given", "Maria", "Mario", "two names that look alike"),
        ("family", "Tarn", "Tarm", "a slip apart"),
        ("phone", "312 555 0134", "555-0134", "the same but for an area code"),
        (
            "text",
            "Winter songs, disc 1",
            "Winter songs, disc 2",
            "the same but for a number, size or colour",
        ),
        ("organisation", "Red Kettle Bakery", "RKB", "the same words"),
        ("identifier", "2789420", "2789421", "different"),
        ("identifier", "2789420", "2739420", "a character apart"),
        ("barcode", "9780306406157", "9780306416156", "different"),
        ("barcode", "9780306406157", "9780306416157", "a character apart"),
        ("registration", "DE136695976", "DE136695876", "a character apart"),
        ("quantity", "16 GB", "32 GB", "different"),
        ("category", "Net 30", "Net 60", "different"),
        ("website", "facebook.com/tarn1", "facebook.com/tarn2", "different"),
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


def test_no_pair_that_is_alike_is_passed_over_for_its_letters():
    random = np.random.default_rng(0)
    names = ["".join(random.choice(list("aenrstø李"), random.integers(1, 9))) for _ in range(150)]
    spelt = Spelt(np.array(names, object), *np.triu_indices(150, 1))
    alike = spelt.scores(JaroWinkler.similarity) >= 0.8
    assert alike.sum() > 50
    assert np.array_equal(spelt.alike(0.8), alike)


PIECES = ["n", "A", "/", "_", " ", "\n", "\x1f", "é", "—", "1", "unknown", "xx", "#ref", "." * 9]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=5).map("".join), min_size=30))
def test_the_quick_ways_with_many_cells_agree_with_the_plain_ones(cells):
    assert saying_something(pa.array(cells)).tolist() == [not says_nothing(x) for x in cells]
    assert [*map(folded, cells)] == [*map(romanise, cells)]
