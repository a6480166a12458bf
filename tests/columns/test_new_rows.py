import pandas as pd
import pytest

import erviz
from erviz.columns.new_rows import NewRowReader
from erviz.columns.reading import read_columns
from erviz.io.tables.reader import read_table

PEOPLE = erviz.simulate_records(150, seed=3).drop(columns="entity")
TABLES = {
    "parts": PEOPLE,
    "wholes": pd.DataFrame(
        {
            "name": PEOPLE["given_name"] + " " + PEOPLE["surname"],
            "address": PEOPLE["street"] + ", " + PEOPLE["town"] + " " + PEOPLE["postcode"],
            "phone": PEOPLE["phone"],
            "mobile": PEOPLE["phone"].array[::-1],
        }
    ),
    "homes": pd.DataFrame(
        {
            "address": PEOPLE["street"] + [("", f" Apt {k % 7}")[k % 2] for k in range(150)],
            "postcode": PEOPLE["postcode"],
        }
    ),
    "goods": pd.DataFrame(
        {
            "title": [f"{('Acme', 'Tarn')[k % 2]} kettle KX{k // 2}0 steel" for k in range(60)],
            "brand": [("Acme", "Tarn", "")[k % 2 if k % 5 else 2] for k in range(60)],
            "price": [str(20 + k // 3) for k in range(60)],
        }
    ),
}


def reader_of(table):
    mentions = erviz.read_scenario(table, notify=str).mentions
    reading = read_columns(mentions)
    return NewRowReader(mentions, reading.columns, reading.fields)


def values(reader, table):
    found = reader.values(reader.cells(read_table(table)))
    return pd.DataFrame({field.name: own for field, own in zip(reader.fields, found, strict=True)})


@pytest.mark.parametrize("name", TABLES)
def test_a_tables_own_rows_are_read_again_as_they_were(name):
    reader = reader_of(TABLES[name])
    found = values(reader, TABLES[name])
    assert len(reader.fields) > 1
    for field in reader.fields:
        assert (found[field.name] == field.cells).mean() > 0.98, field.name


def test_one_date_is_read_in_the_saved_tables_order_of_day_and_month():
    born = pd.to_datetime(PEOPLE["birth_date"], format="%Y-%m-%d", errors="coerce")
    for form, read in (("%d/%m/%Y", "19800403"), ("%m/%d/%Y", "19800304")):
        reader = reader_of(PEOPLE.assign(birth_date=born.dt.strftime(form).fillna("")))
        found = values(reader, pd.DataFrame({"birth_date": ["03/04/1980"]}))
        assert found["birth_date"][0] == read


def test_a_whole_name_and_address_are_divided_as_the_saved_table_has_them():
    reader = reader_of(PEOPLE)
    whole, parts = values(reader, TABLES["wholes"]), values(reader, PEOPLE)
    for name in ("given_name", "surname", "street", "postcode"):
        assert (whole[name] == parts[name]).mean() > 0.8, name
