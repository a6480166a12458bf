"""How well name trees rank and group names, beside four string similarities.

python -m benchmarks.name_accuracy [DATA_FOLDER] [--list NAME]... [--no-ranking]

The folder holds wikipedia_train.csv and wikipedia_test.csv. A similarity is cut by single or
average linkage, at the level that is best on the train list for each measure. Trees get no tuning.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import erviz
from benchmarks.made_lists import KINDS, made_list
from erviz.data import NameList
from erviz.evaluation.string_baselines import BASELINES, mean_reciprocal_ranks, similarities
from erviz.examples.name_lists import train_and_test
from erviz.phylogeny.evaluation import gold_pairs
from erviz.text.transducer.name_model import MODELS

LISTS = ("wikipedia", "wordnet", *KINDS)
MADE_NAMES = 5_000
LEVELS = np.linspace(0, 1, 201)


def train_and_test_lists(name: str, folder: Path) -> tuple[NameList, NameList]:
    if name == "wordnet":
        return train_and_test("people")
    if name == "wikipedia":
        train, test = (folder / f"wikipedia_{split}.csv" for split in ("train", "test"))
        return erviz.read_names(train), erviz.read_names(test)
    first, second = (made_list(name, MADE_NAMES, seed) for seed in (0, 1))
    return erviz.read_names(first), erviz.read_names(second[~second["name"].isin(first["name"])])


def f1(clusters: np.ndarray, names: NameList) -> tuple[float, float]:
    scores = erviz.score(pd.DataFrame({"cluster": clusters, "entity": names.entities}))
    return scores.pairwise_f1, scores.b3_f1


def f1_by_level(baseline: str, names: NameList) -> np.ndarray:
    """Both F1 scores, for each way of linking at each level."""
    distances = squareform(1 - similarities(baseline, names.names, names.names), checks=False)
    trees = (hierarchy.linkage(distances.clip(min=0), way) for way in ("single", "average"))
    return np.array(
        [
            f1(hierarchy.fcluster(tree, level, "distance"), names)
            for tree in trees
            for level in LEVELS
        ]
    )


def rows(train: NameList, test: NameList, ranking: bool) -> Iterator[tuple[str | float, ...]]:
    gold = gold_pairs(test)
    owners = pd.factorize(gold["entity"])[0]
    pairs = gold.drop_duplicates("entity")["canonical"].tolist(), gold["alias"].tolist()
    unranked = np.nan, np.nan
    for baseline in BASELINES:
        best = f1_by_level(baseline, train).argmax(axis=0)
        ranks = (
            mean_reciprocal_ranks(similarities(baseline, *pairs), owners) if ranking else unranked
        )
        yield baseline, *ranks, *f1_by_level(baseline, test)[best, [0, 1]]
    for model in reversed(MODELS):
        for label, labelled in ((model, None), (f"{model} --train", train)):
            fitted = erviz.fit_phylogeny(test, model=model, train=labelled)
            ranks = (
                mean_reciprocal_ranks(fitted.similarities(*pairs), owners) if ranking else unranked
            )
            yield label, *ranks, *f1(fitted.table()["cluster"].to_numpy(), test)


def main(folder: Path | None = None, lists: tuple[str, ...] = LISTS, ranking: bool = True) -> None:
    for name in lists:
        if name == "wikipedia" and folder is None:
            print("wikipedia: left out, since no data folder was given\n")
            continue
        train, test = train_and_test_lists(name, folder or Path())
        columns = ["method", "MRR", "MRR-title", "pairwise F1", "B³ F1"]
        table = pd.DataFrame(rows(train, test, ranking), columns=columns).set_index("method")
        table.loc["extended / best baseline"] = (
            table.loc["extended"] / table.loc[[*BASELINES]].max()
        )
        print(f"{name}: {len(test.names):,} names")
        print(table.dropna(axis=1).to_string(float_format="{:.3f}".format), end="\n\n", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--list", action="append", choices=LISTS)
    parser.add_argument("--no-ranking", action="store_true", help="ranking takes most of the time")
    options = parser.parse_args()
    main(options.folder, tuple(options.list or LISTS), not options.no_ranking)
