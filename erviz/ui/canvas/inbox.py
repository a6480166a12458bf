"""The edits that the canvas reports, each applied once and in order."""

import threading
from collections.abc import Iterable
from typing import Any
from uuid import uuid4

from erviz.data import InputError, Scenario, edits
from erviz.examples.typed_records import is_typed, linked, unlinked
from erviz.ui.core.state import Workspace


class Inbox:
    """The browser repeats every edit until it hears back, so those already seen are skipped.

    Nothing here calls Streamlit, which may end a run at any such call and so lose an edit.
    """

    def __init__(self) -> None:
        self.seen = 0
        self.name = uuid4().hex  # after a restart, the browser repeats edits meant for another
        self._refusal: tuple[int, str] | None = None
        self._lock = threading.Lock()  # a run that is ending overlaps the next

    def receive(self, space: Workspace, queue: Iterable[dict[str, Any]]) -> None:
        """Apply the edits that are new."""
        with self._lock:
            for edit in queue:
                if edit["inbox"] == self.name and edit["serial"] > self.seen:
                    try:
                        _apply(space, edit["kind"], edit["values"], edit["amend"])
                    except InputError as error:
                        self._refusal = space.revision, str(error)
                    self.seen = edit["serial"]

    def refusal(self, space: Workspace) -> str | None:
        """Why an edit was refused, until the scenario next changes."""
        return self._refusal[1] if self._refusal and self._refusal[0] == space.revision else None


def _apply(space: Workspace, kind: str, values: list[Any], amend: bool = False) -> None:
    match kind:
        case "undo":
            space.undo()
        case "redo":
            space.redo()
        case "clear":
            space.open(Scenario(parameters=space.scenario.parameters))
        case "pair":
            space.select_pair(*values)
        case _ if is_typed(space.scenario):
            space.edit(_with_partners(space.scenario, kind, values))
        case _:
            space.edit(_EDITS[kind](space.scenario, *values), amend=amend)


def _with_partners(scenario: Scenario, kind: str, values: list[Any]) -> Scenario:
    match kind, values:
        case "transact", [a, b]:
            return linked(scenario, a, b)
        case "count", [a, b, 0]:
            return unlinked(scenario, a, b)
    raise InputError("Only links are drawn here. Edit the records in their table.")


_EDITS: dict[str, Any] = {
    "add": edits.add_alias,
    "move": edits.move_alias,
    "rename": edits.rename_alias,
    "remove": edits.remove_alias,
    "count": edits.set_count,
    "transact": edits.add_transaction,
}
