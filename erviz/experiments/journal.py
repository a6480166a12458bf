"""The finished batches of a sweep, on disk, so that an interrupted sweep can resume."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from erviz.data import InputError
from erviz.experiments.sweep import Batch, Rows


class Journal:
    """A SQLite file. A batch is stored whole or not at all, under all that defines it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._run("CREATE TABLE IF NOT EXISTS batches (batch TEXT PRIMARY KEY, rows TEXT)")

    def get(self, batch: Batch, /) -> Rows | None:
        """The rows of a batch, if it has finished."""
        found = self._run("SELECT rows FROM batches WHERE batch = ?", repr(batch))
        return json.loads(found[0]) if found else None

    def __setitem__(self, batch: Batch, rows: Rows, /) -> None:
        self._run("REPLACE INTO batches VALUES (?, ?)", repr(batch), json.dumps(rows))

    def _run(self, statement: str, *values: str) -> Any:
        try:
            with closing(sqlite3.connect(self.path)) as database, database:
                return database.execute(statement, values).fetchone()
        except sqlite3.Error as error:
            raise InputError(
                f"{self.path}: cannot keep the sweep's progress here ({error}). Choose a folder "
                "that exists and has room, or delete this file to start again."
            ) from None
