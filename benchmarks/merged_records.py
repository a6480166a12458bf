"""Wrong cells in the merged records of invented people, beside a vote in the same clusters.

    python -m benchmarks.merged_records

A cell is right if it is exactly the person's true one. The vote takes the commonest cell that is
not blank, the first row's on a tie; the better vote also passes over the placeholders.
"""

import time

import pandas as pd

import erviz
from erviz.examples.people import simulate_people
from erviz.examples.people.clerk import PLACEHOLDERS

ROWS = 10_000
SETTINGS = ({"seed": 11}, {"seed": 12, "duplicates": 0.7}, {"seed": 13, "errors": 2.0})


def vote(cells: pd.Series, clusters: pd.Series, skipped: set[str]) -> pd.Series:
    rows = pd.DataFrame({"cell": cells, "cluster": clusters})[~cells.isin(skipped)]
    counts = rows.groupby(["cluster", "cell"], sort=False, as_index=False).size()
    return counts.loc[counts.groupby("cluster")["size"].idxmax()].set_index("cluster")["cell"]


def wrong_cells(records: pd.DataFrame, truth: pd.DataFrame) -> pd.DataFrame:
    """For each column and method, over the clusters of several rows."""
    posterior = erviz.resolve(erviz.read_scenario(records, notify=lambda _: None))
    clusters = posterior.table()["cluster"]
    owners = vote(records["entity"], clusters, set()).loc[clusters[clusters.duplicated()].unique()]
    true = truth.loc[owners].set_index(owners.index)
    methods = {
        name: pd.DataFrame({h: vote(records[h], clusters, skipped) for h in truth})
        for name, skipped in (("vote", {""}), ("better vote", {"", *PLACEHOLDERS.values()}))
    }
    methods["erviz"] = posterior.merged().set_index("cluster")
    methods["erviz --latest"] = posterior.merged(latest="updated").set_index("cluster")
    return pd.DataFrame(
        {name: (x.reindex_like(true).fillna("") != true).sum() for name, x in methods.items()}
    )


def main() -> None:
    for settings in SETTINGS:
        start = time.process_time()
        wrong = wrong_cells(*simulate_people(ROWS, **settings))
        wrong.loc["all"] = wrong.sum()
        print(f"\n{ROWS:,} rows, {settings}, {time.process_time() - start:.0f} s\n{wrong}")
        print(f"{1 - wrong.at['all', 'erviz'] / wrong.at['all', 'vote']:.0%} fewer than the vote")


if __name__ == "__main__":
    main()
