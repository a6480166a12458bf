from playwright.sync_api import expect

import erviz
from tests.browser.drawing import Canvas, wait_for_pair
from tests.browser.finger import PHONE, Finger


def tap_pair(finger, a, b):
    finger.tap_point("heatmap", finger.visitor.traces("heatmap")[-1]["customdata"].index([a, b]))
    finger.page.wait_for_url(f"**pair={a}&pair={b}*")


def test_on_a_phone_each_kind_of_chart_takes_a_tap_and_lets_a_swipe_scroll(new_visitor):
    visitor = new_visitor(**PHONE).open("/")
    finger, canvas = Finger(visitor), Canvas(visitor)

    def scrolls(key):
        return finger.swipe_scrolls(visitor.keyed(key).locator(".main-svg").first) > 40

    tap_pair(finger, "6", "8")
    assert finger.swipe_scrolls(canvas.paper.locator(".grid")) > 40
    finger.centred(canvas.paper)
    visitor.page.touchscreen.tap(*canvas.spot(0.3, 0.25))
    expect(canvas.aliases).to_have_count(10)
    finger.slide(canvas.centre("10"), canvas.centre("2"))
    wait_for_pair(visitor, "10", "2", 0, 0)
    finger.slide(canvas.centre("7"), canvas.spot(0.15, 0.45))
    wait_for_pair(visitor, "6", "7", 0, 0.01)
    tap_pair(finger, "4", "5")  # now a chart that is redrawn in place
    assert scrolls("heatmap")
    for _ in range(3):
        visitor.press("Undo")
    expect(canvas.aliases).to_have_count(9)

    finger.go_to("Associations")
    visitor.see("Groupings, most probable first")
    assert scrolls("ranking")
    finger.tap_point("ranking", 9, "barlayer")
    tenth, _ = erviz.resolve(erviz.example()).top(10)[9]
    labels = "-".join(str(tenth.labels[alias]) for alias in erviz.example().aliases)
    visitor.page.wait_for_url(f"**grouping={labels}*")
    assert scrolls("network")

    finger.go_to("Dendrograms")
    cuts = erviz.agglomerate(erviz.example(), 0.1).cuts()
    for cut in 0, 3:
        finger.tap_point("tree-0", cut, "barlayer")
        visitor.page.wait_for_url(f"**cut=0.1~{len(cuts[cut].partition)}*")
    assert scrolls("tree-0")
