"""How often an audit's intervals hold the truth, and how wide they are.

    python -m benchmarks.audits DATA_FOLDER [NAME ...]

Each fully labelled table in records/ and business/ is resolved without its labels, and 200 pairs
are answered from them.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import erviz

HELD_OUT = {"nyc_funding", "poi_pittsburgh", "alaska_cameras", "review_respiratory"}
HELD_OUT |= {"autofj_hospital"}
QUESTIONS = 200


def resolved(rows: pd.DataFrame, task: dict) -> erviz.Posterior:
    def blind(part: pd.DataFrame) -> pd.DataFrame:
        part = part.drop(columns=part.filter(regex="^(entity|source$|origin$)").columns)
        return part.loc[:, (part != "").any()]

    if task["command"] == "resolve":
        return erviz.resolve(erviz.read_scenario(blind(rows), notify=lambda _: None))
    left, right = (blind(rows[rows["source"] == side]) for side in "ab")
    one_to_one = "--one-to-one" in task.get("flags", ())
    return erviz.link(left, right, one_to_one=one_to_one, notify=lambda _: None)


def true_figures(rows: pd.DataFrame, is_link: bool) -> dict[str, float]:
    def pairs(*keys: str) -> int:
        def within(*more: str) -> int:
            sizes = rows.groupby([*keys, *more]).size()
            return int((sizes * (sizes - 1) // 2).sum())

        return within() - (within("source") if is_link else 0)

    both = pairs("cluster", "entity")
    return {"precision": both / max(pairs("cluster"), 1), "recall": both / pairs("entity")}


def audited(rows: pd.DataFrame, task: dict) -> dict[str, dict[str, float]]:
    posterior = resolved(rows, task)
    rows = rows.set_index("record_id")
    rows["cluster"] = pd.Series(
        posterior.session().ids.clusters, posterior.scenario.mentions.record_ids
    )
    sheet = posterior.audit_sheet(QUESTIONS)
    same = sheet["a"].map(rows["entity"]) == sheet["b"].map(rows["entity"])
    found = posterior.audit(sheet.assign(answer=np.where(same, "yes", "no")))
    truth = true_figures(rows, task["command"] == "link")
    return {name: found[name] | {"true": truth[name]} for name in truth}


def main(folder: Path, names: list[str]) -> None:
    results = []
    for tasks in sorted(folder.glob("*/tasks.json")):
        for name, task in json.loads(tasks.read_text()).items():
            if name in HELD_OUT or (names and name not in names):
                continue
            rows = pd.read_csv(tasks.parent / f"{name}.csv.gz", dtype="str", keep_default_na=False)
            if (rows["entity"] == "").any() or (tasks.parent / f"{name}.pairs.csv").exists():
                continue
            results.append(audited(rows, task))
            line = "{}: {true:.3f} in {low:.3f} to {high:.3f}"
            figures = (line.format(figure, **x) for figure, x in results[-1].items())
            print(f"{name:20}", *figures, sep="  ", flush=True)
    for figure in ("precision", "recall"):
        found = pd.DataFrame([result[figure] for result in results])
        held = found["true"].between(found["low"], found["high"]).sum()
        width = (found["high"] - found["low"]).median()
        print(f"{figure}: held on {held} of {len(found)} tables; the median width is {width:.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:]) if len(sys.argv) > 1 else sys.exit(__doc__)
