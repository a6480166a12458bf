"""What release 0.1.0 wrote still opens, and what was written against it still runs.

The release itself made the files beside this one, so none of them is ever made again.
Probabilities for names may improve. Those for positions never move.
"""

import json
from pathlib import Path
from urllib.parse import parse_qs

import pandas as pd
import pytest

import erviz
from erviz.io.formats.link import unpack
from tests.released import program

HERE = Path(__file__).parent
ANSWERS = json.loads((HERE / "answers.json").read_text("utf-8"))


def leaves(value, place=""):
    """Every plain value inside nested lists and dicts, by its place."""
    if not isinstance(value, dict | list | tuple) or not value:
        return {place: None if value in ([], ()) else value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: leaf for key, part in parts for at, leaf in leaves(part, f"{place}/{key}").items()}


def as_released(name):
    return {
        place: pytest.approx(leaf, rel=1e-7, abs=1e-10) if isinstance(leaf, float) else leaf
        for place, leaf in leaves(ANSWERS[name]).items()
    }


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("part", program.PARTS, ids=lambda part: part.__name__)
def test_a_users_program_gets_the_same_answers(part):
    assert leaves(part()) == as_released(part.__name__)


@pytest.mark.parametrize("words", [["resolve", "--top", 3], ["dendrogram"]], ids=lambda w: w[0])
def test_a_simulated_scenario_prints_the_same_json(command, words):
    printed = json.loads(command(*words, HERE / "simulated.json", "--json").out)
    name = f"erviz {words[0]}"
    assert leaves({key: printed[key] for key in ANSWERS[name]}) == as_released(name)


def test_a_link_opens_with_its_parameters_and_assumptions():
    [token] = parse_qs((HERE / "link.txt").read_text("utf-8").strip())["scenario"]
    scenario = unpack(token)
    assert scenario.title == "Two are one"
    assert leaves(program.summary(erviz.resolve(scenario))) == as_released("link")


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_session_opens_with_its_table_and_assumptions_on_names_alone(saved_again):
    session = erviz.read_scenario(HERE / "session.json")
    if saved_again:
        erviz.write_scenario(session, "again.json")
        session = erviz.read_scenario("again.json")
    assert (session.title, session.notes) == ("Authors", "Checked in March.")
    assert (session.parameters.concentration, session.parameters.seed) == (2, 5)
    assert tuple(session.assumptions) == (
        erviz.Assumption("same", "J. Marsh", "Jonas Marsh"),
        erviz.Assumption("different", "09", "10"),
        erviz.Assumption("different", "04", "07", "Not sure yet", active=False),
    )
    posterior = erviz.resolve(session)
    table = posterior.table()
    given = pd.read_csv(HERE / "customers.csv", dtype=str, keep_default_na=False)
    assert list(table) == [*given, "cluster", "canonical", "confidence"]
    assert table[list(given)].to_numpy().tolist() == given.to_numpy().tolist()
    assert (posterior.pair("01", "05"), posterior.pair("09", "10")) == (pytest.approx(1), 0)
    assert posterior.pair("04", "07") > 0
    # The other columns would part these two, and would give the nameless row a partner.
    assert posterior.pair("02", "06") == pytest.approx(1)
    assert (table["cluster"] == table["cluster"].iloc[-1]).sum() == 1


def test_a_result_table_is_still_scored(command):
    scores = json.loads(command("score", HERE / "result.csv", "--json").out)
    assert (scores["pairwise_precision"], scores["pairwise_recall"]) == (1, pytest.approx(5 / 6))


def test_a_phylogeny_model_opens_with_its_trees_and_takes_new_names():
    phylogeny = erviz.read_phylogeny(HERE / "model.json")
    assert leaves(phylogeny.names().to_dict("list")) == as_released("model")
    placed = phylogeny.attach(["Otoline Marsh", "Bram Veltkamp", "Ines Quillfeather"]).table()
    assert placed["cluster"].tolist() == [1, 2, 4]
