"""A page with the what-if panel, driven without a browser."""

from unittest import mock

from streamlit.testing.v1 import AppTest

from erviz.data import silent
from erviz.ui.core import kept
from erviz.ui.core.state import Workspace
from erviz.ui.core.tabs import Tab
from erviz.ui.core.text import WORD_JOINER
from tests.browser.driver import ROOT


class Analyst:
    def __init__(self, scenario, pair=None, page=None):
        if page is None and scenario.mentions:
            page = "link" if scenario.mentions.columns.link else "resolve"
        page = page or "associations"
        name = page if page in ("resolve", "link") else "explorer"
        self.space = Workspace(name, scenario)
        self.space.pair = pair
        self.app = AppTest.from_file(ROOT / "pages" / f"{page}.py", default_timeout=120)
        self.app.session_state["tab"] = Tab({"workspaces": {name: self.space}})
        self.run()

    def run(self, **tabs):
        """Run the page, after choosing a tab for `whatif` or `entity`."""
        self.app.session_state["tab"].values |= {f"{name}-tab": tab for name, tab in tabs.items()}
        self.app.run()
        assert not self.app.exception
        return self

    def press(self, key_or_label):
        next(b for b in self.app.button if key_or_label in (b.key, b.label)).click()
        return self.run()

    def set(self, key, value):
        self.widget(key).set_value(value)
        return self.run()

    def widget(self, name):
        return self.app.get_by_key(self.app.session_state["bound-keys"].get(name, name))

    def upload(self, name, data, index=0):
        data = data.encode() if isinstance(data, str) else data
        self.app.file_uploader[index].upload(name, data)
        return self.run()

    def give(self, uploader, files):
        """Hand files, by name, to the uploader of that name."""
        box = next(x for x in self.app.file_uploader if x.key.startswith(f"{uploader}-round"))
        for name, data in files.items():
            box.upload(name, data.encode() if isinstance(data, str) else data)
        return self.run()

    def download(self, key_or_label):
        """Press a button, and give the file that it writes."""
        self.press(key_or_label)
        prepare = self.app.session_state["downloads"].pop()
        with mock.patch.object(kept, "tab", return_value=self.app.session_state["tab"]):
            return prepare().write(silent)

    def tables(self):
        """The HTML of the tables of cells."""
        return "\n".join(x.proto.body for x in self.app.get("html") if "<table" in x.proto.body)

    @property
    def counts(self):
        return {metric.label: metric.value for metric in self.app.metric}

    def said(self, *kinds):
        """The page's sentences as they read, less emphasis."""
        kinds = kinds or ("markdown", "caption", "info", "success", "warning", "error")
        text = "\n".join(element.value for kind in kinds for element in getattr(self.app, kind))
        return text.replace("**", "").replace(f"{WORD_JOINER}\\", "")

    @property
    def assumed(self):
        return [(x.kind, {x.a, x.b}) for x in self.space.scenario.assumptions if x.active]
