import io

import pandas as pd
import pytest

import erviz
from erviz.columns.two_tables import read_pair
from erviz.ui.resolve.entity import RECORD_TABS
from erviz.ui.whatif.panel import TABS
from tests.households import DONORS, MEMBERS, scenario_of
from tests.ui.analyst import Analyst

FILES = {"members.csv": MEMBERS, "donors.csv": DONORS}


def example():
    return read_pair(*(io.StringIO("name\nAnn Oake") for _ in FILES)).replace(uploaded=False)


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr("erviz.ui.core.jobs.PATIENCE_SECONDS", 120)


@pytest.fixture
def analyst():
    """One who has given both files, and has yet to confirm."""
    analyst = Analyst(example())
    analyst.give("link-right", {"donors.csv": DONORS})
    assert "Now give the left file" in analyst.said("info")
    return analyst.give("link-left", {"members.csv": MEMBERS})


def pairs(analyst):
    return {(a, frozenset(b)) for a, b in analyst.space.scenario.mentions.columns.link.pairs}


def test_two_files_are_linked_as_python_links_them(analyst):
    assert analyst.widget("partner-of-phone").value == ["Tel"]
    analyst.set("pairing-one-to-one", True).press("confirm-columns")
    table = pd.read_csv(io.BytesIO(analyst.download("export-rows-csv")), keep_default_na=False)
    expected = erviz.link(*map(io.StringIO, FILES.values()), one_to_one=True).links()
    assert table["right_record_id"].tolist() == expected["right_record_id"].tolist()
    assert table["probability"].tolist() == pytest.approx(list(expected["probability"]), abs=1e-4)
    for entity, whatif in zip(RECORD_TABS, TABS[1:], strict=False):
        assert not analyst.run(entity=entity, whatif=whatif).app.error
    assert "YARROW" in analyst.set("link-list", "right").widget("entity-choice").options[0]


def test_the_pairing_can_be_changed_before_and_after_linking(analyst):
    name = ("name",), frozenset({"First name", "Surname"})
    born, phone = (("born",), frozenset({"DOB"})), (("phone",), frozenset({"Tel"}))
    analyst.set("partner-of-phone", []).press("confirm-columns")
    assert pairs(analyst) == {name, born}
    analyst.press("assume-different").press("change-columns")
    analyst.set("partner-of-phone", ["Tel"]).press("confirm-columns")
    assert pairs(analyst) == {name, born, phone}
    assert len(analyst.assumed) == 1


def test_with_nothing_paired_there_is_nothing_to_link(analyst):
    for header in ("name", "born", "phone"):
        analyst.set(f"partner-of-{header}", [])
    assert "Say which belong together" in analyst.said("error")
    assert analyst.app.button("confirm-columns").disabled
    assert not analyst.set("partner-of-name", ["Surname"]).app.button("confirm-columns").disabled


def test_a_session_reopens_with_its_switch_and_on_its_own_page(analyst):
    analyst.press("confirm-columns").set("one-to-one", True).press("assume-same")
    saved = {"saved.json": analyst.download("link-save")}
    colleague = Analyst(example()).give("link-left", saved)
    assert (colleague.counts, colleague.assumed) == (analyst.counts, analyst.assumed)
    assert colleague.widget("one-to-one").value
    assert "links two tables" in Analyst(scenario_of()).give("resolve-upload", saved).said("info")
