import re
from datetime import date

import pytest
from plotly.offline import get_plotlyjs

import erviz
from erviz.plot import glossary, report, style, wording
from tests.minutes import INITIAL, JONAS, JULIA, MARKUP, TAG, scenario_of


def written(scenario, **options):
    return report.html_report(erviz.resolve(scenario, **options)).replace(get_plotlyjs(), "")


def section(html, name):
    [found] = re.findall(f'<section id="{name}".*?</section>', html, re.DOTALL)
    return " ".join(re.sub(r"<script.*?</script>|<[^>]+>", " ", found, flags=re.DOTALL).split())


def test_a_files_report_has_its_inputs_assumptions_doubts_scores_and_entities():
    assumptions = [
        erviz.Assumption("different", JONAS, JULIA, note="Two badges"),
        erviz.Assumption("same", JONAS, "Nobody", active=False),
    ]
    scenario = scenario_of(assumptions=assumptions)
    html, posterior = written(scenario, concentration=2), erviz.resolve(scenario, concentration=2)
    assert "Rows with no name, which join nothing: 1" in section(html, "result")
    assert "Not used as evidence “room”" in section(html, "inputs")
    assert "New aliases (θ) 2 " in section(html, "inputs")
    assert f"{JONAS} and {JULIA} are different Two badges yes" in section(html, "assumptions")
    assert "(matches no row) no" in section(html, "assumptions")
    chance = style.percent(posterior.pair(INITIAL, JONAS))
    assert f"{INITIAL} {JONAS} {chance}" in section(html, "doubts")
    assert "It labels 9 rows" in section(html, "truth")
    assert all(spelling in section(html, "entities") for spelling in scenario.aliases)


def test_a_report_says_that_it_is_belief_until_there_is_an_audit():
    posterior = erviz.resolve(scenario_of())
    assert "model's own belief" in section(report.html_report(posterior), "result")
    audited = posterior.audited(posterior.audit_sheet().assign(answer="yes"))
    said = section(report.html_report(audited), "result")
    assert "100% belong together (100% to 100%)" in said
    assert "own belief" not in said


def test_a_drawn_scenarios_report_lists_only_the_parameters_that_bear_on_it():
    html = written(erviz.example(), different=[("6", "7")])
    assert "5,017" not in section(html, "inputs")
    assert "Position noise" in section(html, "inputs")
    assert not re.search("Namesakes|new entity|Seed", section(html, "inputs"))
    assert "Split: 6" in section(html, "assumptions")


def test_an_estimate_is_labelled_with_its_error():
    html = written(erviz.example(), method="sampled", effort=0.01)
    assert "estimates" in section(html, "result")
    assert "estimates from" in section(html, "inputs")
    assert "Standard error" in section(html, "doubts")


def test_entities_left_out_of_a_long_list_are_counted(monkeypatch):
    monkeypatch.setattr(report, "ALL_ENTITIES", 2)
    monkeypatch.setattr(report, "LISTED_ENTITIES", 1)
    left_out = len(erviz.resolve(scenario_of()).entities()) - 2
    assert f"Left out: {left_out} entities" in section(written(scenario_of()), "entities")


@pytest.mark.parametrize("text", ["name\nAnn Lee\n", f"source,target\n{JONAS},{JULIA}\n"])
def test_a_file_with_no_doubt_still_gets_a_report(text):
    assert "No pair has a probability between" in section(written(scenario_of(text)), "doubts")


def test_no_text_of_the_users_becomes_markup():
    assumed = [erviz.Assumption("same", TAG, JULIA, note=TAG)]
    html = written(scenario_of(MARKUP, title=TAG, notes=TAG, assumptions=assumed))
    assert "<h1>&lt;b&gt;Ann&lt;/b&gt;</h1>" in html
    assert not re.search(r"<b>Ann|<img|<i>note|</script>\[Cy", html)


def test_the_date_and_the_answer_come_first_and_the_method_last():
    first_day = date.today()
    html = written(scenario_of())
    assert first_day <= date.fromisoformat(re.findall('datetime="(.*?)"', html)[0]) <= date.today()
    order = ["result", "entities", "doubts", "assumptions", "truth", "inputs"]
    assert re.findall('<section id="(.*?)"', html) == order
    assert "The 10 rows come to 5 entities" in section(html, "result")
    assert not re.search("cluster|grouping|prior|θ", section(html, "result"))
    assert set(glossary.PARAMETERS) == set(wording.PARAMETERS)


def test_each_assumption_is_credited_with_its_own_changes():
    html = written(erviz.example(), different=[("6", "7"), ("2", "9")])
    _, first, second = section(html, "assumptions").split("Assuming that ")
    assert ("Split: 6" in first, "Split: 2" in first) == (True, False)
    assert ("Split: 6" in second, "Split: 2" in second) == (False, True)
