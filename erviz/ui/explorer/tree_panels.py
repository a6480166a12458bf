"""Dendrograms side by side, each with a cut that the visitor can move."""

from dataclasses import dataclass
from math import floor

import pandas as pd
import streamlit as st
from streamlit import column_config

from erviz.association.answers.posterior import Posterior
from erviz.data import Partition, Progress, Scenario
from erviz.dendrogram.result import Dendrogram
from erviz.evaluation.metrics import score
from erviz.examples.typed_records import is_typed
from erviz.experiments.cuts import (
    FROM_POSTERIOR,
    THRESHOLD,
    best_cut,
    disputed_clusters,
    grow_trees,
    rate_cuts,
)
from erviz.plot import ranking, style
from erviz.plot.dendrogram import dendrogram, middle
from erviz.plot.network import network
from erviz.ui.core import charts
from erviz.ui.core.bound import bound
from erviz.ui.core.state import Workspace
from erviz.ui.core.text import counted, literal
from erviz.ui.explorer import records, tree_choices

MOST_DISPUTES = 200


@dataclass(frozen=True, eq=False)
class TreeComparison:
    """Some dendrograms of one scenario, and what its posterior says of them."""

    posterior: Posterior
    trees: dict[str, Dendrogram]
    cuts: dict[str, pd.DataFrame]
    disputes: pd.DataFrame

    @property
    def weighed(self) -> bool:
        """Whether any cut has a probability. Among many aliases, none may have been sampled."""
        return any(table["probability"].any() for table in self.cuts.values())

    def bars(self, name: str) -> list[float]:
        """Each cut's merit beside the best of all: its probability, or else how little it errs."""
        merits = {
            other: table["probability"] if self.weighed else 1 / (1 + table["wrong_pairs"])
            for other, table in self.cuts.items()
        }
        return (merits[name] / max(merit.max() for merit in merits.values())).tolist()


def compare(
    scenario: Scenario, posterior: Posterior, alphas: list[float], progress: Progress
) -> TreeComparison:
    """Grow the dendrograms and weigh all their cuts."""
    trees = grow_trees(scenario, posterior, alphas, progress)
    cuts = {name: rate_cuts(tree, posterior, progress) for name, tree in trees.items()}
    return TreeComparison(posterior, trees, cuts, disputed_clusters(trees, posterior))


def panel(space: Workspace, comparison: TreeComparison, name: str) -> None:
    """One dendrogram, its cut, and how good that cut is. Cutting selects the grouping."""
    posterior, cuts = comparison.posterior, comparison.cuts[name]
    place = list(comparison.trees).index(name)
    sizes = [len(partition) for partition in cuts["partition"]]
    row = _row(space, comparison, name)
    shown = {  # cutting this tree leaves the others where they are
        _in_link(other): len(table["partition"][_row(space, comparison, other)])
        for other, table in comparison.cuts.items()
    }

    def cut_at(new_row: int) -> None:
        space.grouping = cuts["partition"][new_row]
        tree_choices.cut(space, shown | {_in_link(name): sizes[new_row]})

    mass, number = cuts["probability"].sum(), counted(len(cuts), "cut")
    covered = f"holding **{literal(style.chance(mass, posterior.exact))}** in all"
    st.markdown(f"**{name}**  \n{number}, {covered if mass or posterior.exact else 'none sampled'}")
    tree = comparison.trees[name]
    figure = dendrogram(
        tree,
        middle(cuts, row),
        cuts=cuts,
        bars=comparison.bars(name),
        reference=style.leading_grouping(posterior),
        selected=space.pair,
        disputed={m.cluster for m in tree.disagreements(comparison.trees[FROM_POSTERIOR])},
        height=min(max(16 * len(tree.aliases) + 60, 310), 620),
    )
    alt = f"Dendrogram, {name}, under the probability of each cut"
    charts.show(figure, alt=alt, key=f"tree-{place}", on_click=lambda clicked: cut_at(*clicked))
    if len(sizes) > 1:
        st.select_slider(
            f"Clusters ({name})",
            sizes,
            **bound(f"cut-{place}", sizes[row], lambda size: cut_at(sizes.index(size))),
        )
    with st.container(key=f"verdict-{place}"):
        st.markdown("  \n".join(_verdict(posterior, cuts.loc[row])))


