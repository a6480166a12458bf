"""Frames a second while one of the paper's nine aliases is dragged, and what that costs the server.

    python -m benchmarks.canvas [--pupils 30]

A frame counts only if the heatmap changed in it. The baseline has Plotly draw the same two charts
anew at each frame. Then a class drags at once, and the server's processor time is set beside that
of letting go. Exits with an error below 30 frames a second, or if a drag sends any message.
"""

import argparse
import time
from collections.abc import Callable

import psutil
from playwright.sync_api import Browser, expect

from tests.browser.drawing import Canvas, count_messages
from tests.browser.driver import Visitor, chromium, serve

SECONDS = 5
LEAST_RATE = 30

# Calls `step` at every frame, and counts the frames that show other cells than the one before.
_FRAMES = """async (seconds, step) => {
    const chart = document.querySelector('.st-key-heatmap .js-plotly-plot')
    let [frames, shown] = [0]
    for (const start = performance.now(); performance.now() < start + 1000 * seconds; ) {
        await step((performance.now() - start) / 300)
        await new Promise(requestAnimationFrame)
        const cells = chart.querySelector('.hm image').href.baseVal
        frames += cells !== shown
        shown = cells
    }
    return frames
}"""
# The moves are made in the page, since a driver's round trip takes longer than a frame.
CIRCLE = f"""(paper, [seconds, x, y]) => {{
    const move = turn => paper.dispatchEvent(new PointerEvent('pointermove', {{
        pointerId: 1, clientX: x + 50 * Math.cos(turn), clientY: y + 50 * Math.sin(turn)}}))
    window.counting = ({_FRAMES})(seconds, move)
}}"""
REDRAW = f"""seconds => ({_FRAMES})(seconds, async () => {{
    const [heatmap, ranking] = document.querySelectorAll('.js-plotly-plot')
    const z = heatmap.data[0].z.map(row => row.map(Math.random))
    await Plotly.react(heatmap, heatmap.data.with(0, {{...heatmap.data[0], z}}), heatmap.layout)
    const x = ranking.data[2].x.map(Math.random)
    await Plotly.react(ranking, ranking.data.with(2, {{...ranking.data[2], x}}), ranking.layout)
}})"""


class Dragger(Visitor):
    """Has an alias in hand, with a pair selected so that its contours show."""

    def __init__(self, browser: Browser, url: str) -> None:
        super().__init__(browser, url)
        self.canvas = Canvas(self.open("/?pair=6&pair=8"))
        self.traces("ranking")
        self.page.wait_for_function("window.ervizFollower?.weigher")
        self.spot = self.canvas.spot(0.5, 0.3)
        count_messages(self.page)
        self.canvas.carry(self.canvas.centre("8"), self.spot)

    def circle(self) -> None:
        """Start moving it in circles."""
        self.canvas.paper.evaluate(CIRCLE, [SECONDS, *self.spot])

    def frames(self) -> int:
        """Wait for the circles to end, and say how many frames they got."""
        return self.page.evaluate("window.counting")


def frame_rate(visitor: Visitor, name: str, count: Callable[[], int]) -> tuple[float, float]:
    """Frames a second, and the processor time of one, which a busy machine does not change."""
    devtools = visitor.context.new_cdp_session(visitor.page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    before, frames = busy(), count()
    milliseconds = 1000 * (busy() - before) / frames
    print(f"{name}: {frames / SECONDS:.0f} frames a second, at {milliseconds:.1f} ms of work each")
    return frames / SECONDS, milliseconds


def server_seconds(server: psutil.Process, action: Callable[[], object]) -> float:
    """The processor time that the server uses during `action`."""
    before = sum(server.cpu_times()[:2])
    action()
    return sum(server.cpu_times()[:2]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pupils", type=int, default=30)
    options = parser.parse_args()

    with serve() as url, chromium() as browser:
        [server] = (p for p in psutil.Process().children() if "streamlit" in p.cmdline())
        first = Dragger(browser, url)
        rate, ours = frame_rate(first, "A drag", lambda: first.circle() or first.frames())
        first.page.mouse.up()
        expect(first.page.locator(".cover")).to_have_count(0)
        first.settle()
        _, plotlys = frame_rate(first, "Plotly alone", lambda: first.page.evaluate(REDRAW, SECONDS))
        print(
            f"A frame takes {ours / plotlys:.2f} of Plotly's work. Target: {LEAST_RATE} a second."
        )
        first.context.close()
        pupils = [Dragger(browser, url) for _ in range(options.pupils)]

        def drag() -> None:
            for step in Dragger.circle, Dragger.frames:
                for pupil in pupils:
                    step(pupil)

        def let_go() -> None:
            for pupil in pupils:
                pupil.page.mouse.up()
            for pupil in pupils:
                expect(pupil.page.locator(".cover")).to_have_count(0)

        start, dragging = time.monotonic(), server_seconds(server, drag)
        lasted = time.monotonic() - start
        resting = server_seconds(server, lambda: time.sleep(lasted))
        messages = sum(pupil.page.evaluate("window.sent") for pupil in pupils)
        print(
            f"{len(pupils)} pupils dragged for {lasted:.0f} s and sent {messages} messages. The "
            f"server worked {dragging:.2f} s, against {resting:.2f} s in as long a rest and "
            f"{server_seconds(server, let_go):.2f} s when they let go."
        )
    if rate < LEAST_RATE or messages:
        raise SystemExit("A target was missed.")


if __name__ == "__main__":
    main()
