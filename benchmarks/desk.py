"""How soon the review desk shows the next question, and what fifty answers cost in memory.

    python -m benchmarks.desk [ROWS]

The answers come from the keyboard, on 100,000 invented people unless told otherwise. The baseline
is a Streamlit app with one button. Times are taken in the page, from the key to the new text.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import Page

import erviz
from erviz.association.answers.resolving import resolved_again
from tests.browser.driver import Visitor, chromium, serve

ANSWERS = 50
BARE = """import streamlit as st
st.session_state.n = st.session_state.get("n", 0) + st.button("Next", shortcut="Y")
st.html(f"<table><thead><tr><th>{st.session_state.n}</th></tr></thead></table>")
"""
_WATCH = """() => {
    const shown = () => document.querySelector('thead')?.textContent
    const before = shown()
    window.took = new Promise(done => window.addEventListener('keydown', () => {
        const start = performance.now()
        const look = () => shown() && shown() !== before
            ? done(performance.now() - start) : requestAnimationFrame(look)
        look()
    }, {once: true, capture: true}))
}"""


def milliseconds(page: Page, key: str) -> float:
    page.wait_for_timeout(700)  # a quick reader
    page.evaluate(_WATCH)
    page.keyboard.press(key)
    return page.evaluate("window.took")


def at_the_desk(table: Path, bare: Path) -> None:
    with serve() as url, chromium() as browser:
        [server] = (p for p in psutil.Process().children() if "streamlit" in p.cmdline())
        visitor = Visitor(browser, url, height=800).open("/resolve")
        visitor.context.set_default_timeout(120_000)
        visitor.upload("opener", table)
        visitor.see("Resolve", within="confirm-columns")
        visitor.keyed("confirm-columns").get_by_role("button").first.click()
        visitor.see(table.name, within="file-bar")
        visitor.press("Review the doubts")
        visitor.see("Are A and B the same?")
        before = server.memory_info().rss
        with serve(script=bare) as other:
            plain = Visitor(browser, other).page
            plain.goto(other)
            plain.locator("thead").wait_for()
            times = np.array(
                [
                    (milliseconds(visitor.page, "yn"[k % 2]), milliseconds(plain, "y"))
                    for k in range(ANSWERS)
                ]
            )
        visitor.see(f"{ANSWERS} answered")
        ours, theirs = np.median(times, axis=0)
        print(
            f"The next question: {ours:.0f} ms in the median and {times[:, 0].max():.0f} at most. "
            f"A bare click takes {theirs:.0f} ms, so the ratio is {ours / theirs:.1f}. "
            f"The server's memory grew by {server.memory_info().rss / before - 1:.1%}."
        )


def after_a_change(table: Path) -> None:
    scenario, start = erviz.read_scenario(table, notify=str), time.process_time()
    posterior = erviz.resolve(scenario)
    whole = time.process_time() - start
    changes = {
        "seed": scenario.replace(parameters=scenario.parameters.updated(seed=1)),
        "rule": scenario.replace(rules=[erviz.Rule("different-if", "birth_date")]),
    }
    for name, changed in changes.items():
        start = time.process_time()
        resolved_again(posterior, changed)
        print(f"A new {name} takes {(time.process_time() - start) / whole:.2f} of a whole run.")


def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        table, bare = Path(folder, "people.csv"), Path(folder, "bare.py")
        erviz.simulate_records(rows, seed=1).drop(columns="entity").to_csv(table, index=False)
        bare.write_text(BARE)
        at_the_desk(table, bare)
        after_a_change(table)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