def against_the_best(space: Workspace, comparison: TreeComparison, height: int) -> None:
    """The threshold's tree, then its grouping beside the posterior's best."""
    posterior = comparison.posterior
    leading = style.leading_grouping(posterior)
    cut = comparison.cuts[THRESHOLD].loc[_row(space, comparison, THRESHOLD)]
    joined = "nothing" if len(cut["partition"]) == len(posterior.aliases) else _scores(cut)
    best = "best" if posterior.exact else "reported grouping"
    tree, *pictures = st.columns(3, border=True, gap="xsmall")
    with tree:
        panel(space, comparison, THRESHOLD)
    shown = {
        "thresholded": (f"Joining {joined}", cut["partition"]),
        "best": (f"The posterior's {best}", leading),
    }
    for column, (key, (title, grouping)) in zip(pictures, shown.items(), strict=True):
        with column, st.container(key=f"beside-{key}"):
            st.markdown(f"**{title}**  \n{_standing(posterior, grouping)}")
            if is_typed(space.scenario):
                records.grouped_rows(space.scenario, grouping, leading, height)
                continue
            figure = network(space.scenario, grouping, reference=leading, height=height)
            charts.show(figure, alt=f"{title}, with each cluster outlined", key=f"picture-{key}")


def _scores(cut: pd.Series) -> str:
    """The threshold behind a cut, in the fewest digits that give it."""
    for digits in range(2, 16):
        least = floor((1 - cut["low"]) * 10**digits) / 10**digits
        if least > 1 - cut["high"]:
            break
    return f"scores from {least:.{digits}f}"


def _row(space: Workspace, comparison: TreeComparison, name: str) -> int:
    """The visitor's cut, or else the selected grouping if this tree has it, or else its best."""
    cuts = comparison.cuts[name]
    partitions = cuts["partition"].tolist()
    sizes = [len(partition) for partition in partitions]
    if (size := tree_choices.cuts(space).get(_in_link(name))) in sizes:
        return sizes.index(size)
    if space.grouping in partitions:
        return partitions.index(space.grouping)
    return best_cut(cuts, comparison.posterior.exact)


def _in_link(name: str) -> str:
    return name.split()[-1].lower()


def _standing(posterior: Posterior, partition: Partition) -> str:
    probability = posterior.probability(partition)
    if rank := posterior.standing(partition)[0] if probability else None:
        chance = literal(style.chance(probability, posterior.exact))
        return f"Probability **{chance}**, rank **{rank:,}**"
    return "**Ruled out** by the model" if posterior.exact else "**Never sampled**"


def _verdict(posterior: Posterior, cut: pd.Series) -> list[str]:
    partition = cut["partition"]
    about = "" if posterior.exact else "≈"
    lines = [_standing(posterior, partition)]
    lines.append(f"Expected wrong pairs: {about}{cut['wrong_pairs']:,.1f}")
    if (truth := ranking.known_truth(posterior)) is not None:
        f1 = score(partition, truth).pairwise_f1
        lines.append(
            ":green[**✓ The truth**]" if partition == truth else f"Against the truth: F1 {f1:.2f}"
        )
    return lines


def disputes(comparison: TreeComparison, height: int) -> None:
    """The clusters on which the dendrograms differ, and which of them make each."""
    table = comparison.disputes.head(MOST_DISPUTES).copy()
    if table.empty:
        st.markdown("They all make the same clusters.")
        return
    table["cluster"] = table["cluster"].map(", ".join)
    table["weakest_pair"] *= 100
    for name in comparison.trees:
        table[name] = table[name].notna().map({True: "✓", False: ""})
    weakest = column_config.ProgressColumn(
        "Least sure pair",
        help="The posterior probability of the least probable pair in the cluster.",
        format="%.0f%%",
        min_value=0,
        max_value=100,
        color="blue",
        width=115,
    )
    narrow = {name: column_config.TextColumn(width=68) for name in comparison.trees}
    st.dataframe(
        table,
        column_config={"cluster": "Cluster", "weakest_pair": weakest, **narrow},
        hide_index=True,
        height=min(height, 35 * len(table) + 38),
        alt="Clusters that only some of the dendrograms make",
    )
    if rest := len(comparison.disputes) - len(table):
        st.caption(f"Left out: {counted(rest, 'less probable cluster')}.")
