"""Records as the explorer's scenario, in the lessons and in the lab, without a browser."""

import pytest

import erviz
from erviz.association.answers.pair_scores import pair_scores
from erviz.examples import town
from erviz.examples.puzzles import puzzle
from erviz.examples.typed_records import cells_of, pasted_records
from erviz.experiments.lessons.records import near_miss, stories, two_lists
from erviz.experiments.records import VALUES, Tables, study_records
from erviz.ui.canvas.inbox import Inbox
from erviz.ui.core.state import Workspace
from erviz.ui.explorer.records import with_record_edits
from erviz.ui.lessons.catalogue import LESSONS
from erviz.ui.whatif.panel import TABS
from tests.ui.test_explorer_pages import PAGES, visit
from tests.ui.test_teaching_pages import lab, page


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr("erviz.ui.core.jobs.PATIENCE_SECONDS", 120)


def scenario_of(app):
    return app.session_state["tab"].values["workspaces"]["explorer"].scenario


@pytest.mark.parametrize("name", PAGES)
@pytest.mark.parametrize("rows", [1, 3])
def test_a_page_of_the_explorer_takes_pasted_records(name, rows):
    app = visit(name, pasted_records("Name,Colour\n" + "*Ann* Lee,red\n" * rows))
    assert not app.exception
    assert not app.error
    assert app.get("plotly_chart")


@pytest.mark.parametrize("tab", TABS[1:-1])
def test_every_question_can_be_put_to_typed_records(tab):
    spaces = {"explorer": Workspace("explorer", puzzle("move"))}
    app = page("associations", {"workspaces": spaces, "whatif-tab": tab}).run()
    assert not app.exception
    assert not app.error


def test_the_source_opens_a_table_whose_rates_a_slider_changes_until_it_is_picked_again():
    app = visit("home", erviz.example())
    app.segmented_control[0].set_value("records").run()
    assert scenario_of(app).title == "Twins"
    next(s for s in app.select_slider if s.label == "New values").set_value(0.5).run()
    assert town.changes(scenario_of(app).learnt.fields[0]) == 0.5
    app.selectbox[0].select("twins").run()
    assert scenario_of(app).learnt == puzzle("twins").learnt


def test_a_blank_row_becomes_a_record_under_its_own_number():
    delta = {"edited_rows": {9: {"surname": "Ash"}, 0: {"town": None}}}
    cells = cells_of(with_record_edits(puzzle("typo"), delta))
    assert list(cells.index) == ["1", "2", "3", "4", "5", "10"]
    assert (cells.loc["10", "surname"], cells.loc["1", "town"]) == ("Ash", "")


def test_partners_are_typed_or_drawn_and_each_step_can_be_undone():
    space, inbox = Workspace("explorer", puzzle("typo")), Inbox()

    def links_after(kind, *values):
        edit = {"inbox": inbox.name, "serial": inbox.seen + 1, "kind": kind, "amend": False}
        inbox.receive(space, [edit | {"values": list(values)}])
        return {a + b for a, b, _ in space.scenario.links()}

    groups = {0: {"group_id": "x"}, 4: {"group_id": "x"}}
    space.edit(with_record_edits(space.scenario, {"edited_rows": groups}))
    assert links_after("transact", "2", "3") == {"15", "23"}
    assert links_after("transact", "4", "5") == {"15", "23", "14", "45"}
    assert links_after("count", "1", "4", 0) == {"15", "23"}
    assert links_after("count", "1", "5", 0) == {"23"}
    assert links_after("undo") == links_after("add", "6", [0]) == {"15", "23"}
    assert "their table" in inbox.refusal(space)


@pytest.mark.parametrize(
    ("number", "right"),
    [
        ("8", "Next to nothing"),
        ("9", "Unlikely"),
        ("10", "It about halves"),
        ("11", "Hardly ever"),
        ("12", "A few hundred"),
    ],
)
def test_a_lesson_on_records_reveals_what_it_sets_out_to_teach(number, right):
    app = page("lessons", {"lesson": number}).run()
    app.button(key="reveal").click().run()
    assert not app.exception
    assert any(f"✓ {right}" in text.value for text in app.markdown)


@pytest.mark.parametrize(
    ("word", "is_slip"), [("Smyth", True), ("Mario", False), ("Mil Lane", True), ("Flat 2B", False)]
)
def test_a_slip_joins_and_another_value_is_kin_unless_kin_are_ignored(word, is_slip):
    one, kin, _ = stories(erviz.resolve(near_miss(word, kin=True)))
    assert (one if is_slip else kin) > 0.7
    assert erviz.resolve(near_miss(word, kin=False)).pair("1", "2") > 0.9


def test_a_rival_shares_the_probability_of_a_pair_that_scores_as_all_but_certain():
    contested = erviz.resolve(two_lists(1, False))
    scores = pair_scores(contested)["1"][["2", "3"]]
    assert scores.min() > 0.99
    odds = scores / (1 - scores)
    assert contested.pair("1", "2") == pytest.approx(odds["2"] / (1 + odds.sum()))


def test_the_study_of_records_draws_both_methods(monkeypatch):
    monkeypatch.setitem(VALUES, "columns", (3, 5))
    app = lab("Records", varied="columns", rows=50, tables=2)
    assert not app.exception
    assert len(app.get("plotly_chart")) == 3
    assert list(app.table[0].value.index) == ["Posterior", "Thresholded pairs"]
    bars = ["95% intervals" in chart.proto.spec for chart in app.get("plotly_chart")]
    assert bars == [False, False, True]
    assert "standard error" not in app.caption[-1].value
    assert any(text.value.startswith("- Posterior: ") for text in app.markdown)


def test_errors_cost_both_methods_accuracy(monkeypatch):
    monkeypatch.setitem(VALUES, "errors", (0, 5))
    table = study_records(Tables(rows=100, columns=4), tables=2).scenarios
    f1 = table.pivot_table("f1", "errors", "method")
    assert list(f1.index) == list(VALUES["errors"])
    assert (f1.iloc[0] > f1.iloc[-1]).all()


def test_no_label_of_the_two_lists_lies_among_their_lines():
    figure = LESSONS["10"].screen(True, 3, True).figure
    words = [trace for trace in figure.select_traces({"mode": "text"}) if trace.xaxis == "x"]
    assert words
    assert not [x for trace in words for x in trace.x if 0 < x < 1]
