"""A phylogeny as one visitor looks at it."""

from functools import lru_cache
from typing import NamedTuple

import pandas as pd

from erviz.evaluation.metrics import score
from erviz.phylogeny.result import Phylogeny
from erviz.plot.forest import MOST_NAMES
from erviz.ui.names.reading import Bag


class Added(NamedTuple):
    """The names that were hung on the trees, and the list's rows followed by theirs."""

    names: list[str]
    table: pd.DataFrame


class ForestView:
    """The trees of `bag`, and the name whose edge is selected.

    Whatever takes time on a long list is worked out here, once, so that a click never repeats it.
    """

    def __init__(
        self,
        bag: Bag,
        phylogeny: Phylogeny,
        notes: tuple[str, ...] = (),
        added: Added | None = None,
    ) -> None:
        self.bag, self.phylogeny, self.notes, self.added = bag, phylogeny, notes, added
        self.names = phylogeny.names().set_index("name")
        self.trees = phylogeny.trees()
        self.edges = phylogeny.edges()
        self.search = lru_cache(maxsize=1)(phylogeny.search)
        self._tree = lru_cache(maxsize=MOST_NAMES)(phylogeny.tree)

        rows = pd.DataFrame({"name": bag.names.names, "entity": bag.names.entities or ""})
        rows = rows[(rows["entity"] != "") & rows["name"].isin(self.names.index)]
        clusters = rows["name"].map(self.names["cluster"])
        self.scores = score(clusters, rows["entity"]) if len(rows) else None
        self._labelled = rows

        self.selected = ""
        self.rival: str | None = None  # another parent of the selected name, to look at
        self.select_tree(self.trees["cluster"].iloc[0])
        if added:
            self.select(next(filter(self.names.index.__contains__, phylogeny.rows.names), ""))

    @property
    def is_small(self) -> bool:
        """Whether the whole forest fits in one picture."""
        return len(self.names) <= MOST_NAMES

    @property
    def cluster(self) -> int:
        """The tree of the selected name."""
        return int(self.names.at[self.selected, "cluster"])

    def clusters_in_view(self) -> list[int]:
        """All the trees of a small forest, or else the selected one."""
        return self.trees["cluster"].tolist() if self.is_small else [self.cluster]

    def names_in_view(self) -> list[str]:
        """The names of those trees, as they are drawn from the top down."""
        return [name for cluster in self.clusters_in_view() for name in self._tree(cluster)["name"]]

    def select(self, name: str) -> None:
        """Select the edge into `name`. A click on an older picture may name a stranger."""
        if name in self.names.index:
            self.selected, self.rival = name, None

    def select_tree(self, cluster: int) -> None:
        """Select the tree's surest mutation, which says more than its root or a mere copy."""
        edges = self.edges[self.edges["cluster"] == cluster]
        best_last = edges.sort_values("same_type", ascending=False, kind="stable")["name"]
        self.select([self._tree(cluster)["name"].iloc[0], *best_last][-1])

    def truly_one(self, a: str, b: str) -> bool | None:
        """Whether the list's labels make two names one entity; None if either has no label."""
        rows = self._labelled
        first, second = (set(rows.loc[rows["name"] == name, "entity"]) for name in (a, b))
        return bool(first & second) if first and second else None
