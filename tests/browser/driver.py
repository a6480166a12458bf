"""A running app, a Chromium, and a visitor who drives one with the other.

The browser tests, the screenshot script and the benchmarks all use these.
"""

import json
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import TimeoutError as TooLate
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE = 90_000  # milliseconds; a page's first visit may have to compile its kernels
SHORT_WAITS = (1_000, 3_000, 10_000)

IDLE = (
    '[data-testid="stApp"][data-test-connection-state="CONNECTED"]'
    '[data-test-script-state="notRunning"]'
)
JOB = '[class*="st-key-job-"]'
EXCEPTION = '[data-testid="stException"]'
CHART = ".js-plotly-plot .main-svg"

_HOVERED = "point => point.closest('.js-plotly-plot')?._hoverdata?.length"
_CENTRE = """point => {
    point.scrollIntoViewIfNeeded()
    const {x, y, width, height} = point.getBoundingClientRect()
    return point.isConnected && [x + width / 2, y + height / 2]
}"""

expect.set_options(timeout=PATIENCE)


@contextmanager
def serve(port=None, log=None, script="app.py"):
    """Run the app as a user would, and give its address."""
    if port is None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
    command = [sys.executable, "-m", "streamlit", "run", str(script), f"--server.port={port}"]
    quiet = ["--server.headless=true", "--logger.hideWelcomeMessage=true", "--logger.level=warning"]
    server = subprocess.Popen(command + quiet, cwd=ROOT, stdout=log, stderr=log)
    try:
        url = f"http://127.0.0.1:{port}"
        _wait_until_healthy(url, server)
        yield url
    finally:
        server.terminate()
        try:
            server.wait(10)
        except subprocess.TimeoutExpired:
            server.kill()


def _wait_until_healthy(url, server):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + PATIENCE / 1000
    while server.poll() is None and time.monotonic() < deadline:
        try:
            direct.open(f"{url}/_stcore/health", timeout=2).close()
            return
        except OSError:
            time.sleep(0.1)
    raise RuntimeError(f"The app did not start at {url}.")


@contextmanager
def chromium():
    """The Chromium or Chrome on PATH, or else Playwright's own."""
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    with sync_playwright() as playwright:
        if path is None and not Path(playwright.chromium.executable_path).exists():
            raise FileNotFoundError("No Chromium on PATH. Try `playwright install chromium`.")
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


