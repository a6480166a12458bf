"""The steps from uploaded files to a scenario that one file and a pair of files have in common.

Nothing replaces the present scenario until it is confirmed.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from erviz.data import Mentions, Progress, Scenario
from erviz.data.originals import Originals
from erviz.io.formats.scenario_file import read_scenario_file
from erviz.io.source import File
from erviz.io.tables.reader import read_table, sheet_names
from erviz.io.tables.table import Table
from erviz.ui.core import jobs, kept, reading, state
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal
from erviz.ui.whatif import handover

OTHER_PAGES = {
    "associations": ("has positions, not names. The other pages show those.", "Associations"),
    "resolve": ("is about one table, and not a link between two.", "Resolve a file"),
    "link": ("links two tables.", "Link two files"),
}


@dataclass(frozen=True)
class Opening:
    """What a page is about to open. Its kept values and jobs have names that start on `prefix`."""

    space: Workspace
    prefix: str

    @property
    def files(self) -> dict[int, File]:
        """The uploaded files, by their place."""
        return kept.value(f"{self.prefix}-files", dict)

    @property
    def reread(self) -> Mentions | None:
        """The open table, while its columns are being chosen again."""
        mentions = kept.get(f"{self.prefix}-reread")
        return mentions if mentions is self.space.scenario.mentions else None

    def hold(self, files: Mapping[int, File]) -> None:
        """Start on these files."""
        self.close()
        self.files.update(sorted(files.items()))
        names = " and ".join(f"“{file.name}”" for file in self.files.values())
        verb = "was" if len(files) == 1 else "were"
        kept.at_stake(self.prefix, f"{names}, which {verb} being opened")

    def add(self, files: Sequence[File]) -> None:
        """Take more files after those that are held."""
        self.files.update(enumerate(files, len(self.files)))

    def choose_columns_again(self) -> None:
        """Start on the table that is open."""
        self.close()
        kept.put(f"{self.prefix}-reread", self.space.scenario.mentions)

    def close(self) -> None:
        """Drop the files and the choices."""
        kept.drop_all(f"{self.prefix}-")
        kept.at_stake(self.prefix, None)
        jobs.forget_all(f"{self.prefix}-")

    def examples(self, examples: Mapping[str, Callable[[], Scenario]]) -> None:
        """A way back to the first example or, from an example, on to the next."""
        space, names = self.space, list(examples)
        if not space.scenario.uploaded:
            name = names[(space.view.get("example", 0) + 1) % len(names)]

            def move_on() -> None:
                space.open(examples[name]())
                space.view["example"] = names.index(name)

            if len(names) > 1:
                st.button(f"Example: {name}", key="other-example", on_click=move_on)
            return
        label = "Back to the example"
        with st.popover(label) if space.unsaved else st.container(width="content"):
            label = "Leave it anyway" if warn_of_unsaved_work(space) else label
            st.button(label, on_click=lambda: space.open(examples[names[0]]()))

    def session(self, file: File) -> None:
        """Open a saved session, on this page or on the one that shows its kind."""
        slot = f"{self.prefix}-session"
        saved = jobs.run(
            slot, file, lambda _: read_scenario_file(file), label="Opening the session"
        )
        if saved is None:
            return
        page, label = "associations", "Open it anyway"
        if saved.mentions is not None:
            page = "link" if saved.mentions.columns.link else "resolve"
            saved = saved.replace(uploaded=True, title=saved.title or file.name)
        name, is_here = page.replace("associations", "explorer"), page == self.space.name
        if not is_here:
            st.info(f"This session {OTHER_PAGES[page][0]}")
            label = f"Open it under {OTHER_PAGES[page][1]}"
        space = state.workspaces().get(name)
        must_ask = (space and warn_of_unsaved_work(space)) or not is_here
        if must_ask and not st.button(label, type="primary"):
            return
        state.workspace(name, (lambda: saved) if saved.mentions else None).open(saved)
        self.close()
        if is_here:
            st.rerun()
        st.switch_page(f"pages/{page}.py")

    def table(self, place: int, heading: str) -> Table | None:
        """A file's table, under controls for what may have been misread."""
        file, name = self.files[place], f"{self.prefix}-{place}" if place else self.prefix
        sheets = jobs.run(f"{name}-sheets", file, lambda _: sheet_names(file), label="Reading")
        if sheets is None:
            return None
        how: dict[str, Any] = {}
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.markdown(heading, width="stretch", anchors=False)
            if len(sheets) > 1:
                how["sheet"] = reading.sheet_choice(f"{name}-sheet", sheets)
            if file.is_text:
                how["encoding"] = reading.encoding_choice(f"{name}-encoding")
            if file.format == "text":
                how["separator"] = reading.separator_choice(f"{name}-separator")
            if file.format == "text" or file.is_workbook:
                how["header_line"] = reading.header_line_choice(f"{name}-header-line")
        return jobs.run(
            f"{name}-table",
            (file, *how.items()),
            lambda progress: read_table(file, **how, progress=progress),
            label="Reading the table",
        )

    def confirm(
        self,
        label: str,
        request: Hashable,
        build: Callable[[Progress], Scenario] | None,
        is_newer: Callable[[Mentions], bool],
    ) -> bool:
        """The button that opens what `build` makes of the choices in `request`. True once it has.

        `is_newer` guesses whether that is a newer export of the table that is open.
        """
        space, present, slot = self.space, self.space.scenario, f"{self.prefix}-scenario"

        def confirmed() -> None:
            jobs.forget(slot)
            kept.put(f"{self.prefix}-confirmed", request)

        is_reread, carry = self.reread is not None, False
        if not is_reread:
            warn_of_unsaved_work(space)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                label, type="primary", key="confirm-columns", disabled=not build, on_click=confirmed
            )
            if present.uploaded and present.mentions is not None and not is_reread:
                assumed = counted(len(present.assumptions), "assumption")
                carry = st.checkbox(
                    f"This is a newer export: keep the ids, and my {assumed}, settings and notes",
                    **kept.widget(f"{self.prefix}-carry", is_newer(present.mentions)),
                )
        if build is None or kept.get(f"{self.prefix}-confirmed") != request:
            return False
        known = space.known_posterior()

        def work(progress: Progress) -> tuple[Scenario, handover.Carried | None]:
            scenario = build(progress)
            if is_reread:  # other columns have other rates, but the entities keep their ids
                scenario = scenario.replace(title=present.title, uploaded=present.uploaded)
                found = handover.carried(handover.session(present, known), scenario)
                return scenario, found._replace(scenario=found.scenario.replace(learnt=None))
            if not carry:
                return scenario, None
            return scenario, handover.carried(handover.session(present, known), scenario)

        if (found := jobs.run(slot, (request, carry), work, label="Reading the rows")) is None:
            return False
        scenario, carried = found
        if not is_reread:
            space.open(scenario)
        if carried:
            handover.take(space, carried, amend=not is_reread)
        self.close()
        return True


def warn_of_unsaved_work(space: Workspace) -> bool:
    """Whether there is any, which is then said."""
    if unsaved := space.unsaved and space.scenario.uploaded:
        title = literal(space.scenario.title)
        st.warning(f"Your work on **{title}** is not saved. **Save** it first, to keep it.")
    return unsaved


def table_of(name: str, frame: pd.DataFrame, originals: Originals | None = None) -> Table:
    """Rows that were read already, as a table again."""
    return Table(
        name, frame, np.arange(1, len(frame) + 1), "row", originals=originals or Originals()
    )


def mostly_among(earlier: Mentions, names: Sequence[str] | set[str]) -> bool:
    """Whether these are most of the names of an earlier table."""
    known, sample = set(names), earlier.names[:: 1 + len(earlier) // 1_000]
    return 2 * sum(name in known for name in sample) > len(sample)
