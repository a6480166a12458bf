from streamlit.testing.v1 import AppTest

from erviz.data import limits
from erviz.ui.core import downloads


def page():
    from erviz.ui.core import downloads, state
    from erviz.ui.whatif.handover import save_button

    downloads.deliver()
    save_button(state.workspace())


def test_a_file_larger_than_a_message_goes_in_pieces_and_then_lets_the_next_through(monkeypatch):
    sent = []

    def browser(key, data, on_done_change):
        sent.append(data.split(b"/", 1)[1])
        on_done_change()

    asked = [downloads.Download(name, lambda _, name=name: name.encode()) for name in ("abc", "d")]
    monkeypatch.setattr(downloads, "PIECE_BYTES", 2)
    monkeypatch.setattr(downloads, "_asked", lambda: asked)
    monkeypatch.setattr(downloads.jobs, "run", lambda slot, key, write, **_: write(None))
    monkeypatch.setattr(downloads.jobs, "forget", lambda slot: None)
    monkeypatch.setattr("streamlit.components.v2.component", lambda *_, **__: browser)
    for _ in range(4):
        downloads.deliver()
    assert sent == [b"0/2/abc\nab", b"1/2/abc\nc", b"0/1/d\nd"]


def test_a_scenario_too_large_to_save_says_so_and_stays_unsaved(monkeypatch):
    monkeypatch.setattr("erviz.ui.core.jobs.PATIENCE_SECONDS", 120)
    app = AppTest.from_function(page, default_timeout=120).run()
    space = app.session_state["tab"].values["workspaces"]["explorer"]
    space.edit(notes="Changed")
    monkeypatch.setattr(limits, "JSON_VALUES", 10)
    app.button("explorer-save").click().run()
    assert "could not be opened again" in app.toast[0].value
    assert space.unsaved
