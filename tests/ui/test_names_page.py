"""The page of name trees on lists of every shape, without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

from erviz.examples.name_lists import train_and_test
from tests.browser.driver import ROOT


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr("erviz.ui.core.jobs.PATIENCE_SECONDS", 120)


def visit(**state):
    app = AppTest.from_file(ROOT / "pages" / "phylogeny.py", default_timeout=120)
    for key, value in state.items():
        app.session_state[key] = value
    return sound(app.run())


def sound(app):
    assert not app.exception
    assert not app.error
    return app


def paste(names, **state):
    return visit(names="paste", **{"pasted-submitted": "\n".join(["name", *names])}, **state)


@pytest.mark.parametrize("view", ["Trees", "Any two strings", "What was learnt"])
@pytest.mark.parametrize("model", ["extended", "paper"])
@pytest.mark.parametrize("names", [["Ann"], ["?!", "…", "x" * 500]], ids=["one", "odd"])
def test_every_view_draws_a_chart_for_any_list(names, model, view):
    app = paste(names, model=model, view=view)
    assert set(app.session_state["viewed"].names.index) == set(names)
    assert app.get("plotly_chart")


def test_the_buttons_reach_every_edge_and_a_click_fits_nothing_again(monkeypatch):
    names = ["Ann" + "." * k + " Lee" for k in range(45)] + ["Mitt Romney", "M. Romney"]
    app = paste(names)
    viewed = app.session_state["viewed"]
    monkeypatch.setattr("erviz.ui.names.tree_fitting.fit_phylogeny", None)
    viewed.select(viewed.names_in_view()[0])
    sound(app.run().button("next-part").click().run())
    assert viewed.selected == viewed.names_in_view()[40]
    sound(app.button("next-tree").click().run())
    seen = {viewed.selected}
    sound(app.button("next-edge").click().run())
    assert seen | {viewed.selected} == {"Mitt Romney", "M. Romney"}
    assert app.session_state["viewed"] is viewed


def test_without_mutation_the_generator_gives_one_name_an_entity():
    rows = visit(names="generate", mutation=0.0).session_state["viewed"].bag.names
    assert len(set(rows.entities)) == len(rows)
    assert sum(rows.counts) == 120


def test_the_selected_name_survives_a_change_of_model():
    app = visit()
    app.session_state["viewed"].select("Barrack")
    app.session_state["model"] = "paper"
    viewed = sound(app.run()).session_state["viewed"]
    assert (viewed.phylogeny.model, viewed.selected) == ("paper", "Barrack")


@pytest.mark.parametrize("name", ["likelihood", "ranking", "attachment"])
def test_each_experiment_is_drawn(monkeypatch, name):
    monkeypatch.setattr("erviz.ui.names.experiments._results", {})
    monkeypatch.setattr(
        "erviz.experiments.slides.built_in_lists", lambda: train_and_test("people", 4)
    )
    assert len(visit(view="Experiments", experiment=name).get("plotly_chart")) == 1
