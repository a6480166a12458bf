"""Many simulated scenarios over a grid of parameters, as one tidy table."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, field, replace
from itertools import product
from math import prod
from typing import Any, Protocol

import pandas as pd

from erviz.data import InputError, Progress, limits, silent
from erviz.experiments.methods import MEASURES, check_method, judge
from erviz.experiments.setting import LABELS, Setting, scenario_seeds
from erviz.parallel.executors import as_finished

BATCH_SCENARIOS = 10

Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class Batch:
    """A few scenarios of one cell: the unit that is sent to a worker, and saved."""

    setting: Setting
    seeds: range
    methods: tuple[str, ...]


class Store(Protocol):
    """Where finished batches are kept: a dict, a cache or a `Journal`."""

    def get(self, batch: Batch, /) -> Rows | None: ...

    def __setitem__(self, batch: Batch, rows: Rows, /) -> None: ...


@dataclass(frozen=True)
class Sweep:
    """Which parameters vary, which stay, and which methods resolve each scenario.

    Every cell uses the same seeds, so neighbouring cells differ by their parameters, not by luck.

    Examples
    --------
    >>> len(Sweep({"sigma": [0.1, 0.5], "rate": [1, 2, 4]}).cells())
    6
    """

    axes: Mapping[str, Sequence[Any]]
    setting: Setting = field(default_factory=Setting)
    scenarios: int = 50  # in each cell
    methods: tuple[str, ...] = ("known",)
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "axes", {k: tuple(dict.fromkeys(v)) for k, v in self.axes.items()})
        object.__setattr__(self, "methods", tuple(dict.fromkeys(self.methods)))
        if not 1 <= len(self.axes) <= 2:
            raise InputError(f"The sweep varies {len(self.axes)} parameters. Vary one or two.")
        for name, values in self.axes.items():
            if name not in LABELS:
                raise InputError(f"Cannot vary {name!r}. Choose from {', '.join(LABELS)}.")
            if not values:
                raise InputError(f"The sweep has no value for {name}. Give at least one.")
        for method in self.methods or ("",):
            check_method(method)
        scenario_seeds(self.seed, self.scenarios)
        cure = "Use fewer values or fewer scenarios a cell."
        limits.enforce(len(self), limits.SWEEP_SCENARIOS, "scenarios in a sweep", cure)
        self.cells()  # refuses a bad cell now, and not an hour into the run

    def __len__(self) -> int:
        return self.scenarios * prod(map(len, self.axes.values()))

    def cells(self) -> list[Setting]:
        """The setting at each point of the grid."""
        grid = product(*self.axes.values())
        return [replace(self.setting, **dict(zip(self.axes, at, strict=True))) for at in grid]

    def batches(self) -> list[Batch]:
        """All the work, in rounds over the grid: a rough picture first, then a sharper one."""
        seeds, cells = scenario_seeds(self.seed, self.scenarios), self.cells()
        return [
            Batch(cell, seeds[start : start + BATCH_SCENARIOS], self.methods)
            for start in range(0, len(seeds), BATCH_SCENARIOS)
            for cell in cells
        ]

    def table(self, done: Mapping[Batch, Rows]) -> pd.DataFrame:
        """One row for each scenario and method in `done`, in an order that never varies."""
        place = {cell: k for k, cell in enumerate(self.cells())}
        batches = sorted(done, key=lambda batch: (place[batch.setting], batch.seeds.start))
        rows = [
            setting | row for b in batches for setting in [asdict(b.setting)] for row in done[b]
        ]
        columns = [*asdict(self.setting), "seed", "method", "aliases", "sampled", *MEASURES]
        return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(MEASURES, float))


def run_batch(batch: Batch, progress: Progress = silent) -> Rows:
    """Simulate a batch's scenarios and judge each method on each."""
    rows = []
    for k, seed in enumerate(batch.seeds):
        scenario = batch.setting.draw(seed)
        for method in batch.methods:
            progress(k / len(batch.seeds), "Resolving scenarios")
            known = {"seed": seed, "method": method, "aliases": len(scenario.aliases)}
            rows.append(known | judge(scenario, method, batch.setting))
    return rows


def run_sweep(
    sweep: Sweep,
    *,
    executor: Executor | None = None,
    saved: Store | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Run a sweep. The table is the same wherever it ran and however often it was interrupted.

    Parameters
    ----------
    sweep
        What to run.
    executor
        Where to run it; in this thread if None.
    saved
        Batches found here are not run again, and each finished one is added at once.
    """
    saved = {} if saved is None else saved
    batches = sweep.batches()
    done = {batch: rows for batch in batches if (rows := saved.get(batch)) is not None}
    missing = [batch for batch in batches if batch not in done]

    def report(*_: object) -> None:
        progress(len(done) / len(batches), "Resolving scenarios")

    finished = (
        ((batch, run_batch(batch, report)) for batch in missing)
        if executor is None
        else as_finished(executor, run_batch, missing, report)
    )
    for batch, rows in finished:
        done[batch] = saved[batch] = rows
        report()
    return sweep.table(done)
