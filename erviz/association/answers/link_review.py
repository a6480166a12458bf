"""Two linked tables for review: which rows are matched, which are not, and which are in doubt."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from erviz.association.answers import links, review
from erviz.association.answers.membership import distinct_of_mentions
from erviz.association.answers.posterior import Posterior
from erviz.association.answers.record_rows import row_clusters
from erviz.trees.labels import components

STATES = MATCHED, DOUBTFUL, UNMATCHED = ("matched", "doubtful", "unmatched")
LEAST_RIVAL = 0.01


@dataclass(frozen=True, eq=False)
class LinkReview:
    """The state of every row of both tables, and what the doubtful ones may match.

    Attributes
    ----------
    rows
        `side` (0 or 1), `cluster` and `state`, in the order of the stacked table. A row is doubtful
        if what is reported of it has a chance under 95%, or another partner one of 5% or more.
    rivals
        `left`, `right` (aliases), `probability` and `reported`, for each pair of 1% or more that
        has a doubtful row. Pairs that compete share a `contest`; the closest calls come first.
    """

    files: tuple[str, ...]
    rows: pd.DataFrame
    rivals: pd.DataFrame

    def counts(self) -> pd.DataFrame:
        """How many rows each file has in each state."""
        found = pd.crosstab(self.rows["side"], self.rows["state"])
        return found.reindex(index=[0, 1], columns=STATES, fill_value=0).set_axis(self.files)

    def clusters(self, state: str, side: int | None = None) -> set[int]:
        """The clusters in a state. One that has a doubtful row is doubtful, and nothing else."""
        rows = self.rows if side is None else self.rows[self.rows["side"] == side]
        doubtful = set(self.rows["cluster"][self.rows["state"] == DOUBTFUL])
        found = set(rows["cluster"][rows["state"] == state])
        return found if state == DOUBTFUL else found - doubtful


def is_link(posterior: Posterior) -> bool:
    """Whether this is a result of linking two tables."""
    mentions = posterior.scenario.mentions
    return mentions is not None and mentions.columns.link is not None


def link_review(posterior: Posterior) -> LinkReview:
    """Sort the rows of two linked tables into matched, doubtful and unmatched."""
    mentions, _ = links.link_of(posterior.scenario.mentions)
    clusters, units = row_clusters(posterior), distinct_of_mentions(posterior)
    found = links.matches(posterior._solution, clusters)
    ends = found[["left", "right"]].to_numpy()
    state = np.full(len(mentions), UNMATCHED, object)
    state[ends[(ends >= 0).all(axis=1)]] = MATCHED
    unsure = ends[found["probability"] < 1 - review.DOUBTFUL]
    state[unsure[unsure >= 0]] = DOUBTFUL

    row_of = np.zeros(len(posterior.distinct), np.int64)
    row_of[units[units >= 0]] = np.flatnonzero(units >= 0)
    matrix = posterior._solution.estimate.matrix.tocoo()
    a, b = row_of[matrix.row], row_of[matrix.col]
    across = (mentions.sides[a] < mentions.sides[b]) & (matrix.data >= LEAST_RIVAL)
    a, b, probability = a[across], b[across], matrix.data[across]
    reported = clusters[a] == clusters[b]
    passed_over = ~reported & (probability >= review.DOUBTFUL)
    state[np.isin(units, units[np.append(a[passed_over], b[passed_over])])] = DOUBTFUL

    aliases = np.array(posterior.distinct, object)
    pairs = {"left": aliases[units[a]], "right": aliases[units[b]], "probability": probability}
    rivals = pd.DataFrame(pairs | {"reported": reported})
    rivals = rivals[(state[a] == DOUBTFUL) | (state[b] == DOUBTFUL)]
    rows = pd.DataFrame({"side": mentions.sides, "cluster": clusters, "state": state})
    return LinkReview(mentions.columns.files, rows, _by_contest(rivals))


def link_lines(posterior: Posterior, found: LinkReview, most: int) -> tuple[pd.DataFrame, int]:
    """The least sure lines of `Posterior.links` by name, and how many more there are.

    The columns are `left`, `right`, `cluster` and `probability`. A missing side is blank.
    """
    mentions, _ = links.link_of(posterior.scenario.mentions)
    lines = links.matches(posterior._solution, found.rows["cluster"].to_numpy())
    shown = lines.sort_values("probability", kind="stable").head(most)

    def named(row: int) -> str:
        if row < 0:
            return ""
        name, record = mentions.names[row], mentions.record_ids[row]
        return f"{name} ({record})" if name[:60] not in record or not name else record

    sides = {side: shown[side].map(named) for side in ("left", "right")}
    return shown.assign(**sides), len(lines) - len(shown)


def _by_contest(rivals: pd.DataFrame) -> pd.DataFrame:
    ends, names = pd.factorize(rivals[["left", "right"]].to_numpy().ravel())
    ends = ends.reshape(-1, 2)
    contest = components(len(names), ends)[ends[:, 0]]
    lean = (rivals["probability"] - 0.5).abs().groupby(contest).transform("min")
    order = np.lexsort([-rivals["probability"], contest, lean])
    return rivals.iloc[order].assign(contest=pd.factorize(contest[order])[0]).reset_index(drop=True)
