from playwright.sync_api import expect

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
