"""Time a 10 × 10 sweep with 50 scenarios a cell, from the command line, on all local cores.

    python -m benchmarks.sweep

The baseline is a loop that calls `erviz.resolve` with its defaults on a sample of those scenarios.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

import erviz
from erviz.experiments.methods import resolve_quickly
from erviz.experiments.summaries import scenario_of

COMMAND = "experiment sweep --sigma 0.1:1:10 --rate 0.5:5:10 --scenarios 50"
LOOPED = 40


def main() -> None:
    for objects in (3, 10):  # compile the kernels of both methods, if that is still to do
        resolve_quickly(erviz.simulate(objects), "known")

    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "sweep.csv"
        start = time.perf_counter()
        command = [sys.executable, "-m", "erviz", *COMMAND.split(), "-o", output]
        subprocess.run(command, check=True, capture_output=True)
        seconds = time.perf_counter() - start
        table = pd.read_csv(output)
    print(
        f"{len(table):,} scenarios of {table['aliases'].mean():.1f} aliases on average "
        f"({table['aliases'].min()} to {table['aliases'].max()}; {table['sampled'].sum():,} "
        f"sampled): {seconds:.1f} s on {os.cpu_count()} cores. Target: 60 s."
    )

    start = time.perf_counter()
    for _, row in table.sample(LOOPED, random_state=0).iterrows():
        erviz.resolve(scenario_of(row))
    looped = (time.perf_counter() - start) * len(table) / LOOPED
    ratio = looped / seconds
    print(f"A plain loop, scaled up from {LOOPED}: {looped:.0f} s, {ratio:.0f} times as long.")


if __name__ == "__main__":
    main()
