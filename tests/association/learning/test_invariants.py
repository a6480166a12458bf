"""What must hold on any table, tried on invented people, products and citations."""

import numpy as np
import pandas as pd
import pytest

import erviz
from tests.association import things
from tests.association.tables import among_others, f1, resolved

MAKERS = {
    "people": lambda: erviz.simulate_records(1200, seed=7).drop(columns="record_id"),
    "products": lambda: things.products(170),
    "citations": lambda: things.citations(650),
}


@pytest.fixture(scope="module", params=MAKERS)
def rows(request):
    return MAKERS[request.param]()


@pytest.fixture(scope="module")
def result(rows):
    return resolved(rows).table()


def changed_mates(before, after):
    """The share of the rows whose mates are not the same in two groupings."""
    frame = pd.DataFrame({"a": np.asarray(before), "b": np.asarray(after)})
    both, a, b = (frame.groupby(keys)["a"].transform("size") for keys in (["a", "b"], "a", "b"))
    return np.mean((both != a) | (both != b))


def test_kin_stay_apart_and_what_is_called_sure_is_right(result):
    both, said, true = (
        result.groupby(keys)["entity"].transform("size")
        for keys in (["cluster", "entity"], "cluster", "entity")
    )
    right, sure = ((both - 1) / (said - 1)).where(said > 1, true == 1), result["confidence"] >= 0.99
    assert f1(result) > 0.95
    assert right[sure].mean() > 0.98 and sure.mean() > 0.5


@pytest.mark.parametrize("times", [2, 20])
def test_writing_every_row_again_changes_next_to_nothing(rows, result, times):
    again = resolved(pd.concat([rows] * times, ignore_index=True)).table()["cluster"]
    assert changed_mates(result["cluster"], again[: len(rows)]) <= 0.01
    assert np.mean(again[: len(rows)].to_numpy() == again[-len(rows) :].to_numpy()) > 0.99


def test_six_idle_columns_cost_next_to_nothing(rows, result):
    random, n = np.random.default_rng(0), len(rows)
    idle = rows.assign(
        team=random.choice(["north", "south", "east"], n),
        flag=random.choice(["yes", "no"], n),
        score=random.integers(100, size=n).astype(str),
        balance=random.normal(500, 90, n).round(2).astype(str),
        seen=(np.datetime64("2023-01-01") + random.integers(700, size=n)).astype(str),
        ticket=[f"T{k}" for k in random.integers(10**4, 3 * 10**4, n)],
    )
    assert f1(resolved(idle).table()) >= f1(result) - 0.01


def test_a_quarter_of_the_entities_is_resolved_about_as_well_as_all(rows, result):
    picked = rows["entity"].drop_duplicates().sample(frac=0.25, random_state=0)
    assert f1(resolved(rows[rows["entity"].isin(picked)]).table()) > f1(result) - 0.03


def test_a_table_with_no_duplicates_stays_so(rows):
    clusters = resolved(rows.drop_duplicates("entity")).table()["cluster"]
    assert clusters.duplicated(keep=False).mean() <= 0.02


def test_the_nearer_a_cell_the_likelier_the_pair(rows):
    """For each column of some pairs: the same, against a slip, a blank and a stranger's cell."""
    posterior = resolved(rows[:400])
    learnt, cells = posterior.scenario.learnt, rows[:400].drop(columns="entity")
    full = cells[(cells != "").all(axis=1) & ~rows[:400]["entity"].duplicated(keep=False)]
    headers, trials = [*cells], []
    for k, header in enumerate(headers):
        row, other = full.iloc[k].copy(), headers[k - 1]
        row[other] = ""  # or the two would be one row written twice
        slip = row[header][:-2] + row[header][-1]
        trials.append([(k, row.mask(row.index == header, x)) for x in (row[header], slip, "")])
    chances = []
    for variant in zip(*trials, strict=True):
        table = pd.concat([cells, pd.DataFrame([row for _, row in variant])], ignore_index=True)
        scenario = erviz.read_scenario(table.rename_axis("record_id").reset_index(), notify=str)
        found = erviz.resolve(scenario.replace(learnt=learnt))
        pairs = [(str(full.index[k]), str(len(cells) + k)) for k, _ in variant]
        chances.append([found.explain(*pair).log_odds for pair in pairs])
    same, *others = np.array(chances)
    assert (same >= np.max(others, axis=0) - 0.05).all()


def test_removing_one_row_of_a_long_table_changes_next_to_nothing():
    people = erviz.simulate_records(15_000, seed=8)[["given_name", "surname", "town", "birth_date"]]
    whole, fewer = (resolved(rows).table()["cluster"] for rows in (people, people[:-1]))
    assert changed_mates(whole[:-1], fewer) <= 0.001


def test_two_namesakes_are_likelier_one_person_in_one_city_and_with_one_spelling():
    def chance(surname, city):
        others = "Ida Quoin,York\nTom Sill,Hull\nAnn Oake,Bath\nBo Wren,York"
        table = f"name,city\nJohn Smith,Leeds\nJohn {surname},{city}\n{others}"
        pairs = resolved(table).pair_table()
        return pairs["probability"].max()

    assert chance("Smith", "Leeds") > chance("Smith", "Derby") >= chance("Smyth", "Derby")
    assert chance("Smith", "Leeds") >= chance("Smyth", "Leeds")


@pytest.mark.parametrize("n", [3, 6, 30])
@pytest.mark.parametrize("nameless", [1, 2])
def test_a_row_that_shares_only_a_country_joins_nobody(n, nameless):
    people = erviz.simulate_records(60, seed=1).drop_duplicates("entity")[:n]
    rows = people[["given_name", "surname", "email"]].assign(country=["Peru", *["Chile"] * (n - 1)])
    rows = pd.concat([rows, pd.DataFrame({"country": ["Peru"] * nameless})], ignore_index=True)
    assert resolved(rows.fillna("")).table()["cluster"].is_unique


@pytest.mark.parametrize(("one", "other"), [("Jayden", "Kayden"), ("Ronald", "Donald")])
def test_another_real_name_is_no_slip(one, other):
    rest = "Pellow,2011-05-06,,404-555-0101,8 Alder Road,30961\n"
    rows = f"a,{one},{rest}b,{other},{rest}c,{one[:3] + one[4:]},{rest}"
    posterior = resolved(among_others(rows))
    assert posterior.pair("a", "b") < 0.5 < posterior.pair("a", "c")


def test_a_row_cannot_join_by_taking_each_cell_from_another_member():
    """Two tax ids stay apart, though a row without one is like both."""
    rows = [("Kiln Works Ltd", "12-3456789"), ("Kiln Works Ltd.", ""), ("Kiln Works", "98-1122334")]
    frame = pd.DataFrame(rows, columns=["company", "tax_id"]).assign(street="2 Works Road")
    assert resolved(frame.assign(record_id=[*"abc"])).pair("a", "c") < 0.5
