"""A fitted phylogeny, and the questions that it answers."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from erviz.data import InputError, NameList, Progress, silent
from erviz.data.plurals import counted
from erviz.data.progress import part
from erviz.data.result_table import with_results
from erviz.io.formats.newick import newick
from erviz.io.output import write_bytes
from erviz.phylogeny.attachment import attach
from erviz.phylogeny.forest import Forest
from erviz.phylogeny.model_format import model_bytes
from erviz.phylogeny.name_types import Names, as_name_list
from erviz.text.names.nobody import names_nobody, nobody_note
from erviz.text.normalise import clean, romanise
from erviz.text.transducer.alignment import Alignment, align
from erviz.text.transducer.learnt_edits import character_edits, move_rates
from erviz.text.transducer.name_model import NameModel, modelled_text
from erviz.trees.blocks import MOST_NAMES
from erviz.trees.weights import Prior

_PAIRS_AT_ONCE = 1_000_000
_REVERSE = 0.25


@dataclass(frozen=True, eq=False, repr=False)
class Phylogeny:
    """Family trees of names. In every table, a parent of "" means a new entity (◇)."""

    rows: NameList  # those that `table` answers for
    _forest: Forest
    _model: NameModel
    _prior: Prior
    _curve: tuple[float, ...] = field(default=())
    _earlier: int = 0  # clusters up to this number were there before `rows` were attached

    def __repr__(self) -> str:
        nodes = self._forest.nodes
        trees = counted(nodes["cluster"].nunique(), "tree")
        return f"<Phylogeny of {counted(len(nodes), 'name')} in {trees}>"

    @property
    def model(self) -> str:
        """Either "extended" or "paper"."""
        return self._model.kind

    @property
    def alpha(self) -> float:
        """α, the weight of a new entity."""
        return self._prior.alpha

    @property
    def mu(self) -> float:
        """μ, the probability that a mention mutates."""
        return self._prior.mu

    @property
    def approximated(self) -> int:
        """How many names had a possible parent left out, to keep a block small enough."""
        return self._forest.approximated

    @property
    def warnings(self) -> tuple[str, ...]:
        """Sentences on whatever was approximated or left out."""
        found = []
        if self.approximated:
            found.append(
                f"Names were weighed in blocks of at most {MOST_NAMES}, so the parent "
                f"probabilities of {self.approximated:,} of them are approximate."
            )
        placeholders = [name for name in compress(self.rows.names, self._nobody) if clean(name)]
        if placeholders:
            found.append(nobody_note(placeholders))
        return tuple(found)

    def table(self) -> pd.DataFrame:
        """The user's rows, in order, with cluster, parent and parent_probability."""
        return self.rows.originals.restored(with_results(self.rows.table, dict(self._results)))

    def names(self) -> pd.DataFrame:
        """One row for each distinct name: name, count, cluster, parent and parent_probability."""
        return self._forest.nodes.copy()

    def trees(self) -> pd.DataFrame:
        """One row a tree: cluster, root, names, count, and its least probable edge (weakest)."""
        nodes = self._forest.nodes
        is_root = nodes["parent"] == ""
        trees = nodes.assign(
            root=nodes["name"].where(is_root), edge=nodes["parent_probability"].mask(is_root)
        ).groupby("cluster")
        return trees.agg(
            root=("root", "first"),
            names=("name", "size"),
            count=("count", "sum"),
            weakest=("edge", "min"),
        ).reset_index()

    def tree(self, cluster: int) -> pd.DataFrame:
        """The rows of `names` in one tree, with their depth. Each follows its parent."""
        nodes = self._forest.nodes[self._forest.nodes["cluster"] == cluster]
        if nodes.empty:
            raise InputError(f"There is no tree {cluster!r}. Choose a cluster from trees().")
        children = nodes.groupby("parent")["name"].agg(list).to_dict()
        depths, stack = {}, [(name, 0) for name in children[""]]
        while stack:
            name, depth = stack.pop()
            depths[name] = depth
            stack += [(child, depth + 1) for child in reversed(children.get(name, []))]
        return self._by_name.loc[list(depths)].assign(depth=list(depths.values())).reset_index()

    def edges(self) -> pd.DataFrame:
        """Every edge, least probable first: parent, name, probability, cluster and same_type.

        An edge of the same type joins spellings that differ only in case, punctuation or script.
        """
        nodes = self._forest.nodes.query("parent != ''").rename(
            columns={"parent_probability": "probability"}
        )
        edges = nodes[["parent", "name", "probability", "cluster"]]
        edges = edges.assign(same_type=~edges["name"].isin(self._forest.rivals["name"]))
        return edges.sort_values("probability", kind="stable", ignore_index=True)

    def parents(self, name: str) -> pd.DataFrame:
        """A name's possible parents, most probable first: parent, probability, cluster, chosen.

        Those under 0.001 are left out, unless chosen.
        """
        if name not in self._by_name.index:
            raise InputError(f"{name[:80]!r} is not in this phylogeny. Find it with search().")
        chosen = self._by_name.at[name, "parent"]
        rivals = self._forest.rivals
        found = rivals.loc[rivals["name"] == name, ["parent", "probability"]]
        if found.empty:
            found = pd.DataFrame({"parent": [chosen], "probability": [1.0]})
        found = found.assign(
            cluster=self._by_name["cluster"].reindex(found["parent"]).astype("Int64").array,
            chosen=found["parent"] == chosen,
        )
        return found.sort_values("probability", ascending=False, kind="stable", ignore_index=True)

    def search(self, query: str) -> pd.DataFrame:
        """The `names` with each word of `query`, in any case or script, shortest first."""
        found = self._searchable
        for word in romanise(query).split() or [query.strip()]:
            found = found[found.str.contains(word, regex=False)]
        return self._forest.nodes.loc[found.str.len().sort_values(kind="stable").index].reset_index(
            drop=True
        )

    def align(self, parent: str, child: str) -> Alignment:
        """How any one string most probably becomes any other, and with what probability."""
        return align(self._model, parent, child)

    def log_odds(
        self, parents: Sequence[str], children: Sequence[str], progress: Progress = silent
    ) -> np.ndarray:
        """ln p(child | parent) - ln p(child | ◇) for all pairs, unpruned: [parent, child]."""
        texts = self._model.pack(
            [modelled_text(name, self.model) for name in (*parents, *children)]
        )
        result = np.empty((len(parents), len(children)))
        step = max(1, _PAIRS_AT_ONCE // max(len(children), 1))
        for low in range(0, len(parents), step):
            band = result[low : low + step]
            rows, columns = np.indices(band.shape).reshape(2, -1)
            report = part(progress, low / len(parents), (low + len(band)) / len(parents))
            band.flat[:] = self._model.log_odds(texts, rows + low, columns + len(parents), report)
        return result

    def similarities(
        self, a: Sequence[str], b: Sequence[str], progress: Progress = silent
    ) -> np.ndarray:
        """A score for ranking, [a, b], where the names of `a` are the more usual ones.

        Under "paper" it is `log_odds`. Under "extended" the other direction counts for a quarter,
        so that a short name, which anything could have been cut down to, is not close to all.
        """
        if self.model == "paper":
            return self.log_odds(a, b, progress)
        down = self.log_odds(a, b, part(progress, 0, 0.5))
        return (1 - _REVERSE) * down + _REVERSE * self.log_odds(b, a, part(progress, 0.5, 1)).T

    def em_curve(self) -> pd.DataFrame:
        """iteration and log_likelihood: ln of the total weight of all phylogenies of the list."""
        return pd.DataFrame({"iteration": range(len(self._curve)), "log_likelihood": self._curve})

    def edits(self) -> pd.DataFrame:
        """The learnt character edits, commonest first: operation, parent, child, count."""
        return character_edits(self._model.transducer)

    def moves(self) -> pd.DataFrame:
        """Each kind of move: operation, count, and its probability at the start and as learnt."""
        return move_rates(self._model.transducer)

    def attach(self, names: Names, *, progress: Progress = silent) -> "Phylogeny":
        """This phylogeny with new names hung on it. The result's `table` has the new rows."""
        rows, old = as_name_list(names), self._numbered_forest
        forest = attach(old, self._model, self._prior, rows, progress)
        return replace(self, rows=rows, _forest=forest, _earlier=old.highest)

    def newick(self) -> str:
        """One Newick tree with an unnamed root, in which every distinct name labels one node."""
        return newick(self._by_name["parent"].to_dict())

    def to_bytes(self) -> bytes:
        """The model file, which `read_phylogeny` reads."""
        return model_bytes(self._numbered_forest, self._model, self._prior, self._curve)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file."""
        write_bytes(self.to_bytes(), path)

    @cached_property
    def _results(self) -> pd.DataFrame:
        found = self._by_name.reindex(self.rows.names)
        # A blank row is a cluster of its own, and so is each further row of a placeholder.
        cluster = found["cluster"]
        blank = cluster.isna() | (
            self._nobody & (cluster.duplicated() | (cluster <= self._earlier))
        )
        return found[["cluster", "parent", "parent_probability"]].assign(
            cluster=np.where(blank, self._forest.highest + blank.cumsum(), cluster).astype(int),
            parent=found["parent"].fillna("").mask(self._nobody, ""),
        )

    @property
    def _numbered_forest(self) -> Forest:
        """The forest, knowing the numbers that `table` gives, so that no new tree takes one."""
        return replace(self._forest, issued=max([self._forest.issued, *self._results["cluster"]]))

    @cached_property
    def _nobody(self) -> np.ndarray:
        nobody = {name: names_nobody(name) for name in set(self.rows.names)}
        return np.array([nobody[name] for name in self.rows.names], bool)

    @cached_property
    def _by_name(self) -> pd.DataFrame:
        return self._forest.nodes.set_index("name")

    @cached_property
    def _searchable(self) -> pd.Series:
        return self._forest.nodes["name"].map(lambda name: f"{romanise(name)} {name}")
