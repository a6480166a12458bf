"""A visitor's finger on a touch screen."""

from playwright.sync_api import expect

from tests.browser.drawing import middle

PHONE = {"width": 390, "height": 844, "has_touch": True, "is_mobile": True}


class Finger:
    def __init__(self, visitor):
        self.visitor, self.page = visitor, visitor.page
        self.devtools = visitor.context.new_cdp_session(visitor.page)

    def centred(self, element):
        """Scroll an element to the middle of the screen, and give its middle."""
        self.visitor.settle()
        expect(element).to_be_visible()
        element.evaluate("element => element.scrollIntoView({block: 'center'})")
        return middle(element)

    def tap_point(self, key, index, layer="scatterlayer"):
        """Tap a marker, or with "barlayer" a bar, of a chart's last trace that has any."""
        trace = self.visitor.keyed(key).locator(f".{layer} .trace:has(.point)").last
        self.page.touchscreen.tap(*self.centred(trace.locator(".point").nth(index)))

    def slide(self, start, end, steps=6):
        """Touch, move, come to rest and lift."""
        (x, y), (to_x, to_y) = start, end
        self._touch("touchStart", start)
        for share in (*(step / steps for step in range(1, steps + 1)), 1):
            self._touch("touchMove", (x + share * (to_x - x), y + share * (to_y - y)))
        self.page.wait_for_timeout(100)  # or the page would be flung
        self._touch("touchEnd")

    def swipe_scrolls(self, element, pixels=90):
        """How far an element moves when a finger swipes over it, towards where there is room."""
        x, y = self.centred(element)
        way = 1 if y > self.page.viewport_size["height"] / 2 + 5 else -1
        self.slide((x, y), (x, y + way * pixels))
        return way * (middle(element)[1] - y)

    def go_to(self, title):
        """Change pages by the menu of a narrow screen, which should then close."""
        self.page.get_by_test_id("stExpandSidebarButton").tap()
        self.page.get_by_test_id("stSidebarNavLink").filter(has_text=title).tap()
        expect(self.page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
        expect(self.page).to_have_title(f"{title} · erviz")

    def _touch(self, kind, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        self.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
