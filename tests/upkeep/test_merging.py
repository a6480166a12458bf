from itertools import pairwise

import pandas as pd
import pytest

import erviz
from benchmarks.merged_records import wrong_cells
from erviz.data.pick import Pick
from erviz.examples.people import simulate_people

OTHERS = erviz.simulate_records(60, seed=2).drop(columns="entity")
ROW = {
    "given_name": "Margaret",
    "surname": "Holloway",
    "birth_date": "1961-04-17",
    "street": "12 Mill Road",
    "town": "Eastwick",
    "postcode": "40211",
    "phone": "502-411-9876",
    "email": "margaret.holloway@example.org",
    "updated": "2020-01-01",
}


def resolved(**cells):
    """One person's rows, which differ in these cells, among other people's."""
    own = pd.DataFrame(ROW | cells)
    own["record_id"] = [f"X{k + 1}" for k in range(len(own))]
    scenario = erviz.read_scenario(pd.concat([OTHERS, own]), notify=lambda _: None)
    return erviz.resolve(scenario, same=pairwise(own["record_id"]))


def merged(posterior, latest=None):
    table = posterior.merged(latest)
    return table[table["record_id"].str.startswith("X")].squeeze()


@pytest.mark.parametrize(
    ("header", "cells", "best"),
    [
        ("given_name", ["M.", "M.", "Margaret"], "Margaret"),
        ("given_name", ["Maggie", "Margaret"], "Margaret"),
        ("given_name", ["Margaert", "Margaret", "Margarett"], "Margaret"),
        ("surname", ["Hollpway", "Holloway"], "Holloway"),
        ("surname", ["HOLLOWAY", "HOLLOWAY", "Holloway"], "Holloway"),
        ("surname", ["Muller", "Müller"], "Müller"),
        ("birth_date", ["1900-01-01", "1900-01-01", "1961-04-17"], "1961-04-17"),
        ("birth_date", ["1961", "1961", "04/17/1961", "1961-04-17"], "1961-04-17"),
        ("birth_date", ["1900-01-01", ""], ""),
        ("birth_date", ["77/88/99/5", ""], "77/88/99/5"),
        ("birth_date", ["77/88/99/5", "1961-04-17"], "1961-04-17"),
        ("phone", ["000-000-0000", ""], ""),
        ("phone", ["n/a", "000-000-0000", "(502) 411-9876"], "(502) 411-9876"),
        ("street", ["12 Mill Rd", "12 Mill Road"], "12 Mill Road"),
    ],
)
def test_the_original_is_chosen_and_its_copies_are_no_conflict(header, cells, best):
    found = merged(resolved(**{header: cells}))
    assert (found[header], found["rows"], found["conflicts"]) == (best, len(cells), "")


def test_canonical_is_the_merged_name_also_after_a_pick():
    posterior = resolved(
        given_name=["Margaert", "Margaret", "M."], surname=["Holloway", "H", "Hollpway"]
    )
    picked = erviz.resolve(posterior.scenario.replace(picks=[Pick("X3", "given_name")]))
    for result, name in ((posterior, "Margaret Holloway"), (picked, "M. Holloway")):
        table, records = result.table(), result.merged().set_index("cluster")
        names = (records["given_name"] + " " + records["surname"]).str.strip()
        assert table["canonical"].tolist() == names[table["cluster"]].tolist()
        assert table["canonical"].iloc[-1] == name


def test_swapped_names_are_passed_over():
    found = merged(resolved(given_name=["Holloway", "Margaret"], surname=["Margaret", "Holloway"]))
    assert found[["given_name", "surname", "conflicts"]].tolist() == ["Margaret", "Holloway", ""]


def test_a_move_is_a_conflict_that_goes_to_the_most_rows_or_the_latest():
    posterior = resolved(
        street=["12 Mill Road", "12 Mill Road", "7 Harbor Lane", ""],
        town=["Eastwick", "Eastwick", "Norbury", ""],
        surname=["Holloway", "Holloway", "Hollpway", "Holloway"],
        updated=["2019-05-01", "2020-01-01", "3 Feb 2021", "2022-06-01"],
    )
    shown = ["street", "town", "surname", "conflicts"]
    assert merged(posterior)[shown].tolist() == [
        "12 Mill Road",
        "Eastwick",
        "Holloway",
        "street; town",
    ]
    latest = merged(posterior, "updated")
    assert latest[shown].tolist() == ["7 Harbor Lane", "Norbury", "Holloway", "street; town"]
    sources = posterior.merged_sources("updated").loc[latest["cluster"]]
    assert sources[["street", "updated"]].tolist() == ["X3", "X4"]


def test_an_even_disagreement_takes_the_whole_address_from_one_row():
    found = merged(resolved(street=["1 Ash Way", "9 Yew Road"], town=["Zeal", "Abney"]))
    assert (found["street"], found["town"]) in {("1 Ash Way", "Zeal"), ("9 Yew Road", "Abney")}


def test_names_alone_are_merged_and_no_column_of_the_users_is_overwritten():
    rows = pd.DataFrame({"name": ["Marsh, O.", "Ottoline Marsh"], "rows": ["3", "4"]})
    scenario = erviz.read_scenario(rows, names_only=True)
    [found] = erviz.resolve(scenario, same=[rows["name"]]).merged().to_dict("records")
    assert (found["name"], found["erviz_rows"]) == ("Ottoline Marsh", 2)
    assert found["erviz_conflicts"] == "rows"


def test_transactions_are_not_merged():
    with pytest.raises(erviz.InputError, match="one record a row"):
        erviz.resolve(erviz.example()).merged()


def test_a_fifth_fewer_cells_are_wrong_than_by_a_vote():
    wrong = wrong_cells(*simulate_people(1000, seed=7, duplicates=0.5)).sum()
    assert wrong["erviz --latest"] < wrong["erviz"] < 0.8 * wrong["better vote"]
