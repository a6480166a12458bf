"""What is made of whole tables: which columns belong together, and what a row is about."""

import io

import numpy as np
import pandas as pd
import pytest

import erviz
from erviz.columns.kinds.address_line import divided
from erviz.columns.reading import read_columns
from erviz.columns.two_tables import read_pair
from erviz.data import Assumption
from tests.association.tables import table

PEOPLE = erviz.simulate_records(120, seed=1).drop_duplicates("entity").reset_index(drop=True)
NAMES = (PEOPLE["given_name"] + " " + PEOPLE["surname"]).tolist()[:40]
TRADES = ["Timber", "Foods", "Metals", "Paper"]
FIRMS = [f"{name.split()[-1]} {TRADES[k % 4]} Ltd" for k, name in enumerate(NAMES)]
TOWNS = [["Leeds", "St Albans", "Hull", "Bath"][k // 3 % 4] for k in range(40)]


def scenario_of(source, **options):
    return erviz.read_scenario(source, notify=[].append, **options)


def fields_of(source, **options):
    scenario = source if isinstance(source, erviz.Scenario) else scenario_of(source, **options)
    return {field.name: field for field in read_columns(scenario.mentions).fields}


def relation(field, a, b):
    [level] = field.levels(field.codes[[a]], field.codes[[b]])
    return [*(level.words for level in field.kind.levels), "different"][level]


def linked(left, right):
    scenario = read_pair(pd.DataFrame(left), pd.DataFrame(right), notify=[].append)
    return scenario.mentions.columns.link.pairs, fields_of(scenario)


@pytest.mark.parametrize(
    ("parts", "cells"),
    [
        (
            ("high st", "14", "2a"),
            "Flat 2A, 14 High Street|14 HIGH ST APT. 2a|14, High St, #2A|Flat 2a 14 High St"
            "|2A, 14 High Street|Flat 2A, Rose Court 14 High Street, Leeds LS1 4AB",
        ),
        (
            ("muhlen st", "4b", "3"),
            "Mühlenstraße 4b, Whg. 3|Muehlenstr.4 B Wohnung Nr. 3|Mühlen-Strasse 4b, WE 3"
            "|10115 Berlin, Mühlenstr. 4b, Whg 3",
        ),
        (("am markt", "7", "floor2 l"), "Am Markt 7, 2. OG links|Am Markt 7, 2.OG li."),
        (("mill ln", "3", "floor1"), "First Floor Flat, 3 Mill Lane|3 Mill Ln, 1st Floor"),
        (("n 71 st", "905", ""), "905 North 71st Street|905 N. 71ST ST, Reno NV 89501"),
        (("po box", "3317", ""), "P.O. Box 3317|Postfach 33 17"),
    ],
)
def test_an_address_has_one_street_number_and_unit_in_any_order(parts, cells):
    assert {divided(cell)[:3] for cell in cells.split("|")} == {parts}


def test_flats_neighbours_and_like_streets_are_other_homes():
    homes = pd.DataFrame(
        [
            ("386 Oak Drive Apt 2A", ""),
            ("Flat 2A", "386 Oak Dr"),
            ("386 Oak Dr", "2B"),
            ("388 Oak Court", ""),
        ],
        columns=["Address 1", "Address 2"],
    )
    street, number, unit = fields_of(homes).values()
    assert [relation(field, 0, 1) for field in (street, number, unit)] == ["the same"] * 3
    assert relation(unit, 0, 2) == relation(street, 0, 3) == relation(number, 0, 3) == "different"
    assert unit.cells[3] == "none" and unit.kind.own


def test_a_value_matches_in_any_of_the_like_columns_but_not_in_somebody_elses():
    fields = fields_of(
        table(
            "name,phone,mobile,emergency phone\n"
            "Ann Lee,020 7946 0018,07700 900123,020 7946 0555\n"
            "Ann Lee,+44 7700 900123,,020 7946 0999\n"
            "Ann Lee,07700 900123,020 7946 0018,\n"
            "Bo Wu,020 7946 0555,,"
        )
    )
    found = [relation(fields["phone, mobile"], 0, row) for row in (1, 2, 3)]
    assert found == ["the same in one of them", "the same", "different"]


def test_an_artist_counts_once_whichever_column_holds_it():
    songs = [f"{trade} song {k}" for k in range(10) for trade in TRADES]
    apart = pd.DataFrame({"title": songs, "artist": NAMES})
    inside = apart.assign(title=apart["artist"] + " - " + apart["title"], artist="")
    [title] = fields_of(pd.concat([apart, inside], ignore_index=True)).values()
    assert sorted(title.cells[0].split()) == sorted(title.cells[40].split())


def test_a_genre_that_a_few_titles_mention_stays_a_column_of_its_own():
    genres = np.array(["swing", "blues", "reggae", "polka"])[np.arange(400) % 4]
    is_blank = np.arange(400) < 100
    is_said = np.arange(400) % np.where(is_blank, 7, 20) == 0
    titles = [f"{TRADES[k % 3]} song {k}" + " of swing" * int(is_said[k]) for k in range(400)]
    discs = pd.DataFrame({"title": titles, "genre": np.where(is_blank, "", np.roll(genres, 1))})
    assert list(fields_of(discs)) == ["title", "genre"]


def test_an_identifier_inside_a_text_joins_the_column_of_its_kind():
    books = table(
        "title,isbn,notes\nKilns,9780306406157,\nOn kilns,,bought as ISBN 0-306-40615-2\n"
        "Dykes,9781861972712,\nThe dykes,,see 1861972717 in the attic"
    )
    [barcodes] = (field for field in fields_of(books).values() if field.kind.name == "barcode")
    assert barcodes.codes.tolist() == [0, 0, 1, 1]


def order_lines():
    random = np.random.default_rng(0)
    who = random.integers(12, size=60)
    return pd.DataFrame(
        {
            "Beleg": [f"B-{k:04}" for k in random.integers(40, size=60)],
            "Datum": [f"{day}.03.2025" for day in random.integers(1, 29, size=60)],
            "Besteller": np.array(NAMES)[who],
            "Kontakt": [f"kunde{k * 37}@example.org" for k in who],
            "Artikel": [f"{FIRMS[k].split()[0]} lamp" for k in random.integers(40, size=60)],
            "Summe": [f"{k},50" for k in random.integers(90, size=60)],
        }
    )


def test_order_lines_are_about_the_party_that_repeats_unless_the_user_says_otherwise():
    def used(lines, **options):
        return {h for field in fields_of(lines, **options).values() for h in field.headers}

    assert used(order_lines()) == {"Besteller", "Kontakt"}
    assert used(order_lines(), party={"item": ["artikel", "Summe"]}) == {"Artikel", "Summe"}
    assert {"Datum", "Summe"} <= used(order_lines().drop(columns="Kontakt"))
    with pytest.raises(erviz.InputError, match="no column 'Kunde'"):
        used(order_lines(), party={"customer": "Kunde"})


def test_the_option_party_needs_a_name_and_headers(command, tmp_path):
    order_lines().to_csv(file := tmp_path / "orders.csv", index=False)
    assert "NAME=HEADER,HEADER" in command("resolve", str(file), "--party", "Besteller").err


@pytest.mark.parametrize("header", ["name", "Premises", "x7"])
def test_a_header_does_not_change_what_names_a_shop(header):
    shops = pd.DataFrame({"where": [f"{k} Quay Street" for k in range(1, 41)], header: FIRMS})
    scenario = scenario_of(shops)
    assert scenario.mentions.columns.name == (header,)
    assert fields_of(scenario)[header].kind.name == "organisation"


def test_a_firm_among_people_is_called_by_its_own_name():
    rows = table("first name,last name,company,town\nAnn,Lee,,Ely\n,,Tarn Foods Ltd,Rye")
    assert scenario_of(rows).aliases == ("Ann Lee", "Tarn Foods Ltd")


def test_a_few_suppliers_do_not_name_their_products():
    titles = [f"{firm} kettle 1.5 l" for firm in FIRMS]
    products = pd.DataFrame({"supplier": ["Cook", "Bell"] * 20, "title": titles})
    assert scenario_of(products).mentions.columns.name == ("title",)


@pytest.mark.parametrize(
    "text",
    [
        "email\nann@example.org\nbo@example.org\nANN@example.org",
        "ean,part\n4006381333931,25826780\n9780306406157,60951092\n4006381333931,25826780",
        f"name,price\nBolt kettle 1.7L,12\n{'very long ' * 90},5\nBolt kettle 1.7 l,12",
    ],
    ids=["e-mail addresses", "codes", "a long name"],
)
def test_no_table_is_refused_for_its_names(text):
    clusters = erviz.resolve(scenario_of(io.StringIO(text))).table()["cluster"].tolist()
    assert len(clusters) == 3 and clusters[0] == clusters[2] != clusters[1]


def test_an_address_line_pairs_with_its_parts():
    numbers = [str(k * 7 + 1) for k in range(40)]
    parts = {"Nr": numbers, "Straße": ["Mühlenweg", "Hafenstr."] * 20, "Gemarkung": TOWNS}
    parts["PLZ"] = [str(10115 + k) for k in range(40)]
    whole = [f"{s} {n}, {p} {t}" for n, s, t, p in zip(*parts.values(), strict=True)]
    pairs, fields = linked({"Anschrift": whole}, parts)
    assert pairs == ((("Anschrift",), tuple(parts)),) and len(fields) == 4
    assert all((f.codes[:40] == f.codes[40:]).all() and f.codes.min() >= 0 for f in fields.values())


@pytest.mark.parametrize(
    "statement",
    [
        {
            "out": [f"{k},25" * (k % 2) for k in range(40)],
            "in": [f"{k},25" * (1 - k % 2) for k in range(40)],
        },
        {"amount": [f"{k}.25" for k in range(40)]},
    ],
    ids=["debits and credits", "no signs"],
)
def test_a_signed_amount_pairs_with_other_ways_of_writing_it(statement):
    ledger = {"payee": FIRMS, "amount": [f"{'-' * (k % 2)}{k}.25" for k in range(40)]}
    fields = linked(ledger, {"text": FIRMS, **statement})[1].values()
    [amount] = (field for field in fields if field.kind.name == "number")
    assert (amount.codes[:40] == amount.codes[40:]).all() and len(amount.values) == 40


def test_a_payee_line_pairs_with_what_it_holds_and_unlike_columns_with_nothing():
    accounts = [str(7_000_000 + k * 7919) for k in range(40)]
    ends = [
        [f"ACCT {a}", t, "", ""][k % 4]
        for k, (a, t) in enumerate(zip(accounts, TOWNS, strict=True))
    ]
    suppliers = {"no": range(1, 41), "supplier": FIRMS, "town": TOWNS, "account": accounts}
    suppliers["vat"] = [f"GB{19_800_101 + k * 101}0" for k in range(40)]
    invoices = {"no": range(40, 0, -1), "date": [f"2025-03-{k % 28 + 1:02}" for k in range(40)]}
    invoices["payee"] = [f"{firm} {end}".upper() for firm, end in zip(FIRMS, ends, strict=True)]
    pairs, fields = linked(suppliers, invoices)
    assert pairs == ((("supplier", "town", "account"), ("payee",)),)
    filled = [field.codes[40:] >= 0 for field in fields.values()]
    assert sorted(map(sum, filled)) == [10, 10, 40]
    for field, rows in zip(fields.values(), filled, strict=True):
        assert (field.codes[:40] == field.codes[40:])[rows].all()


def test_a_word_that_all_headers_share_is_no_bookkeeping():
    firms = {
        "firm": ["昭和化工", "植田木材"],
        "goods": ["工業藥品", "製材"],
        "bank": ["三井", "住友"],
    }
    sides = ({prefix + h: cells for h, cells in firms.items()} for prefix in ("source_", "tk_"))
    assert linked(*sides)[0] == tuple(((f"source_{h}",), (f"tk_{h}",)) for h in firms)


@pytest.mark.parametrize(
    ("header", "cells", "names"),
    [
        ("Customer No", ["C-7", "C-9"], ["C-7", "C-9"]),
        ("Kundennummer", ["17", "4"], ["17", "4"]),
        ("Customer No", ["C-7", "C-7"], ["row 1", "row 2"]),
        ("Tax ID", ["987-96-0166", "923-21-7816"], ["row 1", "row 2"]),
    ],
)
def test_a_row_is_called_by_a_unique_id_or_else_by_its_number(header, cells, names):
    scenario = scenario_of(pd.DataFrame({header: cells, "name": "Ann Lee"}))
    assert scenario.mentions.record_ids.tolist() == names
    earlier = Assumption("different", *scenario.mentions.content_ids)
    assert scenario.replace(assumptions=[earlier]).assumptions == (Assumption("different", *names),)
