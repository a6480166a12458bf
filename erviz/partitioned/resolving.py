"""From a folder of Parquet files to another. The client only hands out the work."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from erviz.data import Parameters, Progress, silent
from erviz.data.progress import part as stretch
from erviz.io.output_folder import PART_NAME, draft_folder
from erviz.io.source import Notify, expanded, warn
from erviz.io.tables.parquet_parts import Part, parts_of
from erviz.io.targets import AnyPath
from erviz.parallel.cluster import Cluster, dask_cluster
from erviz.parallel.shuffle import Remote, later, shuffled
from erviz.partitioned import counts, reading, shards, ties, writing
from erviz.partitioned.keys import keying_of
from erviz.partitioned.rounds import Rounds

SHARD_ROWS = 32_000  # also those of the sample that the columns are judged on
# A shuffle has a parcel for every two parts, so the parts of a long table are several shards long.
FEW_PARTS, LONGEST_PART = 50, 3


@dataclass(frozen=True, eq=False)
class FolderResult:
    """What `resolve_folder` wrote."""

    rows: int
    entities: int
    shards: int
    columns: pd.DataFrame  # as `Posterior.columns()`
    warnings: tuple[str, ...]


def resolve_folder(
    folder: AnyPath,
    output: AnyPath,
    *,
    scheduler: str,
    effort: float | None = None,
    seed: int | None = None,
    progress: Progress = silent,
    notify: Notify = warn,
    **how: Any,
) -> FolderResult:
    """Resolve a folder of Parquet files on a Dask cluster, without passing it through this process.

    The result does not depend on the number of workers, or on losing some.

    Parameters
    ----------
    folder, output
        Every worker must see both at the same paths. `output` ends in .parquet, and becomes a
        folder with the rows in their order, and `cluster`, `canonical` and `confidence`.
    scheduler, effort, seed, progress, notify
        As in `resolve`.
    how
        The keywords of `read_scenario` that choose columns.

    Raises
    ------
    InputError
        If a file is unreadable, `output` holds anything but an earlier result, or the scheduler
        or its last worker is lost.
    """
    source, target = expanded(folder).resolve(), expanded(output).resolve()
    parameters = Parameters().updated(effort=effort, seed=seed)
    with draft_folder(target, source) as draft, dask_cluster(scheduler) as cluster:
        parts = cluster.result(cluster.start(parts_of, source, SHARD_ROWS))
        size, times = len(parts[0].rows), min(len(parts) // FEW_PARTS, LONGEST_PART)
        if times > 1:
            parts = cluster.result(cluster.start(parts_of, source, times * size))
        run = _Run(cluster, parts, size, parameters, draft, target, progress)
        sample = run.sample(how) if len(parts) > 2 else None  # a shard may be as long as two
        if sample is None:
            return run.as_a_whole(how, notify)
        for note in cluster.result(cluster.start(attrgetter("notes"), sample)):
            notify(note)
        return run.in_shards(sample)


@dataclass(frozen=True, eq=False)
class _Run:
    """Each step leaves its results on the workers. Dask makes a lost one again from its inputs."""

    cluster: Cluster
    parts: list[Part]
    shard_rows: int
    parameters: Parameters
    draft: Path
    target: Path
    progress: Progress

    @property
    def n_rows(self) -> int:
        return self.parts[-1].rows.stop

    def sample(self, how: dict[str, Any]) -> Remote | None:
        """The sample that says how to read the table, or None if it cannot be cut into shards."""
        start, parts = self.cluster.start, self.parts
        first = start(reading.sample_of, [start(Part.read, parts[0])], how)
        if not self.cluster.result(start(attrgetter("name_columns"), first)):
            return None
        wanted = -(-self.shard_rows // len(parts))
        picked = [start(reading.sampled_rows, part, first, wanted) for part in parts]
        self._wait(picked, 0, 0.05, "Sampling the rows")
        sample = start(reading.sample_of, picked, how)
        return sample if self.cluster.result(start(reading.is_divisible, sample)) else None

    def as_a_whole(self, how: dict[str, Any], notify: Notify) -> FolderResult:
        path = self.draft / PART_NAME.format(0)
        arguments = self.parts, how, self.parameters, path, self.target
        written = self.cluster.start(writing.write_whole, *arguments)
        self._wait([written], 0.05, 1, "Resolving on one worker")
        found, notes = self.cluster.result(written)
        for note in notes:
            notify(note)
        return FolderResult(self.n_rows, found.entities, 1, found.columns, found.warnings)

    def in_shards(self, sample: Remote) -> FolderResult:
        values = [self.cluster.start(reading.values_of, part, sample) for part in self.parts]
        self._wait(values, 0.05, 0.25, "Reading the cells")
        tied = self._ties(values, sample)
        values = self._with_totals(values, sample)
        table = self.cluster, self.parts, self.shard_rows, sample, self.parameters
        results, entities, taught, warnings = Rounds(*table, values, tied, self._wait).outcome()
        del values, tied
        self._write(results, entities)
        warnings[:0] = [f"In the shard that was learnt from: {x}" for x in taught.warnings]
        found = sum(entities), len(entities), taught.columns, tuple(warnings)
        return FolderResult(self.n_rows, *found)

    def _ties(self, values: list[Remote], sample: Remote) -> list[Remote]:
        keying, n = self.cluster.start(keying_of, sample), len(values)
        keys = [later(ties.keys_to_send, own, keying, n) for own in values]
        keys = shuffled(keys, ties.KEY_TYPES, n, are_large=True)
        found = [later(ties.shared_keys, own, n) for own in keys]
        found = shuffled(found, ties.TIE_TYPES, n, are_large=True)
        found = self.cluster.each(ties.strongest, found)
        self._wait(found, 0.25, 0.4, "Finding rows that look alike")
        return found

    def _with_totals(self, values: list[Remote], sample: Remote) -> list[Remote]:
        n = len(values)
        found = [later(counts.of_part, own, sample, k, n) for k, own in enumerate(values)]
        found = [later(counts.totals, own) for own in shuffled(found, counts.COUNT_TYPES, n)]
        found = shuffled(found, counts.TOTAL_TYPES, n)
        values = self.cluster.each(counts.with_totals, values, found, [sample] * n)
        self._wait(values, 0.4, 0.45, "Counting the values")
        return values

    def _write(self, results: list[Remote], entities: list[int]) -> None:
        starts = np.array([part.rows.start for part in self.parts])
        numbered = zip(results, accumulate(entities, initial=0), strict=False)
        results = [later(writing.addressed, own, before, starts) for own, before in numbered]
        results = shuffled(results, shards.RESULT_TYPES, len(self.parts))
        paths = [self.draft / PART_NAME.format(k) for k in range(len(self.parts))]
        targets = [self.target] * len(paths)
        written = self.cluster.each(writing.write_part, self.parts, results, paths, targets)
        self._wait(written, 0.95, 1, "Writing the table")

    def _wait(self, tasks: Sequence[Remote], first: float, last: float, stage: str) -> None:
        report = stretch(self.progress, first, last)
        self.cluster.wait(tasks, lambda done: report(done, stage))
