"""Time from a click on each of the lessons' controls to the painted picture.

    python -m benchmarks.lessons

The server is new, so most clicks ask for a screen that nobody has seen. The baseline is a bare
Streamlit page whose one button redraws a heatmap.
"""

import statistics
import tempfile
import time
from pathlib import Path

from erviz.ui.lessons.catalogue import LESSONS
from tests.browser.driver import Visitor, chromium, serve
from tests.browser.pupil import control_points, reveal, set_control

BARE_PAGE = """
import numpy as np, plotly.graph_objects as go, streamlit as st
st.button("Redraw")
st.plotly_chart(go.Figure(go.Heatmap(z=np.random.rand(9, 9).tolist())), key="heatmap")
"""

# Resolves just after the first frame that shows another picture than there was at the release.
STOPWATCH = """() => {
    const picture = () => {
        const chart = document.querySelector('.js-plotly-plot:has(.main-svg .trace, .hm image)')
        return chart?.data && JSON.stringify([chart.data, chart.layout.shapes])
    }
    const before = picture()
    window.lap = new Promise(done => addEventListener('pointerup', event => {
        const look = () => picture() && picture() !== before
            ? setTimeout(() => done(performance.now() - event.timeStamp))
            : performance.now() - event.timeStamp > 20000 ? done(null) : requestAnimationFrame(look)
        look()
    }, {once: true, capture: true}))
}"""
CLICKS = 4  # on each control


def click(visitor: Visitor, point: tuple[float, float]) -> float | None:
    """Milliseconds until a click has changed the picture. Two thresholds may give the same one."""
    visitor.page.mouse.move(*point)
    visitor.page.wait_for_timeout(400)
    visitor.page.evaluate(STOPWATCH)
    visitor.page.mouse.click(*point)
    milliseconds = visitor.page.evaluate("window.lap")
    visitor.settle()
    return milliseconds


def time_lesson(visitor: Visitor, number: str) -> list[float]:
    """Reveal a lesson, then click along each of its controls."""
    lesson, laps = LESSONS[number], []
    reveal(visitor)
    for control in sorted(lesson.controls, key=lambda control: control.kind == "buttons"):
        if control.when:
            set_control(visitor, number, *control.when)
        points = control_points(visitor, number, control)
        found = [click(visitor, point) for point in points[:: -(-len(points) // CLICKS)]]
        if not any(found):
            raise RuntimeError(f"No click on {control.name!r} of lesson {number} changed anything.")
        laps += filter(None, found)
    return laps


def main() -> None:
    everything = []
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        with serve() as url:
            visitor = Visitor(browser, url, width=1024, height=768)
            for number, lesson in LESSONS.items():
                start = time.perf_counter()
                visitor.open(f"/lessons?lesson={number}")
                opening = time.perf_counter() - start
                everything += (laps := time_lesson(visitor, number))
                print(
                    f"{number} {lesson.title:34} median {statistics.median(laps):4.0f} ms, worst "
                    f"{max(laps):4.0f} of {len(laps)} clicks; first opening {opening:.1f} s",
                    flush=True,
                )
            visitor.context.close()

        bare = Path(folder) / "bare.py"
        bare.write_text(BARE_PAGE)
        with serve(script=bare) as url:
            visitor = Visitor(browser, url).open("/")
            box = visitor.page.get_by_role("button", name="Redraw").bounding_box()
            floor = statistics.median(
                click(visitor, (box["x"] + 9, box["y"] + 9)) for _ in range(11)
            )
    median, slow = statistics.median(everything), statistics.quantiles(everything, n=20)[-1]
    print(
        f"All controls: median {median:.0f} ms, 95th percentile {slow:.0f} ms. Target: 300 ms.\n"
        f"The median is {median / floor:.2f} times that of a bare page, {floor:.0f} ms."
    )


if __name__ == "__main__":
    main()
