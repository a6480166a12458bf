from streamlit.testing.v1 import AppTest

from erviz.data import limits


def page():
    from erviz.ui.core import downloads, state
    from erviz.ui.whatif.handover import save_button

    downloads.deliver()
    save_button(state.workspace())


def test_a_scenario_too_large_to_save_says_so_and_stays_unsaved(monkeypatch):
    monkeypatch.setattr("erviz.ui.core.jobs.PATIENCE_SECONDS", 120)
    app = AppTest.from_function(page, default_timeout=120).run()
    space = app.session_state["tab"].values["workspaces"]["explorer"]
    space.edit(notes="Changed")
    monkeypatch.setattr(limits, "JSON_VALUES", 10)
    app.button("explorer-save").click().run()
    assert "could not be opened again" in app.toast[0].value
    assert space.unsaved
