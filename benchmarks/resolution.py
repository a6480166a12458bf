"""Accuracy, calibration, time and memory of `resolve` on real files, beside Splink.

    python -m benchmarks.resolution DATA_FOLDER

The folder holds citeseer.csv, patents.csv and aminer.csv, and three lists of aliases on which
`resolve` is set beside `phylogeny`. Each time runs from the file to the result, in a new process.
Splink's "best" threshold is picked with the truth; erviz has none.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

import erviz
from benchmarks.measuring import measure
from benchmarks.splink_peer import scored_pairs
from erviz.cli.compile import compile_kernels
from erviz.evaluation import truth
from erviz.evaluation.metrics import calibration_error, reliability
from erviz.trees.labels import components

LISTS = ("wikipedia_test", "sanctions_persons", "sanctions_organisations")
FILES = ("citeseer", "patents", "aminer")
SETTINGS: dict[str, dict[str, Any]] = {
    "erviz": {},
    "erviz --no-namesakes": {"namesakes": False},
    "and --network none": {"namesakes": False, "network": "none"},
}
THRESHOLDS = expit(np.arange(-10, 17, 0.25))


def resolved(path: Path, options: dict[str, Any]) -> str:
    posterior = erviz.resolve(erviz.read_scenario(path), **options)
    errors = {name: calibration_error(t) for name, t in truth.reliabilities(posterior).items()}
    f1 = erviz.score(posterior.table()).pairwise_f1
    return f"F1 {f1:.4f}  ECE {errors['Pairs']:.3f}  of confidence {errors['Confidence']:.3f}"


def grown(path: Path) -> str:
    return f"F1 {erviz.score(erviz.fit_phylogeny(erviz.read_names(path)).table()).pairwise_f1:.4f}"


def splink_scores(pairs: pd.DataFrame, path: Path) -> str:
    entities = pd.read_csv(path, dtype=str, keep_default_na=False)["entity"].to_numpy(object)
    ends, probability = pairs[["a", "b"]].to_numpy(), pairs["probability"].to_numpy()

    def f1(threshold: float) -> float:
        clusters = components(len(entities), ends[probability >= threshold])
        return erviz.score(clusters, entities).pairwise_f1

    first, second = entities[ends.T]
    known = (first != "") & (second != "")
    error = calibration_error(reliability(probability[known], (first == second)[known]))
    fixed = f"at 0.5 {f1(0.5):.4f}, at 0.95 {f1(0.95):.4f}"
    return f"F1 {max(map(f1, THRESHOLDS)):.4f}  ECE {error:.3f}  {fixed}"


def main(folder: Path) -> None:
    compile_kernels()
    for file in FILES:
        path = folder / f"{file}.csv"
        peer = measure(scored_pairs, path)
        lines = [("Splink, best", splink_scores(peer.result, path), peer)]
        for label, options in SETTINGS.items():
            ours = measure(resolved, path, options)
            lines.append((label, ours.result, ours))
        print(file)
        for label, scores, run in lines:
            cost = f"{run.seconds:5.1f} s ({run.seconds / peer.seconds:.2f} of Splink's)"
            print(f"  {label:21} {scores:52} {cost} {run.megabytes:6,} MB", flush=True)
    for file in LISTS:
        path = folder / f"{file}.csv"
        print(file)
        for label, run in (
            ("resolve", measure(resolved, path, {})),
            ("phylogeny", measure(grown, path)),
        ):
            print(f"  {label:21} {run.result:52} {run.seconds:5.1f} s", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