class Visitor:
    """One person with a browser of their own. `page` is Playwright's."""

    def __init__(self, browser, url, *, width=1280, height=900, theme="light", **options):
        self.url = url
        self.hosts = set()
        self.thrown = []  # errors that no script of the page caught
        self.context = browser.new_context(
            viewport={"width": width, "height": height}, color_scheme=theme, **options
        )
        self.context.set_default_timeout(PATIENCE)
        self.context.on("request", lambda request: self._note(request.url))
        self.page = self.context.new_page()
        self.page.on("websocket", lambda websocket: self._note(websocket.url))
        self.page.on("pageerror", lambda error: self.thrown.append(error.stack or error.message))

    def open(self, path="/"):
        """Follow a cold link, and wait for the page's first chart."""
        self.page.goto(path if path.startswith("http") else self.url + path)
        self.page.locator(f"{CHART}, {EXCEPTION}").first.wait_for()
        self.settle()
        return self

    def reload(self):
        """Reload, and wait for the page to be drawn."""
        self.page.reload()
        self.keyed("footer").wait_for()
        self.settle()

    def back(self):
        """Press the browser's Back button."""
        self.page.go_back()
        self.keyed("footer").wait_for()
        self.settle()

    def start_afresh(self):
        """Leave the app and drop the tab's key and the kept decisions, as in a new browser."""
        self.page.evaluate("window.onbeforeunload = null")
        self.page.goto(f"{self.url}/_stcore/health")
        self.page.evaluate("sessionStorage.clear(); localStorage.clear()")

    def go_to(self, title):
        """Change pages by the navigation bar, which keeps the session."""
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
        expect(self.page).to_have_title(re.compile(title))
        self.settle()

    def settle(self):
        """Wait until no script or job is running, and fail if the page shows an exception.

        Just after a click the old run still looks idle, so first wait for what should appear.
        """
        self.page.locator(f"{IDLE}:not(:has({JOB}))").wait_for()
        assert not self.page.locator(EXCEPTION).all_inner_texts()

    def see(self, text, within=None):
        """Wait for `text`, a string or a pattern, anywhere or inside the element of that key."""
        place = self.keyed(within) if within else self.page.get_by_test_id("stMain")
        failure = self.page.locator(EXCEPTION)
        if isinstance(text, str):  # literal text carries word joiners
            text = re.compile("\u2060?".join(map(_escape, text)))
        place.filter(has_text=text).or_(failure).first.wait_for()
        self.settle()

    def keyed(self, key):
        """The element that was given this `key`."""
        # A widget whose value was changed from elsewhere gets a suffix.
        return self.page.locator(f':is(.st-key-{key}, [class*="st-key-{key}--"])')

    def press(self, label):
        """Click the button, tab or segment with this label."""
        roles = [self.page.get_by_role(role, name=label) for role in ("button", "tab", "radio")]
        roles[0].or_(roles[1]).or_(roles[2]).locator("visible=true").first.click()

    def choose(self, key, option):
        """Pick an option of a select box, and open its list again if need be.

        A scroll closes the list, and Playwright may scroll in the very frame in which it clicks.
        """
        box = self.keyed(key).get_by_role("combobox")
        wanted = self.page.get_by_role("option", name=option).first
        for wait in SHORT_WAITS:
            box.click()
            with suppress(TooLate):
                return wanted.click(timeout=wait)
        box.click()
        return wanted.click()

    def upload(self, key, *paths):
        """Give files to the uploader of that key."""
        self.keyed(key).locator("input[type=file]").set_input_files(paths)

    def download(self, label):
        """Press a download button, and give the path of the file."""
        with self.page.expect_download() as download:
            self.press(label)
        return download.value.path()

    def click_point(self, key, index, trace=-1, during_job=False):
        """Click a marker of a chart with the mouse. `trace` counts the traces that have markers."""
        if not during_job:
            self.settle()
        traces = self.keyed(key).locator(".scatterlayer .trace:has(.point)")
        self.click_at(traces.nth(trace).locator(".point").nth(index))

    def click_bar(self, key, index, trace=-1):
        """Click a bar of a chart with the mouse."""
        self.settle()
        traces = self.keyed(key).locator(".barlayer .trace")
        self.click_at(traces.nth(trace).locator(".point").nth(index))

    def click_at(self, point, shift=0):
        """Click a point of a chart, or `shift` pixels to its right.

        Plotly clicks what it hovers, and Streamlit may draw a chart again under the mouse.
        """
        deadline = time.monotonic() + PATIENCE / 1000
        while time.monotonic() < deadline:
            if spot := point.evaluate(_CENTRE):
                x, y = spot[0] + shift, spot[1]
                self.page.mouse.move(x + 1, y)
                self.page.mouse.move(x, y)
                self.page.wait_for_timeout(100)  # Plotly hovers on a timer
                if point.evaluate(_HOVERED) and point.evaluate(_CENTRE) == spot:
                    self.page.mouse.click(x, y)
                    return
        raise TimeoutError(f"The mouse never came to rest on {point}.")

    def traces(self, key):
        """The data of a chart, as Plotly holds it."""
        chart = f"document.querySelector('.st-key-{key} .js-plotly-plot:has(.main-svg)')"
        found = self.page.wait_for_function(f"JSON.stringify({chart}?.data)")
        return json.loads(found.json_value())

    def strangers(self):
        """The hosts that this browser contacted besides the app's."""
        return self.hosts - {urlsplit(self.url).netloc}

    def _note(self, url):
        if not url.startswith(("data:", "blob:")):
            self.hosts.add(urlsplit(url).netloc)


def _escape(character):
    """A character as a pattern that Python and JavaScript read alike."""
    return character if character.isalnum() or ord(character) > 127 else f"\\x{ord(character):02x}"
