"""The lessons and the lab at the ends of their controls, without a browser."""

from itertools import product

import pytest
from streamlit.testing.v1 import AppTest

from erviz.ui.core.tabs import Tab
from erviz.ui.lessons.catalogue import LESSONS
from erviz.ui.lessons.stage import Stage
from tests.browser.driver import ROOT

STUDIES = ["Sweep", "Methods", "Calibration", "Approximation", "Hubs"]


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr("erviz.ui.core.jobs.PATIENCE_SECONDS", 120)


def page(name, state):
    app = AppTest.from_file(ROOT / "pages" / f"{name}.py", default_timeout=120)
    app.session_state["tab"] = Tab(state)
    return app


def lab(study, **controls):
    state = {f"{study.lower()}-{name}": value for name, value in controls.items()}
    return page("lab", {"study": study} | state).run()


@pytest.mark.parametrize("number", LESSONS)
def test_every_end_of_a_lessons_controls_has_a_picture_under_the_same_quiz(number, monkeypatch):
    monkeypatch.setattr("erviz.experiments.lessons.calibration.WORLDS", 60)  # a browser sees all
    stage, pictures, quizzes = Stage(number, LESSONS[number]), set(), set()
    names = [control.name for control in stage.lesson.controls]
    for stage.revealed in (False, True):
        options = map(stage.options, stage.lesson.controls)
        for values in product(*(o if len(o) <= 5 else [o[0], o[-1]] for o in options)):
            stage.values = dict(zip(names, values, strict=True))
            screen = stage.screen()
            pictures.add(screen.figure.to_json())
            quizzes.add(screen.quiz)
    assert len(pictures) >= (6 if len(names) > 1 else 4)
    assert len(quizzes) == 1


def test_a_link_to_no_lesson_opens_the_first():
    app = page("lessons", {})
    app.query_params["lesson"] = "99"
    assert app.run().title[0].value == LESSONS["1"].title


def test_hiding_the_answer_takes_back_what_the_reveal_gave_away():
    stage = Stage("7", LESSONS["7"])
    before = stage.screen()
    stage.reveal()
    assert "billion years" in stage.screen().caption
    stage.start_again()
    assert stage.screen().caption == before.caption


@pytest.mark.parametrize("study", STUDIES)
def test_a_study_copes_with_the_smallest_world(study):
    app = lab(study, scenarios=10, steps=2, objects=2, edge_probability=0.05, dimensions=1)
    assert not app.exception
    assert app.session_state["study"] == study
    assert app.get("plotly_chart")


def test_a_study_of_few_scenarios_warns_and_says_truly_that_none_was_sampled():
    app = lab("Hubs", scenarios=10, objects=3, concentration=0.1)
    assert "just 10 scenarios" in app.warning[0].value
    assert "Every posterior is exact" in app.caption[-1].value


def test_a_sweep_of_one_parameter_is_a_curve():
    app = lab("Sweep", scenarios=10, steps=2, across="discount", up="nothing", objects=3)
    assert not app.exception
    assert "Means over 20 scenarios" in app.caption[-1].value


def test_a_control_moves_one_visitors_lesson_and_not_anothers():
    def said(app):
        return " ".join(text.value for text in app.markdown)

    mover, watcher = (page("lessons", {"lesson": "3"}).run() for _ in range(2))
    assert "A and B share the partner P" in said(
        mover.get_by_key("lesson-3-sharing").set_value(True).run()
    )
    crowd = LESSONS["3"].controls[1]
    mover.get_by_key(f"lesson-3-{crowd.name}").set_value([*crowd.options][-1]).run()
    assert "guess first" in said(mover)
    assert "different partners" in said(watcher.run())
