import pytest

import erviz
from erviz.io.formats.scenario_file import scenario_bytes
from erviz.plot.style import percent
from erviz.ui.whatif.panel import TABS
from tests.minutes import BRAM, INES, INITIAL, JONAS, JULIA, MINUTES, scenario_of
from tests.ui.analyst import Analyst


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr("erviz.ui.core.jobs.PATIENCE_SECONDS", 120)


@pytest.fixture(scope="module")
def paper():
    return erviz.resolve(erviz.example())


@pytest.mark.parametrize("pair", [("6", "8"), ("1", "6")], ids=["doubtful", "impossible"])
def test_every_tab_answers_for_a_drawn_scenario(pair, paper):
    analyst = Analyst(erviz.example(), pair)
    answers = [
        paper.explain(*pair).sentence,
        "the same?",
        "times as probable",
        "They are",
        "Move",
    ]
    for tab, answer in zip(TABS, answers, strict=True):
        assert answer in analyst.run(whatif=tab).said()
        assert not analyst.app.error


def test_any_rank_can_be_typed_into_a_contrast(paper):
    analyst = Analyst(erviz.example()).run(whatif="Two groupings")
    sentence = paper.contrast(paper.best(), paper.top(1200)[-1][0]).sentence
    analyst.widget("contrast-Second-1").options.append("1,200")  # AppTest cannot type
    assert sentence in analyst.set("contrast-Second-1", "1,200").said()


def test_each_answer_brings_the_best_question_that_is_left(paper):
    analyst = Analyst(erviz.example()).run(whatif="What to check next")
    first = paper.questions(1).iloc[0]
    assert f"Are {first.a} and {first.b} the same?" in analyst.said()
    second, third = paper.given(different=[(first.a, first.b)]).questions(2).itertuples()
    assert f"Are {second.a} and {second.b} the same?" in analyst.press("answer-different").said()
    assert f"Are {third.a} and {third.b} the same?" in analyst.press("skip").said()
    assert analyst.assumed == [("different", {first.a, first.b})]


def test_an_assumption_keeps_its_note_can_be_switched_off_and_is_undone():
    analyst = Analyst(scenario_of(), (INITIAL, JULIA)).press("assume-same")
    analyst.set("assumption-note-0", "Her badge").set("assumption-active-0", False)
    [kept] = analyst.space.scenario.assumptions
    assert (kept.note, kept.active) == ("Her badge", False)
    assert f"No longer assumed that {INITIAL} and {JULIA} are the same" in analyst.said()
    assert not analyst.press("Remove").space.scenario.assumptions
    assert analyst.press("whatif-undo").press("whatif-undo").assumed == [("same", {INITIAL, JULIA})]


def test_a_conflict_is_named_and_only_the_newest_assumption_is_switched_off():
    known = [erviz.Assumption("same", INITIAL, JONAS), erviz.Assumption("different", JONAS, JULIA)]
    analyst = Analyst(scenario_of(assumptions=known), (INITIAL, JULIA)).press("assume-same")
    assert all(name in analyst.said("error") for name in (INITIAL, JONAS, JULIA))
    assert analyst.assumed == [("same", {INITIAL, JONAS}), ("different", {JONAS, JULIA})]
    assert analyst.press("whatif-undo").space.scenario.assumptions == tuple(known)


def test_a_change_of_mind_replaces_the_earlier_answer():
    analyst = (
        Analyst(scenario_of(), (INITIAL, JULIA)).press("assume-same").press("assume-different")
    )
    assert (analyst.assumed, analyst.said("error")) == ([("different", {INITIAL, JULIA})], "")
    assert f"You had assumed that '{INITIAL}' and '{JULIA}' are the same" in analyst.said("info")
    assert analyst.press("assume-same").assumed == [("same", {INITIAL, JULIA})]
    assert len(analyst.space.scenario.assumptions) == 2


def test_an_assumption_against_the_data_names_the_group():
    analyst = Analyst(scenario_of(), (JONAS, BRAM)).press("assume-same")
    assert "group 'm1'" in analyst.said("error")
    assert analyst.assumed == []


def test_a_pinned_baseline_gathers_every_later_change(paper):
    analyst = Analyst(erviz.example(), ("2", "9")).press("pin").press("assume-different")
    analyst.set("pair-first", "6").set("pair-second", "7").press("assume-different")
    both = "Assumed that 2 and 9 are different; Assumed that 6 and 7 are different."
    assert both in analyst.said()
    split = paper.given(different=[("2", "9"), ("6", "7")]).changes(paper).split
    assert f"{len(split)} entities split" in analyst.said()
    assert "2 and 9" not in analyst.press("unpin").said("caption")


def test_a_drawing_is_edited_in_place():
    analyst = Analyst(erviz.example(), ("2", "9")).run(whatif="Change the data")
    analyst.set("new-target", "9").press("add-transaction")
    assert ("2", "9", 1) in analyst.space.scenario.transactions
    analyst.set("old-transaction", "2 and 9").press("remove-transaction")
    assert set(analyst.space.scenario.transactions) == set(erviz.example().transactions)
    assert "The positions changed" in analyst.set("coordinate-0", 3.0).said()
    assert analyst.space.scenario.positions[1, 0] == 3


def test_a_files_transaction_is_removed_by_an_assumption():
    analyst = Analyst(scenario_of(), (INITIAL, JONAS)).run(whatif="Change the data")
    [link] = [o for o in analyst.app.selectbox("old-transaction").options if JULIA in o]
    assert analyst.set("old-transaction", link).press("remove-transaction").assumed == [
        ("unlinked", {JULIA, INES})
    ]


def test_a_sampled_explanation_is_labelled_as_conditional():
    scenario = scenario_of()
    scenario = scenario.replace(
        parameters=scenario.parameters.updated(method="sampled", effort=0.02)
    )
    said = Analyst(scenario, (INITIAL, JONAS)).said()
    assert "holds the other clusters as reported" in said
    assert f"about {percent(erviz.resolve(scenario).pair(INITIAL, JONAS))}" in said


def test_saved_work_is_applied_with_a_list_of_what_no_longer_matches():
    known = [erviz.Assumption("same", INITIAL, JONAS), erviz.Assumption("different", JONAS, JULIA)]
    saved = scenario_bytes(scenario_of(assumptions=known))
    analyst = Analyst(scenario_of(MINUTES.replace(JULIA, "Zed Orr")))
    assert f"{JONAS!r} and {JULIA!r} are different" in analyst.upload("s.json", saved, -1).said(
        "warning"
    )
    assert analyst.assumed == [("same", {INITIAL, JONAS})]
