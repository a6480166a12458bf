import pytest


@pytest.fixture(autouse=True)
def no_search_for_components(monkeypatch):
    """Or each `AppTest` reads every installed package's metadata before it draws a page."""
    monkeypatch.setattr(
        "streamlit.components.v2.component_manager.BidiComponentManager"
        ".discover_and_register_components",
        lambda *_, **__: None,
    )
