"""Next month's export of a simulated table, with the changes that real ones have."""

import numpy as np
import pandas as pd

import erviz

CHANGES = (
    "row number",
    "export date",
    "renumbered",
    "customer no",
    "edits",
    "namesakes",
    "shuffle",
)


def two_months(rows, seed, changes):
    """Two exports, each indexed by a number that tells which row is which."""
    random = np.random.default_rng(seed)
    people = erviz.simulate_records(rows, seed=seed)
    people["Balance"] = random.integers(0, 90_000, rows) / 100
    people = people.astype("str")
    entities = random.permutation(people["entity"].unique())
    few = max(len(entities) // 40, 2)
    before = people[~people["entity"].isin(entities[:few])].copy()
    now = people[~people["entity"].isin(entities[few : 2 * few])].copy()
    if "edits" in changes:
        for header in ("phone", "Balance"):
            edited = now.sample(frac=0.05, random_state=random).index
            now.loc[edited, header] = [f"555-{random.integers(1000):03}-{k:04}" for k in edited]
    if "namesakes" in changes:
        names = ["given_name", "surname"]
        strangers = erviz.simulate_records(few, seed=seed + 1, duplicates=0).assign(Balance="0")
        strangers[names] = before[names].sample(few, random_state=random).to_numpy()
        strangers[["record_id", "entity"]] = "N" + strangers[["record_id", "entity"]]
        now = pd.concat([strangers.set_axis(range(rows, rows + few)).astype("str"), now])
    if "shuffle" in changes:
        now = now.sample(frac=1, random_state=random)
    for table, day in ((before, "2025-01-31"), (now, "2025-02-28")):
        if "customer no" in changes:
            table.insert(0, "Customer No", "C" + table["record_id"])
        if "row number" in changes:
            table.insert(0, "#", [str(k + 1) for k in range(len(table))])
        if "export date" in changes:
            table["As of"] = day
        table["record_id"] = [f"R{k + 1}" for k in range(len(table))]
        if "renumbered" not in changes:
            del table["record_id"]
    return before, now
