"""How right the households are, and whether a rule holds, on a table of contacts.

python -m benchmarks.households DATA_FOLDER
"""

import sys
import time
from pathlib import Path

import pandas as pd

import erviz


def main(folder: Path) -> None:
    rows = pd.read_csv(folder / "business/crm.csv.gz", dtype="str", keep_default_na=False)
    scenario = erviz.read_scenario(rows.drop(columns=["entity", "entity_household"]), notify=str)
    for rules in ([], ["Tax ID"]):
        start = time.process_time()
        posterior = erviz.resolve(scenario, different_if=rules, households=True)
        table = posterior.table()
        people, homes = (
            erviz.score(pd.DataFrame({"cluster": table[found], "entity": rows[true]})).pairwise_f1
            for found, true in (("cluster", "entity"), ("household", "entity_household"))
        )
        ids = table["Tax ID"].str.replace(r"\D", "", regex=True)
        held = ids[ids != ""].groupby(table["cluster"]).nunique()
        print(
            f"different_if={rules}: F1 {people:.3f} for people and {homes:.3f} for households; "
            f"{(held > 1).sum()} entities hold two tax ids; {time.process_time() - start:.1f} s"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
