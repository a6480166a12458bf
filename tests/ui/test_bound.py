from streamlit.testing.v1 import AppTest

from erviz.ui.core.bound import bound


def script():
    import streamlit as st

    from erviz.ui.core.bound import bound

    kept = st.session_state.setdefault("kept", {"on": False})
    st.toggle("On", **bound("switch", kept["on"], lambda value: kept.update(on=value)))


def test_a_visitors_change_is_handed_over_and_keeps_its_widget():
    app = AppTest.from_function(script, default_timeout=60).run()
    app.toggle[0].set_value(True).run()
    assert (app.session_state["kept"], app.toggle[0].key) == ({"on": True}, "switch")


def test_a_value_sent_before_the_browser_saw_a_change_does_not_reverse_it():
    app = AppTest.from_function(script, default_timeout=60).run()
    late = app.toggle[0].set_value(False)
    app.session_state["kept"]["on"] = True
    app.run()
    late.run()
    assert app.session_state["kept"] == {"on": True}


def test_a_report_of_the_value_on_show_is_no_change(monkeypatch):
    state, changes = {}, []
    monkeypatch.setattr("streamlit.session_state", state)
    widget = bound("switch", False, changes.append)
    for reported in (False, True, True, False):
        state[widget["key"]] = reported
        widget["on_change"]()
    assert changes == [True, False]
