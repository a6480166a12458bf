"""Time from letting go of an alias to the painted heatmap, at the paper's nine aliases.

    python -m benchmarks.canvas

The baseline is a click on a bare Streamlit button that redraws one 9 × 9 Plotly heatmap, which is
the least that any such page can take on the same machine.
"""

import statistics
import tempfile
from pathlib import Path

from tests.browser.drawing import Canvas, middle
from tests.browser.driver import Visitor, chromium, serve

LAPS = 20
BARE_PAGE = """
import numpy as np, plotly.graph_objects as go, streamlit as st
st.button("Redraw")
st.plotly_chart(go.Figure(go.Heatmap(z=np.random.rand(9, 9).tolist())), key="heatmap")
"""

# Resolves just after the first frame that shows other cells than there were at the release.
STOPWATCH = """() => {
    const cells = () => {
        const chart = document.querySelector('.st-key-heatmap .js-plotly-plot:has(.hm image)')
        return chart?.data && JSON.stringify(chart.data[0].z)
    }
    window.lap = new Promise(done => addEventListener('pointerup', event => {
        const before = cells()
        const look = () => cells() && cells() !== before
            ? setTimeout(() => done(performance.now() - event.timeStamp))
            : requestAnimationFrame(look)
        look()
    }, {once: true, capture: true}))
}"""


def lap(visitor: Visitor, start: tuple[float, float], end: tuple[float, float]) -> float:
    """Milliseconds for one drag. It never rests, so no preview gives the server a head start."""
    page = visitor.page
    page.mouse.move(*start)
    page.wait_for_timeout(500)
    page.evaluate(STOPWATCH)
    page.mouse.down()
    page.mouse.move(*end)
    page.mouse.up()
    milliseconds = page.evaluate("window.lap")
    visitor.settle()
    return milliseconds


def report(name: str, laps: list[float]) -> float:
    laps = sorted(laps[2:])  # the first laps warm the browser up
    median = statistics.median(laps)
    print(f"{name}: median {median:.0f} ms, best {laps[0]:.0f}, worst {laps[-1]:.0f}")
    return median


def main() -> None:
    laps = range(LAPS + 2)
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        with serve() as url:
            visitor = Visitor(browser, url).open("/")
            canvas = Canvas(visitor)
            x, y = canvas.centre("2")
            ends = [(x - 20 - 3 * k, y + 12 * (k % 2)) for k in laps]
            ours = report("Canvas", [lap(visitor, canvas.centre("2"), end) for end in ends])
            visitor.context.close()

        bare = Path(folder) / "bare.py"
        bare.write_text(BARE_PAGE)
        with serve(script=bare) as url:
            visitor = Visitor(browser, url).open("/")
            button = middle(visitor.page.get_by_role("button", name="Redraw"))
            floor = report("Bare page", [lap(visitor, button, button) for _ in laps])
    print(f"The canvas takes {ours / floor:.2f} times as long as the bare page. Target: 300 ms.")


if __name__ == "__main__":
    main()
