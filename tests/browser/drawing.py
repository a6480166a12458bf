"""The canvas, as a visitor's hand meets it."""

from playwright.sync_api import expect

HEAT = """() => {
    const chart = document.querySelector('.st-key-heatmap .js-plotly-plot:has(.hm image)')
    if (!chart?.data) return null
    const [cells, targets] = [chart.data[0], chart.data.at(-1)]
    return targets.customdata.map((pair, k) => [...pair, cells.z[targets.y[k]][targets.x[k]]])
}"""


class Canvas:
    def __init__(self, visitor):
        self.visitor, self.page = visitor, visitor.page
        self.paper = visitor.keyed("canvas").locator(".paper")
        self.aliases = self.paper.locator(".alias")
        self.links = self.paper.locator(".link")
        self.paper.wait_for()

    def alias(self, name):
        return self.paper.get_by_label(f"Alias {name}", exact=True)

    def spot(self, across, down):
        """The pixel at those shares of the canvas's width and height."""
        box = self.paper.bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def centre(self, name):
        return middle(self.alias(name).locator(".dot"))

    def carry(self, start, end):
        """Press and move, without letting go."""
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)

    def drag(self, start, end):
        self.carry(start, end)
        self.page.mouse.up()

    def add(self, across, down):
        count = self.aliases.count()
        self.page.mouse.click(*self.spot(across, down))
        expect(self.aliases).to_have_count(count + 1)

    def link(self, a, b):
        self.drag(self.centre(a), self.centre(b))

    def clear(self):
        self.visitor.press("Clear")
        expect(self.aliases).to_have_count(0)
        self.visitor.see("Link two aliases")


def middle(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def wait_for_pair(visitor, a, b, low, high, live=False):
    """Wait until the heatmap gives the pair a probability in that range, and return it.

    It must be Python's figure or, if `live`, what the browser has drawn over that.
    """
    found = visitor.page.wait_for_function(
        f"""([a, b, low, high, live]) =>
            live === Boolean(document.querySelector('[data-covered=pairs]')) &&
            ({HEAT})()?.find(([x, y, p]) => x === a && y === b && low <= p && p <= high)""",
        arg=[a, b, low, high, live],
    )
    return found.json_value()[2]


def click_pair(visitor, a, b):
    """Click the heatmap's cell for a pair."""
    visitor.click_point("heatmap", visitor.traces("heatmap")[-1]["customdata"].index([a, b]))


def count_messages(page):
    """Make `window.sent` the number of messages to the server from now on."""
    page.evaluate(
        """() => {
            const {send} = WebSocket.prototype
            window.sent = 0
            WebSocket.prototype.send = function (data) { window.sent++; send.call(this, data) }
        }"""
    )
