"""Accuracy, calibration and CPU time on every labelled table, beside the last run's.

    python -m benchmarks.league DATA_FOLDER [NAME]... [--peer]

The folder holds records/ and business/, each with NAME.csv.gz files and a tasks.json that says how
each is run. erviz gets no labels, and no options but those. `--peer` also runs TF-IDF, at the
threshold that the truth favours. The figures are kept in .league.json.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.scoring import Table, honesty, read_csv

# Only LONE_TEXT and LONE_CROWD were picked after a run on these, whose last called for them.
SET_ASIDE = (
    "nyc_funding",
    "poi_pittsburgh",
    "alaska_cameras",
    "review_respiratory",
    "autofj_hospital",
)
LAST_RUN = Path(__file__).parents[1] / ".league.json"
FIGURES = ("f1", "precision", "recall", "calibration", "sure", "sure_right", "cpu", "peer")


def tables(folder: Path) -> Iterator[Table]:
    for part in (folder / "business", folder / "records"):
        for name, task in json.loads((part / "tasks.json").read_text()).items():
            yield Table(name, part, task["command"] == "link", tuple(task.get("flags", ())))


def run(table: Table) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        inputs, out = [], Path(scratch, "out.csv")
        for k, rows in enumerate(table.blind()):
            inputs.append(Path(scratch, f"{k}.csv"))
            rows.to_csv(inputs[-1], index=False)
        command = ["link" if table.is_link else "resolve", *inputs, *table.flags, "-o", out]
        quiet = subprocess.DEVNULL
        child = subprocess.Popen(
            [sys.executable, "-m", "erviz", *command], stdout=quiet, stderr=quiet
        )
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            return {"f1": 0.0}
        figures = _of_links if table.is_link else _of_rows
        return figures(table, read_csv(out)) | {"cpu": usage.ru_utime + usage.ru_stime}


def _of_rows(table: Table, out: pd.DataFrame) -> dict[str, float]:
    """A row is right by the share of its mates that are; one alone, if it truly is."""
    out = out.assign(entity=table.rows["entity"])
    both, said, true = (
        out.groupby(keys)["cluster"].transform("size")
        for keys in (["cluster", "entity"], "cluster", "entity")
    )
    right, known = ((both - 1) / (said - 1)).where(said > 1, (true == 1) * 1.0), out["entity"] != ""
    claimed = out["confidence"].astype(float)
    return table.accuracy(out["cluster"].to_numpy()) | honesty(claimed[known], right[known])


def _of_links(table: Table, out: pd.DataFrame) -> dict[str, float]:
    ids = ["left_record_id", "right_record_id"]
    cluster = pd.concat([out.set_index(side)["cluster"] for side in ids])
    found = table.accuracy(cluster[~cluster.index.duplicated()][table.rows["record_id"]].to_numpy())
    links, entity = out[(out[ids] != "").all(axis=1)], table.rows.set_index("record_id")["entity"]
    if table.judged is not None or links.empty:
        return found
    right = np.equal(*(entity[links[side]].to_numpy() for side in ids))
    return found | honesty(links["probability"].astype(float), pd.Series(right * 1.0, links.index))


def main(folder: Path, names: list[str], with_peer: bool) -> None:
    last = json.loads(LAST_RUN.read_text()) if LAST_RUN.exists() else {}
    found, sets = {}, {}
    print(f"{'':20}", *(f"{figure:>15}" for figure in FIGURES))
    for table in tables(folder):
        if table.name in names or not names:
            found[table.name] = run(table)
            if with_peer:
                from benchmarks.tfidf_peer import best_f1

                found[table.name]["peer"] = best_f1(table)
            sets[table.name] = "set aside" if table.name in SET_ASIDE else table.folder.name
            _show(table.name, found[table.name], last.get(table.name, {}))
            LAST_RUN.write_text(json.dumps(last | found, indent=1))
    for name, mean in pd.DataFrame(found).T.groupby(sets).mean().iterrows():
        _show(f"mean, {name}", mean.dropna().to_dict(), {})


def _show(name: str, now: dict[str, float], before: dict[str, float]) -> None:
    def cell(figure: str) -> str:
        digits = 1 if figure == "cpu" else 3
        shown = [f"{run[figure]:.{digits}f}" for run in (now, before) if figure in run]
        return "" if figure not in now else " (".join(shown) + ")" * (len(shown) - 1)

    print(f"{name:20}", *(f"{cell(figure):>15}" for figure in FIGURES), flush=True)


if __name__ == "__main__":
    arguments = [argument for argument in sys.argv[1:] if argument != "--peer"]
    if not arguments:
        sys.exit(__doc__)
    main(Path(arguments[0]), arguments[1:], "--peer" in sys.argv)
