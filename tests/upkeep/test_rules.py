import io

import pandas as pd
import pytest

import erviz
from tests.households import CUSTOMERS, scenario_of


def street(merged):
    return merged.set_index("name")["street"]["Odile Varnholt"]


@pytest.mark.parametrize("prefer", ["Updated=2024-02-11", {"updated": "2024-02-11"}])
def test_a_preferred_row_wins_a_disagreement_but_not_with_its_slip(prefer):
    posterior = erviz.resolve(scenario_of())
    assert street(posterior.merged()) == "12 Elm Road"
    assert street(posterior.merged(prefer=prefer)) == "90 Quay Street"


@pytest.mark.parametrize(
    ("prefer", "message"),
    [("updated", "HEADER=VALUE"), ("source=ERP", "no column"), ("updated=ERP", "No row has")],
)
def test_a_preference_that_fits_no_row_is_refused(prefer, message):
    with pytest.raises(erviz.InputError, match=message):
        erviz.resolve(scenario_of()).merged(prefer=prefer)


def test_a_session_keeps_its_rules_for_the_next_run(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text(CUSTOMERS)
    command(
        *["resolve", "in.csv", "--prefer", "updated=2024-02-11", "--households", "--save", "s.json"]
    )
    run = command(
        *["resolve", "in.csv", "--previous", "s.json", "--entities", "e.csv", "--report", "r.html"]
    )
    assert street(pd.read_csv("e.csv")) == "90 Quay Street"
    assert "Households: 7" in run.out
    assert "“updated” is “2024-02-11” wins" in (tmp_path / "r.html").read_text("utf-8")

    without = pd.read_csv(io.StringIO(CUSTOMERS), dtype=str).drop(columns="updated")
    notes = []
    later = erviz.resolve(erviz.read_scenario(without), previous="s.json", notify=notes.append)
    assert [rule.active for rule in later.scenario.rules] == [False]
    assert "“updated”" in notes[0]
