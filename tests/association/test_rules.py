import io

import numpy as np
import pandas as pd
import pytest

import erviz
from erviz.association.answers.resolving import resolved_again
from erviz.association.learning import fitting
from tests.households import CUSTOMERS, DONORS, MEMBERS, scenario_of


def table_with(text=CUSTOMERS, **columns):
    """The table with more columns, each given by record id."""
    table = pd.read_csv(io.StringIO(text), dtype=str)
    return table.assign(**{h: table["record_id"].map(x).fillna("") for h, x in columns.items()})


def scenario_with(**columns):
    return erviz.read_scenario(table_with(**columns), ignore=[*columns], notify=str)


def test_rules_condition_the_posterior_exactly():
    table = table_with(tax={"c07": "A-1", "c08": "B-2"}, card={"c04": "77", "c06": "77"})[3:9]
    scenario = erviz.read_scenario(table, ignore=["tax", "card"], notify=str)
    ruled = erviz.resolve(scenario, different_if="tax", same_if="Card")
    assumed = erviz.resolve(scenario, different=[("c07", "c08")], same=[("c04", "c06")])
    assert ruled.exact
    assert ruled.pairs().to_numpy() == pytest.approx(assumed.pairs().to_numpy())
    assert "the rule that no entity holds two" in ruled.explain("c07", "c08").sentence
    assert "the rule that rows with one “card”" in ruled.explain("c04", "c06").sentence


def test_values_are_read_by_their_kind_and_placeholders_never_count():
    tax_id = {"c01": "12-345", "c02": "012345", "c03": "n/a", "c10": "n/a", "c11": "", "c12": ""}
    found = erviz.resolve(scenario_with(tax_id=tax_id), same_if="tax_id", different_if="tax_id")
    assert (found.pair("c01", "c02"), found.warnings) == (1, ())
    assert found.pair("c01", "c03") > 0.5 > found.pair("c03", "c10") + found.pair("c11", "c12")


def test_different_if_wins_a_conflict_and_an_assumption_overrules_both():
    card = dict.fromkeys(["c09", "c10", "c11", "c12"], "5")
    scenario = scenario_with(card=card, tax={"c09": "A", "c10": "B", "c11": "A", "c12": "A"})
    found = erviz.resolve(scenario, same_if="card", different_if="tax")
    assert (found.pair("c09", "c10"), found.pair("c09", "c12")) == (0, 1)
    assert "'c10'" in found.warnings[-1]
    assert found.given(same=[("c09", "c10")]).pair("c10", "c12") == 1
    parted = found.given(different=[("c09", "c12")])
    assert parted.pair("c09", "c12") == 0
    assert parted.pair("c09", "c11") + parted.pair("c11", "c12") == 1


def test_rules_hold_throughout_a_long_table_and_after_answers():
    rows, rng = erviz.simulate_records(500, seed=2, duplicates=0.7), np.random.default_rng(0)
    rows["shop"] = rng.choice(["", "", "north", "south"], len(rows))
    rows["card"] = np.where(
        rng.random(len(rows)) < 0.2, rng.integers(1, 40, len(rows)).astype(str), ""
    )
    rows["card"] = rows["card"].mask(rows["shop"] != "", "")
    scenario = erviz.read_scenario(rows, ignore=["shop", "card"], notify=str)
    found = erviz.resolve(scenario, different_if="shop", same_if="card")

    def broken(posterior):
        table = posterior.table().replace("", None)
        pairs = ("cluster", "shop"), ("card", "cluster")
        return [(table.groupby(a)[b].nunique() > 1).sum() for a, b in pairs]

    assert broken(found) == [0, 0]
    sheet, shop = found.review_sheet(500), rows.set_index("record_id")["shop"]
    assert "northsouth" not in {*(sheet["a"].map(shop) + sheet["b"].map(shop))}
    north, south = (rows["record_id"][rows["shop"] == x].iloc[0] for x in ("north", "south"))
    a, b = rows["record_id"][rows["card"] == rows["card"][rows["card"] != ""].mode()[0]][:2]
    assert broken(found.given(different=[(a, b)])) == [0, 1]
    joined = found.given(same=[(north, south)])
    assert (joined.pair(north, south), broken(joined)) == (1, [1, 0])


def test_a_rule_parts_namesakes_in_a_table_of_names_alone():
    rows = pd.DataFrame({"name": ["Ann Oake"] * 3 + ["Bo Veld"], "desk": ["1", "2", "1", "3"]})
    found = erviz.resolve(erviz.read_scenario(rows, names_only=True), different_if="desk")
    assert found.table()["cluster"][0] != found.table()["cluster"][1]


def test_a_links_rule_may_name_either_header_and_respects_one_to_one():
    left = table_with(MEMBERS, card={"c10": "5", "c11": "5"})
    right = table_with(DONORS, Loyalty={"d4": "5", "d1": "6"})
    found = erviz.link(left, right, pair={"card": "Loyalty"}, same_if="loyalty", one_to_one=True)
    assert sorted([found.pair("c10", "d4"), found.pair("c11", "d4")]) == [0, 1]


def test_a_new_rule_or_seed_compares_no_column_again(monkeypatch):
    scenario = scenario_of()
    earlier, expected = (
        erviz.resolve(scenario),
        erviz.resolve(scenario, different_if="street", seed=3),
    )
    monkeypatch.setattr(fitting, "read_columns", None)
    again = resolved_again(earlier, expected.scenario.replace(learnt=None))
    assert again.pair_table().equals(expected.pair_table())
    assert not again.pair_table().equals(earlier.pair_table())
