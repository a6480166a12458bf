import networkx as nx
import pandas as pd
import pytest

import erviz
from tests.minutes import MINUTES


@pytest.fixture(scope="module")
def people():
    rows = erviz.simulate_records(200, seed=4, errors=3, duplicates=0.6)
    return erviz.resolve(erviz.read_scenario(rows, notify=lambda _: None))


def test_no_question_follows_from_a_chain_of_the_others(people):
    sheet, cluster = people.review_sheet(40), people.table().set_index("record_id")["cluster"]
    ends = pd.DataFrame({end: sheet[end].map(cluster) for end in "ab"})
    joins = ends["a"] != ends["b"]
    assert 0 < joins.sum() < len(sheet)
    assert nx.is_forest(nx.MultiGraph(ends[joins].to_numpy().tolist()))
    assert nx.is_forest(nx.MultiGraph(sheet[["a", "b"]].to_numpy().tolist()))


def test_a_question_has_the_probability_of_its_two_records(people):
    for question in people.review_sheet(10).itertuples():
        assert question.probability == people.pair(question.a, question.b)


@pytest.mark.parametrize("kind", ["same", "different"])
def test_what_was_answered_is_not_asked_again(people, kind):
    asked = people.review_sheet(3)[["a", "b"]].to_numpy().tolist()
    again = people.given(**{kind: asked}).review_sheet(100)[["a", "b"]].to_numpy().tolist()
    assert not {*map(frozenset, asked)} & {*map(frozenset, again)}


def test_sheets_for_positions_and_names_come_back_as_answers(tmp_path):
    (tmp_path / "minutes.csv").write_text(MINUTES, "utf-8")
    for scenario in (erviz.example(), erviz.read_scenario(tmp_path / "minutes.csv")):
        sheet = erviz.resolve(scenario).review_sheet(2)
        assert sheet["probability"].between(0, 1, "neither").all()
        answered = erviz.resolve(scenario, answers=sheet.assign(answer=["yes", ""]))
        assert answered.pair(sheet["a"][0], sheet["b"][0]) == 1


def test_a_result_with_no_doubt_gives_a_sheet_with_no_rows_that_still_comes_back(tmp_path):
    scenario = erviz.read_scenario(pd.DataFrame({"name": ["Ann Oake", "Bo Veld"], "group_id": "1"}))
    for path in (tmp_path / "sheet.csv", tmp_path / "sheet.xlsx"):
        erviz.resolve(scenario).write_review_sheet(path)
        assert erviz.resolve(scenario, answers=path).scenario.assumptions == ()
