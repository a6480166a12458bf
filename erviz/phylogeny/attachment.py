"""Hang new names on a fitted forest, leaving its edges as they are."""

import numpy as np
import pandas as pd

from erviz.data import NameList, Progress, silent
from erviz.phylogeny.forest import LEAST_RIVAL, Forest, grow_forest, spelling_nodes
from erviz.phylogeny.name_types import Types, group_types
from erviz.text.candidates import candidate_pairs
from erviz.text.names.nobody import names_nobody
from erviz.text.transducer.name_model import NameModel, modelled_text
from erviz.trees.blocks import Edges
from erviz.trees.linkage import Linkage
from erviz.trees.penalties import costs, doubts, find_conflicts
from erviz.trees.weights import Prior, strengths


def possible_parents(
    forest: Forest, model: NameModel, prior: Prior, new: Types, progress: Progress = silent
) -> pd.DataFrame:
    """Rows of type (in `new`), parent (a name of the forest) and ln(δ(y | x) / δ(y | ◇)).

    Heaviest first. A type that the forest has already gets its own commonest spelling, at +inf.
    """
    heads = forest.rivals["name"].drop_duplicates().sort_values().to_numpy()
    old = [modelled_text(name, model.kind) for name in heads]
    nodes = forest.nodes
    owner = nodes["name"].where(nodes["name"].isin(heads), nodes["parent"])
    counts = np.append(nodes.groupby(owner)["count"].sum().loc[heads].clip(lower=1), new.counts)

    texts = [*old, *new.texts]
    parents, children = candidate_pairs(texts, model.kind, len(old), progress)
    named = np.array([not names_nobody(name) for name in (*heads, *new.heads)])
    wanted = (parents < len(old)) & named[parents] & named[children]
    parents, children = parents[wanted], children[wanted]
    edges = Edges(parents, children, model.log_odds(model.pack(texts), parents, children, progress))
    weights = prior.log_weights(edges, counts).values
    if model.kind != "paper":
        trees = nodes.set_index("name")["cluster"].loc[heads].to_numpy()
        weights -= _penalties(texts, edges, trees[parents], progress)
    found = pd.DataFrame(
        {"type": children - len(old), "parent": heads[parents], "log_weight": weights}
    )
    same = pd.Index(old).get_indexer(new.texts)
    known = np.flatnonzero(same >= 0)
    copies = pd.DataFrame({"type": known, "parent": heads[same[known]], "log_weight": np.inf})
    found = pd.concat([copies, found[~found["type"].isin(known)]], ignore_index=True)
    return found.sort_values("log_weight", ascending=False, kind="stable")


def _penalties(texts: list[str], edges: Edges, trees: np.ndarray, progress: Progress) -> np.ndarray:
    """The cost of each edge's own conflict or, if it is more, the mean over the parent's tree.

    Petra Tamlow has no quarrel with "Tamlow", but has with the Ivo Tamlow above it.
    """
    plausible = edges.values > 0
    conflicts = find_conflicts(texts, edges.where(plausible), progress)
    own = pd.Series(costs(conflicts) + doubts(conflicts, edges.values[plausible], len(texts)))
    of_tree = own.groupby([edges.children[plausible], trees[plausible]]).transform("mean")
    penalties = np.zeros(len(edges))
    penalties[plausible] = np.maximum(own, of_tree)
    return penalties


def attach(
    forest: Forest, model: NameModel, prior: Prior, names: NameList, progress: Progress = silent
) -> Forest:
    """Give each new name the parent with the largest δ. Those left to ◇ form trees of their own."""
    types = group_types(names, model.kind, progress)
    found = possible_parents(forest, model, prior, types, progress)
    odds = np.exp(found["log_weight"].clip(upper=600))
    totals = 1 + np.bincount(found["type"], odds, minlength=len(types))
    found["probability"] = odds / totals[found["type"]]
    best = found.drop_duplicates("type").query("log_weight > 0").set_index("type")
    best = best.reindex(range(len(types)))
    clusters = best["parent"].map(forest.nodes.set_index("name")["cluster"])
    nodes = spelling_nodes(
        types, clusters.to_numpy(), best["parent"].to_numpy(), best["probability"].to_numpy()
    )
    of_node = best.loc[nodes["name"].map(types.type_of)].reset_index()
    nodes["parent"] = nodes["parent"].mask(np.isinf(of_node["log_weight"]), of_node["parent"])

    mutated = best.index[np.isfinite(best["log_weight"])]
    as_new = pd.DataFrame({"type": mutated, "parent": "", "probability": 1 / totals[mutated]})
    rivals = pd.concat([found[found["type"].isin(mutated)], as_new])
    rivals = rivals[rivals["probability"] >= LEAST_RIVAL]
    rivals = rivals.assign(name=np.array(types.heads, dtype=object)[rivals["type"]])
    parts = [forest, Forest(nodes.dropna(), rivals[forest.rivals.columns])]
    if len(left := nodes[nodes["cluster"].isna()]):
        rest = _new_trees(left, model, prior, progress)
        rest.nodes["cluster"] += forest.highest
        parts.append(rest)
    return _combine(parts)


def _new_trees(nodes: pd.DataFrame, model: NameModel, prior: Prior, progress: Progress) -> Forest:
    types = group_types(NameList(nodes, tuple(nodes["name"]), tuple(nodes["count"])), model.kind)
    parents, children = types.named_pairs(*candidate_pairs(types.texts, model.kind))
    edges = Edges(
        parents, children, model.log_odds(model.pack(types.texts), parents, children, progress)
    )
    clusters, n = None, len(model.language.texts)
    if model.kind != "paper":
        linkage = Linkage(types.texts, strengths(edges, n))
        clusters = linkage.clusters(prior.threshold(n))
        edges = edges.valued(edges.values - linkage.penalties)
    return grow_forest(types, prior.log_weights(edges, types.counts), clusters)


def _combine(parts: list[Forest]) -> Forest:
    """A name in several parts keeps its place in the first, with the counts of all."""
    nodes = pd.concat([part.nodes for part in parts], ignore_index=True)
    nodes["count"] = nodes.groupby("name")["count"].transform("sum")
    nodes = nodes.drop_duplicates("name", ignore_index=True)
    return Forest(
        nodes.astype(parts[0].nodes.dtypes),
        pd.concat([part.rivals for part in parts], ignore_index=True),
        sum(part.approximated for part in parts),
        parts[0].issued,
    )
