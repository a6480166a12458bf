"""Thirty browsers use the lessons while another resolves a large file, all on one server.

    python -m benchmarks.classroom DATA_FOLDER

The file is the folder's patents.csv. Its analyst starts again whenever it is done, so the server is
never without it. The baseline is the same class with no analyst. The browsers run here too, so
their drawing counts against the server. Exits with an error if a visitor meets an exception or
another's data, or if the job of a closed tab goes on.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from playwright.sync_api import Browser, WebSocket

from benchmarks.lessons import STOPWATCH
from erviz.ui.lessons.catalogue import LESSONS
from tests.browser.driver import EXCEPTION, JOB, Visitor, chromium, serve
from tests.browser.pupil import control_points, reveal

SECRET = "Zyxwarth"  # in the name of the analyst's file, and of a person in it
PAUSE = 10  # seconds between two clicks of one pupil
IDLE_SHARE = 0.1  # of a core
PATIENCE = 60  # seconds for the job of a closed tab to end


class Listener(Visitor):
    """A visitor who notes whether the server ever sends the secret."""

    def __init__(self, browser: Browser, url: str) -> None:
        super().__init__(browser, url, width=1024, height=768)
        self.told = False
        self.page.on("websocket", self._listen)

    def _listen(self, websocket: WebSocket) -> None:
        websocket.on("framereceived", self._read)

    def _read(self, frame: bytes | str) -> None:
        self.told |= SECRET in str(frame)


class Pupil(Listener):
    """Clicks along one control of a lesson."""

    def __init__(self, browser: Browser, url: str, seat: int) -> None:
        super().__init__(browser, url)
        self.number, self.dice = list(LESSONS)[seat % len(LESSONS)], random.Random(seat)
        lesson = LESSONS[self.number]
        reveal(self.open(f"/lessons?lesson={self.number}"))
        self.control = next(c for c in lesson.showing(lesson.on_reveal) if c.kind == "slider")
        self.points = control_points(self, self.number, self.control)
        self.point = None
        if self.control.name == "threshold":  # near ones join the same pairs, and show one picture
            self.points, self.point = [self.points[0], self.points[-1]], self.points[-1]

    def click(self) -> None:
        """Move the control, and do not wait for the picture."""
        self.point = self.dice.choice([point for point in self.points if point != self.point])
        self.page.evaluate(STOPWATCH)
        self.page.mouse.click(*self.point)

    def lap(self) -> float:
        """Milliseconds from the last click to its picture."""
        milliseconds = self.page.evaluate("window.lap")
        if milliseconds is None or self.page.locator(EXCEPTION).count():
            raise SystemExit(f"Lesson {self.number} failed, or did not answer a click.")
        return milliseconds


class Analyst(Listener):
    """Uploads the file and sets it going."""

    def __init__(self, browser: Browser, url: str, table: bytes) -> None:
        super().__init__(browser, url)
        upload = {"name": f"{SECRET}.csv", "mimeType": "text/csv", "buffer": table}
        self.open("/resolve").page.locator("input[type=file]").first.set_input_files(upload)
        self.keyed("confirm-columns").get_by_role("button").click()

    def finished(self) -> bool:
        """Whether the result is on show."""
        if self.page.locator(f"{EXCEPTION}, [data-testid=stAlertContentError]").count():
            raise SystemExit("The analyst met an error.")
        waiting = self.page.locator(f"{JOB}, .st-key-confirm").count()
        return not waiting and self.keyed("summary").get_by_test_id("stMetric").count() > 0


def with_secret(path: Path) -> bytes:
    """The file, with a first row that the preview and the result will hold."""
    header, _, rows = path.read_bytes().partition(b"\n")
    return b"\n".join([header, f"{SECRET},{SECRET},Quillon {SECRET},".encode(), rows])


def teach(pupils: list[Pupil], rounds: int, meanwhile: Callable[[], None]) -> list[float]:
    """Let the pupils click in turn, at random moments. Nobody waits for another's picture."""
    dice, laps = random.Random(0), []
    for turn, pupil in enumerate(pupils * rounds):
        due = time.monotonic() + dice.expovariate(len(pupils) / PAUSE)
        if turn >= len(pupils):
            laps.append(pupil.lap())
        pupil.click()
        meanwhile()
        pupil.page.wait_for_timeout(max(1000 * (due - time.monotonic()), 0))
    return laps + [pupil.lap() for pupil in pupils]


def report(name: str, laps: list[float], seconds: float, processor: float) -> float:
    slow = statistics.quantiles(laps, n=20, method="inclusive")[-1]
    print(
        f"{name}: median {statistics.median(laps):.0f} ms, 95th percentile {slow:.0f} ms, of "
        f"{len(laps)} clicks in {seconds:.0f} s. The server used {processor / seconds:.1f} cores.",
        flush=True,
    )
    return slow


def seconds_to_rest(server: psutil.Process) -> float:
    """How long the server takes to fall idle."""
    start = time.monotonic()
    while time.monotonic() - start < PATIENCE:
        waited = time.monotonic() - start
        if server.cpu_percent(interval=1) < 100 * IDLE_SHARE:
            return waited
    raise SystemExit(f"The server was still at work {PATIENCE} s after the tab was closed.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="a folder that holds patents.csv")
    parser.add_argument("--pupils", type=int, default=30)
    parser.add_argument("--rounds", type=int, default=6, help="clicks of each pupil")
    options = parser.parse_args()
    table = with_secret(options.data / "patents.csv")

    with serve() as url, chromium() as browser:
        [server] = (p for p in psutil.Process().children() if "streamlit" in p.cmdline())
        pupils = [Pupil(browser, url, seat) for seat in range(options.pupils)]

        def lesson(name: str, meanwhile: Callable[[], None]) -> float:
            start, used = time.monotonic(), sum(server.cpu_times()[:2])
            laps = teach(pupils, options.rounds, meanwhile)
            return report(name, laps, time.monotonic() - start, sum(server.cpu_times()[:2]) - used)

        def keep_busy() -> None:
            if analysts[-1].finished():
                analysts[-1].context.close()
                analysts.append(Analyst(browser, url, table))

        alone = lesson(f"{len(pupils)} pupils alone", lambda: None)
        analysts = [Analyst(browser, url, table)]
        crowded = lesson("Beside the analyst", keep_busy)
        print(f"That is {crowded / alone:.1f} times as long. Target: 2,000 ms.")

        while not analysts[-1].finished():
            analysts[-1].page.wait_for_timeout(500)
        pupils[0].go_to("Resolve a file")
        if any(pupil.told for pupil in pupils) or not analysts[-1].told:
            raise SystemExit("The analyst's data reached a pupil, or never reached the analyst.")
        memory = server.memory_info().rss / 1e6
        print(
            f"Files resolved: {len(analysts)}. No error or leak. The server holds {memory:.0f} MB."
        )

        leaver = Analyst(browser, url, table)
        leaver.page.locator(JOB).filter(has_text="Weighing").wait_for()
        leaver.context.close()
        print(f"The job of a closed tab ended within {seconds_to_rest(server) + 1:.0f} s.")


if __name__ == "__main__":
    main()
