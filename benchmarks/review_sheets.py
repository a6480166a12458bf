"""How much of the error two review sheets remove, when they are answered from the truth.

    python -m benchmarks.review_sheets DATA_FOLDER

The folder holds records/chicago.csv.gz, cora.csv.gz and aminer.csv.gz. The error is 1 − F1.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

import erviz

FILES = ("cora", "chicago", "aminer")
SHEETS, QUESTIONS = 2, 50


def scores(table: pd.DataFrame) -> list[float]:
    """Pairwise F1 with no answers, and after each sheet."""
    scenario = erviz.read_scenario(table, notify=lambda _: None)
    entity = table.set_index("record_id")["entity"]
    posterior, sheets = erviz.resolve(scenario), []
    found = [erviz.score(posterior.table()).pairwise_f1]
    for _ in range(SHEETS):
        sheet = posterior.review_sheet(QUESTIONS)
        same = sheet["a"].map(entity) == sheet["b"].map(entity)
        sheets.append(sheet.assign(answer=np.where(same, "yes", "no")))
        posterior = erviz.resolve(scenario, answers=sheets)
        found.append(erviz.score(posterior.table()).pairwise_f1)
    return found


def main(folder: Path) -> None:
    removed = []
    for name in FILES:
        table = pd.read_csv(folder / f"records/{name}.csv.gz", dtype="str", keep_default_na=False)
        found = scores(table)
        removed.append(1 - (1 - found[-1]) / (1 - found[0]))
        steps = " → ".join(f"{f1:.3f}" for f1 in found)
        print(f"{name:8}  F1 {steps}  error removed {removed[-1]:.0%}", flush=True)
    print(f"On average {np.mean(removed):.0%}")


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
