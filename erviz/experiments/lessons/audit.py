"""Lesson 12: an audit of one result, which the simulator's truth answers pair by pair."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from erviz.association.answers.resolving import resolve
from erviz.data import Progress, silent
from erviz.evaluation.metrics import score
from erviz.examples.people import simulate_records
from erviz.io.scenarios import read_scenario
from erviz.upkeep.accuracy import accuracy

ROWS = 1_200
NAME, OTHERS = ["given_name", "surname"], ["street"]  # few columns, so that mistakes are made


@dataclass(frozen=True, eq=False)
class Audited:
    """A result's audit sheet, what its first answers show, and what all the truth would."""

    sheet: pd.DataFrame  # with `same`, the truth, and `joined`, the result's verdict
    figures: pd.DataFrame  # measure, checked, estimate, low, high
    truth: dict[str, float]
    joined_pairs: int

    def after(self, checked: int, measure: str) -> pd.Series:
        """The `estimate`, `low` and `high` from that many answers."""
        return self.figures.set_index(["measure", "checked"]).loc[(measure, checked)]


def audited(stops: Sequence[int], progress: Progress = silent) -> Audited:
    """Resolve a messy table without its truth, and audit it as far as each of the `stops`."""
    people = simulate_records(ROWS, errors=3, duplicates=0.6)
    table = people[["record_id", *NAME, *OTHERS]]
    posterior = resolve(read_scenario(table, name_column=NAME, column=OTHERS), progress=progress)
    rows = people.assign(cluster=posterior.table()["cluster"]).set_index("record_id")
    sheet = posterior.audit_sheet(max(stops) + 1)  # one more, to show as the next
    a, b = (rows.loc[sheet[end]].reset_index() for end in "ab")
    same = a["entity"] == b["entity"]
    filled = sheet.assign(answer=same.map({True: "yes", False: "no"}))
    audit = posterior.audited(filled).scenario.audit
    assert audit is not None
    figures = [
        {"measure": measure, "checked": n, **found}
        for n in stops
        if n
        for measure, found in accuracy(replace(audit, pairs=audit.pairs[:n])).items()
    ]
    scores = score(rows["cluster"], rows["entity"])
    return Audited(
        sheet.assign(same=same, joined=a["cluster"] == b["cluster"]),
        pd.DataFrame(figures),
        {"precision": scores.pairwise_precision, "recall": scores.pairwise_recall},
        sum(stratum.size for stratum in audit.strata if stratum.joined),
    )
