"""Time and memory of name trees, from thousands of names to 100,000, beside all-pairs Levenshtein.

python -m benchmarks.name_scale [DATA_FOLDER]

The long lists take the folder's real names first, and are made up to size with invented ones.
"""

import sys
import time
from collections import defaultdict
from pathlib import Path
from random import Random

import pandas as pd

import erviz
from benchmarks.made_lists import made_list
from benchmarks.measuring import measure
from erviz.evaluation.string_baselines import similarities
from erviz.examples.name_lists import name_list

SIZES = (10_000, 100_000)
TIMED_ROWS = 200  # of the baseline's matrix; the time of the rest is in proportion


def long_list(folder: Path | None) -> list[str]:
    """Distinct names, entity by entity, so that any first part of them is as rich in variants."""
    tables = [made_list("people", max(SIZES))]
    if folder:
        files = ("wikipedia_train", "wikipedia_test", "citeseer", "patents")
        tables[:0] = [erviz.read_names(folder / f"{file}.csv").table for file in files]
    rows = pd.concat(tables).drop_duplicates("name").head(max(SIZES))
    entities = rows.groupby("entity")["name"].agg(list).tolist()
    Random(0).shuffle(entities)
    return [name for names in entities for name in names]


def fit(names: list[str]) -> tuple[float, str]:
    """Seconds, and a line about the fit. Loading or compiling the kernels is not counted."""
    erviz.fit_phylogeny(name_list())
    stages: dict[str, float] = defaultdict(float)
    start = last = time.perf_counter()

    def progress(_: float, stage: str) -> None:
        nonlocal last
        now = time.perf_counter()
        stages[stage] += now - last
        last = now

    fitted = erviz.fit_phylogeny(names, progress=progress)
    seconds = time.perf_counter() - start
    slowest = pd.Series(stages).nlargest(3).items()
    shares = (f"{stage.lower()} {spent / seconds:.0%}" for stage, spent in slowest)
    return seconds, f"{fitted.approximated:,} names approximated\n  {', '.join(shares)}"


def measured(label: str, names: list[str]) -> float:
    (seconds, line), _, megabytes = measure(fit, names)
    few, one = (_levenshtein_seconds(names[:rows], names) for rows in (TIMED_ROWS + 1, 1))
    baseline = (few - one) * len(names) / TIMED_ROWS / 2
    print(f"{label}, {len(names):,} names: {seconds:.1f} s, {megabytes:,} MB, {line}")
    print(f"  {seconds / baseline:.1f} times Levenshtein on all pairs (estimated)", flush=True)
    return seconds


def _levenshtein_seconds(a: list[str], b: list[str]) -> float:
    start = time.perf_counter()
    similarities("Levenshtein", a, b)
    return time.perf_counter() - start


def main(folder: Path | None = None) -> None:
    if folder:
        measured("Wikipedia", list(erviz.read_names(folder / "wikipedia_test.csv").names))
    names = long_list(folder)
    small, large = (measured("Mixed" if folder else "Invented", names[:size]) for size in SIZES)
    print(f"Ten times the names take {large / small:.1f} times as long")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:2]))
