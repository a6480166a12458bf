import pytest
from playwright.sync_api import expect

import erviz
from erviz.io.formats.link import pack
from tests.browser.drawing import Canvas, click_pair, wait_for_pair


def test_a_cold_link_shows_the_papers_tables_and_a_selection_follows_to_other_pages(visitor):
    visitor.open("/associations")
    visitor.see("5,017", within="summary")
    assert "truth" not in visitor.page.get_by_test_id("stMain").text_content().replace(
        "Hidden truth", ""
    )
    visitor.page.get_by_text("Hidden truth").click()
    visitor.see("rank 6", within="summary")
    visitor.see("✓ truth", within="ranking")

    visitor.click_bar("ranking", 1)
    visitor.see("The selected grouping")
    outlines = [trace for trace in visitor.traces("network") if trace.get("fill")]
    assert len(outlines) == 4  # the second association has four clusters of two

    click_pair(visitor, "6", "8")
    visitor.page.wait_for_url("**pair=6&pair=8*")
    visitor.see("6 and 8 the same? 49%", within="answer")
    expect(visitor.keyed("answer")).to_be_in_viewport(ratio=0.9)
    visitor.go_to("Scenario")
    canvas = Canvas(visitor)
    expect(canvas.paper.locator(".paired")).to_have_text(["6", "8"])
    expect(canvas.paper.locator(".clusters path")).to_have_count(4)


def test_the_controls_change_the_posterior_and_undo_changes_it_back(visitor):
    visitor.open("/associations")
    visitor.keyed("setting-sigma").get_by_role("slider").press("ArrowRight")
    p = erviz.resolve(erviz.example(), sigma=0.6).pair("2", "9")
    wait_for_pair(visitor, "2", "9", p - 1e-9, p + 1e-9)

    visitor.choose("setting-network", "Known")
    p = erviz.resolve(erviz.example(), sigma=0.6, network="known").pair("2", "9")
    wait_for_pair(visitor, "2", "9", p - 1e-9, p + 1e-9)
    visitor.see("Objects (n)")

    visitor.press("Undo")
    visitor.see("Expected partners (δ)")
    visitor.press("Undo")
    assert wait_for_pair(visitor, "2", "9", 0.73, 0.74) == pytest.approx(0.733, abs=0.001)


def test_a_large_scenario_is_labelled_as_an_estimate_on_every_page(visitor):
    scenario = erviz.simulate(objects=30, edge_probability=0.08, sigma=0.1, seed=1)
    scenario = scenario.replace(parameters=scenario.parameters.updated(effort=0.05))
    visitor.open(f"/associations?scenario={pack(scenario)}")
    visitor.see("standard error is up to")
    for page in "Dendrograms", "Scenario":
        visitor.go_to(page)
        visitor.see("standard error is up to")
    expect(Canvas(visitor).aliases).to_have_count(len(scenario.aliases))
