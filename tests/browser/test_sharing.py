import json
from urllib.parse import urlencode

from playwright.sync_api import expect

import erviz
from erviz.io.formats.link import pack
from erviz.ui.core.simulations import without_data
from tests.browser.drawing import Canvas, click_pair, wait_for_pair


def test_a_drawing_survives_a_reload_and_reaches_others_only_by_its_link(visitor, other):
    canvas = Canvas(visitor.open("/"))
    canvas.drag(canvas.centre("9"), canvas.spot(0.75, 0.35))
    moved = wait_for_pair(visitor, "2", "9", 0.8, 1)
    click_pair(visitor, "2", "9")
    visitor.page.wait_for_url("**pair=2&pair=9*")

    visitor.go_to("Associations")
    visitor.page.wait_for_url("**/associations?*scenario=*")
    visitor.page.reload()
    wait_for_pair(visitor, "2", "9", moved, moved)
    visitor.press("Share")
    link = visitor.page.get_by_test_id("stPopoverBody").locator("code").inner_text()

    other.open("/")
    wait_for_pair(other, "2", "9", 0.73, 0.74)
    other.open(link)
    wait_for_pair(other, "2", "9", moved, moved)
    other.go_to("Scenario")
    expect(Canvas(other).paper.locator(".paired")).to_have_text(["2", "9"])

    other.open("/?example=shared-partner").see("A and B are as far apart")
    other.back()
    wait_for_pair(other, "2", "9", moved, moved)
    assert other.page.url == link.replace("/associations", "/")


def test_a_simulation_too_large_for_a_link_travels_as_its_arguments(visitor, other):
    arguments = {"objects": 100, "edge_probability": 0.02, "sigma": 0.05, "seed": 1}
    drawn = erviz.simulate(**arguments)
    quick = without_data(drawn.replace(parameters=drawn.parameters.updated(effort=0.01)))
    query = urlencode({"scenario": pack(quick), "simulation": json.dumps(arguments)})
    visitor.open(f"/associations?{query}")
    visitor.see(f"Zoom out from 16 of {len(drawn.aliases)} aliases")
    visitor.press("Share")
    link = visitor.page.get_by_test_id("stPopoverBody").locator("code").inner_text()
    assert "simulation=" in link

    other.open(link)
    reopened = erviz.read_scenario(other.download("Save"))
    assert reopened.positions.tolist() == drawn.positions.tolist()
    assert reopened.parameters == quick.parameters


def test_a_damaged_link_says_so_and_opens_the_example(visitor):
    visitor.open("/?scenario=eNqrVs&pair=1&grouping=x")
    visitor.see("The link is cut short or damaged")
    wait_for_pair(visitor, "6", "7", 0.926, 0.928)
