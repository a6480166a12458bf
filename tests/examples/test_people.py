import pandas as pd
import pytest

import erviz
from erviz.examples.people import simulate_people
from erviz.examples.records import customers, two_lists


@pytest.fixture(scope="module")
def people():
    return simulate_people(20_000, seed=1)


@pytest.mark.parametrize("n", [1, 2, 3, 50])
def test_there_are_as_many_rows_as_asked_and_the_seed_decides_them(n):
    table = erviz.simulate_records(n, seed=3, errors=5)
    assert table["record_id"].nunique() == len(table) == n
    assert table.notna().all(axis=None)
    assert table.equals(erviz.simulate_records(n, seed=3, errors=5))
    assert not table.equals(erviz.simulate_records(n, seed=4, errors=5))


def test_with_no_errors_a_persons_latest_row_is_the_truth():
    records, truth = simulate_people(500, errors=0, duplicates=0.5)
    latest = records.sort_values("updated").groupby("entity").last()
    assert len(truth) == 250
    pd.testing.assert_frame_equal(latest[truth.columns], truth)


def test_people_move_and_take_new_surnames():
    records = erviz.simulate_records(3000, errors=0, duplicates=0.6)
    changed = (records.groupby("entity").nunique() > 1).mean()
    assert 0.03 < changed["street"] < 0.12
    assert 0.005 < changed["surname"] < 0.04
    assert changed["birth_date"] == changed["given_name"] == 0


def test_households_hold_partners_twins_and_juniors(people):
    def sharing(*headers):
        return people.truth.duplicated(["street", "postcode", *headers], keep=False).mean()

    assert 0.3 < sharing("surname") < sharing() < 0.7
    assert 0.1 < sharing("phone") < 0.3
    assert 0.003 < sharing("birth_date") < 0.03
    assert 0.002 < sharing("given_name") < 0.02


def test_a_postcode_lies_in_one_town(people):
    assert people.truth.groupby("postcode")["town"].nunique().max() == 1


def test_surnames_have_a_head_and_a_tail_that_grows(people):
    shares = people.truth["surname"].value_counts(normalize=True)
    assert 0.003 < shares.iloc[0] < 0.02
    assert len(shares) > 5 * simulate_people(2_000).truth["surname"].nunique()


def test_rows_have_blanks_placeholders_nicknames_and_mixed_formats(people):
    rows = people.records
    true = people.truth.loc[rows["entity"]].reset_index()
    assert {"", "1900-01-01"} < set(rows["birth_date"])
    assert 0.05 < rows["birth_date"].str.contains("/").mean() < 0.15
    assert {"Bill", "W.", "WILLIAM"} < set(rows["given_name"][true["given_name"] == "William"])
    assert 0.02 < ((rows["postcode"] != true["postcode"]) & (rows["postcode"] != "")).mean() < 0.1


@pytest.mark.parametrize(
    "wrong", [{"n": 0}, {"n": 2.5}, {"n": 10**9}, {"seed": -1}, {"errors": 9}, {"duplicates": 1}]
)
def test_arguments_out_of_range_are_refused(wrong):
    with pytest.raises(erviz.InputError):
        erviz.simulate_records(**{"n": 10} | wrong)


def test_the_built_in_tables_are_as_described():
    assert (len(customers()), customers()["entity"].nunique()) == (300, 180)
    members, donors = two_lists()
    assert set(members) & set(donors) == {"record_id", "entity"}
    assert members["entity"].is_unique and donors["entity"].is_unique
    assert 0.4 < donors["entity"].isin(members["entity"]).mean() < 0.65
