"""From a folder of Parquet files to another. The client only hands out the work."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import attrgetter, getitem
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
from erviz.parallel.shuffle import TO, Remote, later, shuffled
from erviz.partitioned import blocks, reading, shards, writing
from erviz.partitioned.keys import keying_of

SHARD_ROWS = 32_000  # also those of a part, and of the sample that the columns are judged on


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
        run = _Run(cluster, parts, parameters, draft, target, progress)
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
        wanted = -(-len(parts[0].rows) // len(parts))
        picked = [start(reading.sampled_rows, part, first, wanted) for part in parts]
        self._wait(picked, 0, 0.05, "Sampling the rows")
        sample = start(reading.sample_of, picked, how)
        return sample if self.cluster.result(start(reading.is_divisible, sample)) else None

    def as_a_whole(self, how: dict[str, Any], notify: Notify) -> FolderResult:
        path = self.draft / PART_NAME.format(0)
        arguments = self.parts, how, self.parameters, path, self.target
        written = self.cluster.start(writing.write_whole, *arguments)
        [(found, notes)] = self._results([written], 0.05, 1, "Resolving on one worker")
        for note in notes:
            notify(note)
        return FolderResult(self.n_rows, found.entities, 1, found.columns, found.warnings)

    def in_shards(self, sample: Remote) -> FolderResult:
        values = [self.cluster.start(reading.values_of, part, sample) for part in self.parts]
        self._wait(values, 0.05, 0.25, "Reading the cells")
        tables, n_cut = self._shards(values, sample)
        del values
        results, found = self._solved(tables, sample)
        del tables
        self._write(results, [own.entities for own in found])
        warnings = [f"In the shard that was learnt from: {x}" for x in found[0].warnings]
        if n_cut:
            warnings.append(
                f"{n_cut:,} rows are so alike that they did not fit one shard. Those in different "
                "shards were not compared, so an entity among them may have several ids."
            )
        entities = sum(own.entities for own in found)
        return FolderResult(self.n_rows, entities, len(found), found[0].columns, tuple(warnings))

    def _shards(self, values: list[Remote], sample: Remote) -> tuple[list[Remote], int]:
        cluster, n = self.cluster, len(values)
        keying = cluster.start(keying_of, sample)
        keys = [later(blocks.keys_to_send, own, keying, n) for own in values]
        ties = [
            later(blocks.ties, own, n)
            for own in shuffled(keys, blocks.KEY_TYPES, n, are_large=True)
        ]
        ties = cluster.each(blocks.strongest, shuffled(ties, blocks.TIE_TYPES, n, are_large=True))
        self._wait(ties, 0.25, 0.4, "Finding rows that look alike")

        dealt = cluster.start(blocks.shards_of, ties, self.n_rows, len(self.parts[0].rows) + 1)
        n_shards, n_cut = cluster.result(cluster.start(_counted, dealt))
        places = [cluster.start(_places, dealt, part.rows) for part in self.parts]
        rows = [later(_addressed, *own) for own in zip(values, places, strict=True)]
        types = cluster.result(cluster.start(reading.value_types, sample))
        tables = cluster.each(shards.in_order, shuffled(rows, types, n_shards))
        self._wait(tables, 0.4, 0.45, "Dealing out the blocks")
        return tables, n_cut

    def _solved(
        self, tables: list[Remote], sample: Remote
    ) -> tuple[list[Remote], list[shards.Findings]]:
        cluster, n = self.cluster, len(tables)
        n_fields = cluster.start(len, cluster.start(attrgetter("fields"), sample))
        counts = [later(shards.value_counts, own, k, n_fields, n) for k, own in enumerate(tables)]
        counts = [
            later(shards.counts_elsewhere, x) for x in shuffled(counts, shards.COUNT_TYPES, n)
        ]
        counts = cluster.each(pd.DataFrame.copy, shuffled(counts, shards.ELSEWHERE_TYPES, n))
        self._wait(counts, 0.45, 0.5, "Counting the values")

        solved: list[Remote] = []
        found: list[Remote] = []
        for table, elsewhere in zip(tables, counts, strict=True):
            whole = sample, self.parameters, self.n_rows, found[0] if found else None
            solved.append(cluster.start(shards.solved, table, elsewhere, *whole))
            found.append(cluster.start(getitem, solved[-1], 1))
        self._wait(found[:1], 0.5, 0.5, "Learning how each column varies")
        findings = self._results(found, 0.5, 0.95, "Solving the shards")
        return [later(getitem, own, 0) for own in solved], findings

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

    def _results(self, tasks: Sequence[Remote], first: float, last: float, stage: str) -> list:
        self._wait(tasks, first, last, stage)
        return self.cluster.result(self.cluster.start(list, tasks))


def _counted(dealt: tuple[np.ndarray, int]) -> tuple[int, int]:
    return int(dealt[0].max()) + 1, dealt[1]


def _places(dealt: tuple[np.ndarray, int], rows: range) -> np.ndarray:
    return dealt[0][rows.start : rows.stop].copy()


def _addressed(values: pd.DataFrame, places: np.ndarray) -> pd.DataFrame:
    return values.assign(**{TO: places})
