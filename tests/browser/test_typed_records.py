from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

import erviz
from erviz.io.formats.link import unpack
from tests.browser.drawing import Canvas, wait_for_pair


def type_into(visitor, row, across, text):
    grid = visitor.page.get_by_test_id("stDataFrame").first
    grid.locator("canvas td").first.wait_for(state="attached")
    cell = {"x": grid.bounding_box()["width"] * across, "y": 20 + 30 * row}
    grid.click(position=cell, delay=50)
    grid.locator("canvas td[aria-selected=true]").wait_for(state="attached")
    visitor.page.keyboard.press("Enter")
    visitor.page.locator("#portal textarea").fill(text)
    visitor.page.keyboard.press("Enter")


def test_a_typed_name_moves_the_heatmap_and_goes_into_the_link_with_a_drawn_partner(visitor):
    visitor.open("/").press("Records")
    visitor.see("Nora and Nina")
    wait_for_pair(visitor, "1", "5", 0.1, 0.9)
    type_into(visitor, 5, 0.15, "Nora")
    wait_for_pair(visitor, "1", "5", 0.95, 1)
    Canvas(visitor).link("1", "6")
    visitor.see("Partners count as evidence")
    [token] = parse_qs(urlsplit(visitor.page.url).query)["scenario"]
    assert erviz.resolve(unpack(token)).pair("1", "5") > 0.95
    assert unpack(token).links() == (("1", "6", 1),)

    visitor.press("Paste")
    box = visitor.page.get_by_test_id("stPopoverBody")
    box.locator("textarea").fill("name,phone\nIda Quill,555-201-7744\nIda Quil,555-201-7744")
    visitor.press("Use these records")
    expect(visitor.keyed("heatmap").locator(".xtick")).to_have_count(2)
    expect(box).to_have_count(0)
