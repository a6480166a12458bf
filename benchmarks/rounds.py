"""What solving in rounds, or block by block, costs against sampling the whole file at once.

    python -m benchmarks.rounds DATA_FOLDER

Times cover inference and the table, from a problem that is already built. A gap is the difference
from a run of the whole-file sampler with four times the effort, over the pairs that either run puts
between 0.05 and 0.95. The sampler's own gap, with another seed, shows how much of that is chance.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import erviz
from erviz.association.answers.diagnostics import DOUBTFUL
from erviz.association.inference.solver import Built, Solver
from erviz.association.learning.fitting import prepare
from erviz.data import silent
from erviz.parallel.threads import on_threads

FILES = ("citeseer", "patents", "aminer", "sanctions_persons")
RUNS: dict[str, dict] = {
    "whole file, 4 × effort": {"method": "sampled", "effort": 4, "seed": 1},
    "whole file": {"method": "sampled"},
    "the default": {},
}


def solved(scenario: erviz.Scenario, built: Built, options: dict) -> erviz.Posterior:
    problem = replace(built.problem, parameters=built.problem.parameters.updated(**options))
    if options.get("method") == "sampled":  # with no outline, every unit is sampled
        problem = replace(problem, outline=None)
    solver = Solver(lambda *_: built._replace(problem=problem), silent)
    with on_threads(None):
        return erviz.Posterior(scenario, solver, solver.solve((), silent))


def gaps(posterior: erviz.Posterior, reference: erviz.Posterior) -> str:
    both = reference.pair_table().merge(posterior.pair_table(), "outer", ["a", "b"]).fillna(0)
    probabilities = both[["probability_x", "probability_y"]].to_numpy()
    gap = np.ptp(probabilities, axis=1)
    doubtful = (np.abs(probabilities - 0.5) <= 0.5 - DOUBTFUL).any(axis=1)
    return f"gap {gap[doubtful].mean():.3f}, and over 0.2 for {np.sum(gap > 0.2):,} pairs"


def main(folder: Path) -> None:
    for file in FILES:
        scenario = erviz.read_scenario(folder / f"{file}.csv")
        built = prepare(scenario, False, silent)[0](frozenset(), silent)
        for method in ("auto", "sampled"):  # load the kernels
            solved(scenario, built, {"method": method, "effort": 0.01})
        print(file)
        reference = None
        for label, options in RUNS.items():
            wall, cpu = time.perf_counter(), time.process_time()
            posterior = solved(scenario, built, options)
            table = posterior.table()
            cost = f"{time.perf_counter() - wall:5.1f} s, {time.process_time() - cpu:5.1f} s of CPU"
            gap = gaps(posterior, reference) if reference else ""
            reference = reference or posterior
            print(
                f"  {label:23} {cost}  F1 {erviz.score(table).pairwise_f1:.4f}  {gap}", flush=True
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
