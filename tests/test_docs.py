"""Run the manual's examples, top to bottom, each page in an empty folder.

A block marked `python` is executed. In one marked `sh`, each `erviz` command is, except those that
open the app. A block marked `csv NAME` is saved under that name for the examples after it.
"""

import re
import shlex
from pathlib import Path

import plotly.graph_objects as go
import pytest

from erviz.data import limits

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^( *)```(\w+) *(\S*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


def commands(block):
    for line in block.replace("\\\n", " ").splitlines():
        words = shlex.split(line.partition(" > ")[0], comments=True)
        if len(words) > 1 and words[0] in ("erviz", "./run") and words[1] not in ("app", "test"):
            yield words[1:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(go.Figure, "show", lambda figure: figure.to_json())
    text, names = page.read_text("utf-8"), {}
    for match in BLOCK.finditer(text):
        indent, language, file, body = match.groups()
        body = re.sub(f"^{indent}", "", body, flags=re.MULTILINE)
        if language == "csv" and file:
            Path(file).write_text(body, "utf-8")
        elif language == "python":
            above = "\n" * text.count("\n", 0, match.start(4))  # tracebacks give the page's line
            exec(compile(above + body, page, "exec"), names)
        elif language in ("sh", "bash", "shell"):
            for arguments in commands(body):
                finished = command(*arguments)
                assert finished.status == 0, f"erviz {shlex.join(arguments)}\n{finished.err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_their_headings(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    for file, heading in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / (file or page.name)
        assert target.exists()
        assert not heading or heading in anchors(target), file


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_page_of_limits_states_every_limit():
    stated = re.findall(r"\| ([\d,]+) \| `(\w+)` \|", (ROOT / "docs/limits.md").read_text("utf-8"))
    enforced = {name: f"{value:,}" for name, value in vars(limits).items() if name.isupper()}
    assert {name: value for value, name in stated} == enforced
