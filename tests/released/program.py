"""A user's program, written against release 0.1.0. It must never be edited to suit a later one.

Each function returns plain values. `answers.json` holds what the release returned.
"""

import io
import math
from pathlib import Path

import pandas as pd

import erviz

HERE = Path(__file__).parent

MINUTES = pd.DataFrame(
    {
        "record_id": ["01", "02", "03", "04", "05", "06", "07", "08"],
        "group_id": ["m1", "m1", "m2", "m2", "m3", "m3", "m4", "m4"],
        "name": [
            "Ottoline Marsh",
            "Bram Veldkamp",
            "Marsh, Ottoline",
            "B. Veldkamp",
            "Ines Quillfeather",
            "Bram Veldkamp",
            "Søren Åkerlind",
            "Ines Quillfeather",
        ],
        "entity": list("ababcbdc"),
    }
)


def summary(posterior):
    return {
        "method": posterior.method,
        "network": posterior.network,
        "aliases": posterior.aliases,
        "n_compatible": posterior.n_compatible,
        "entropy_bits": posterior.entropy_bits,
        "top": [(grouping.clusters, probability) for grouping, probability in posterior.top(3)],
        "pairs": posterior.pairs().to_numpy().tolist(),
    }


def the_papers_example():
    scenario = erviz.example("paper")
    posterior = erviz.resolve(scenario)
    best, second = (grouping for grouping, _ in posterior.top(2))
    why = posterior.explain("6", "8")
    checked = posterior.given([("2", "9")], [("4", "5")])
    changes = checked.changes(posterior)
    near = posterior.neighbourhood("6")
    return summary(posterior) | {
        "best": posterior.best().clusters,
        "grouping": posterior.grouping().clusters,
        "truth": posterior.probability(scenario.truth),
        "standing": posterior.standing(scenario.truth),
        "collision": posterior.collision,
        "entity_counts": list(posterior.entity_counts().items()),
        "pair": posterior.pair("6", "7"),
        "pair_table": posterior.pair_table()[["a", "b", "probability"]].to_numpy().tolist(),
        "impossible": int(posterior.impossible().to_numpy().sum()),
        "table": posterior.table()[["alias", "cluster", "confidence"]].to_numpy().tolist(),
        "entities": posterior.entities()[["rows", "confidence", "doubt"]].to_numpy().tolist(),
        "why": [why.probability, why.log_odds, dict(why.parts), why.conditional],
        "contrast": dict(posterior.contrast(best, second).parts),
        "sensitivity": posterior.sensitivity("6", "8")["probability"].tolist(),
        "questions": posterior.questions(2)[["a", "b", "information"]].to_numpy().tolist(),
        "checked": summary(checked),
        "changes": [len(changes.pairs), len(changes.merged), len(changes.split)],
        "neighbourhood": sorted(near.aliases),
        "run": [posterior.exact, posterior.n_samples, posterior.standard_error, posterior.idle],
        "aliases_known": [posterior.knows("9"), posterior.knows("10"), posterior.label("9")],
    }


def every_network_term():
    scenario = erviz.read_scenario(HERE / "simulated.json")
    settings = [
        {"network": "known"},
        {"network": "exact", "concentration": 2},
        {"network": "paper", "mean_degree": 3, "prior": "uniform"},
        {"network": "degree-corrected", "newcomers": 2.0, "discount": 0.25},
        {"network": "none", "sigma": 0.8},
    ]
    return [summary(erviz.resolve(scenario, **keywords)) for keywords in settings]


def a_scenario_of_ones_own():
    drawn = erviz.Scenario(
        ["a", "b", "c", "d"],
        [("a", "c", 2), ("b", "c", 1), ("b", "d", 1)],
        [[0.0, 0.0], [0.3, 0.1], [1.5, 1.0], [1.2, 0.7]],
        title="Four aliases",
    )
    read = erviz.read_scenario(
        io.StringIO("source,target,count\na,c,2\nb,c,1\nb,d,1\n"),
        io.StringIO("alias;x;y\na;0;0\nb;0,3;0,1\nc;1,5;1\nd;1,2;0,7\n"),
    )
    noted = drawn.replace(assumptions=(erviz.Assumption("different", "c", "d", "Rang them"),))
    erviz.write_scenario(noted, "own.json")
    reopened = erviz.read_scenario("own.json")
    return {
        "posteriors": [summary(erviz.resolve(one, sigma=0.3)) for one in (drawn, read, reopened)],
        "kept": [reopened.title, reopened.assumptions[0].note, reopened.mentions is None],
        "transactions": [(t.source, t.target, t.times) for t in read.transactions],
        "positions": read.positions.tolist(),
    }


def simulating_and_sampling():
    scenario = erviz.simulate(5, 0.5, 2.0, 1.0, 0.4, 3, dimensions=3)
    exact = erviz.resolve(erviz.example(), method="exact")
    stages = []
    sampled = erviz.resolve(
        erviz.example(), method="sampled", seed=1, progress=lambda done, stage: stages.append(done)
    )
    return {
        "simulated": [scenario.positions.shape[1], len(scenario.truth.clusters) <= 5],
        "method": [sampled.method, sampled.n_compatible, len(sampled.walk(3))],
        "close": bool((sampled.pairs() - exact.pairs()).abs().to_numpy().max() < 0.02),
        "progress": bool(stages) and all(0 <= done <= 1 for done in stages),
    }


def dendrograms_and_scores():
    scenario = erviz.example()
    tree = erviz.agglomerate(scenario, 0.2)
    cut = tree.cut(0.3)
    scores = erviz.score(cut, scenario.truth)
    return {
        "merges": [(merge.cluster, merge.cost, merge.height) for merge in tree.merges],
        "cuts": [one.partition.clusters for one in tree.cuts()],
        "cut": [cut.clusters, cut.together("2", "9")],
        "scores": [scores.pairwise_precision, scores.pairwise_recall, scores.b3_f1],
        "labelled": erviz.Partition.from_labels(["x", "y", "z"], [4, 7, 4]).clusters,
    }


def a_table_of_names():
    """Only what no better model of names could change."""
    scenario = erviz.read_scenario(MINUTES)
    posterior = erviz.resolve(scenario, namesakes=False, seed=2)
    table = posterior.table()
    parted = posterior.assuming([erviz.Assumption("different", "Bram Veldkamp", "B. Veldkamp")])
    why = posterior.explain("Bram Veldkamp", "B. Veldkamp")
    rebuilt = erviz.Scenario.from_mentions(scenario.mentions, title="Again")
    return {
        "aliases": sorted(scenario.aliases),
        "rebuilt": sorted(rebuilt.aliases),
        "columns": list(table.columns),
        "passed_through": table[list(MINUTES)].to_numpy().tolist(),
        "f1": erviz.score(table).pairwise_f1,
        "likely": posterior.pair("Bram Veldkamp", "B. Veldkamp") > 0.5,
        "by_record_id": posterior.pair("02", "04") == posterior.pair("06", "B. Veldkamp"),
        "in_one_group": posterior.pair("Ottoline Marsh", "Bram Veldkamp"),
        "parted": parted.pair("Bram Veldkamp", "B. Veldkamp"),
        "parts": ["spellings" in why.parts, math.isclose(sum(why.parts.values()), why.log_odds)],
        "entities": sorted(posterior.entities()["rows"].tolist()),
        "report": "Quillfeather" in erviz.plot.html_report(posterior),
    }


def name_trees():
    """Only what no better model of names could change."""
    names = erviz.read_names(["Dorothy Vaughan", "Dorothy Vaughan", "Dorothy Vaughn", "Mary Oake"])
    phylogeny = erviz.fit_phylogeny(names, model="extended", mu=0.1, seed=0)
    phylogeny.save("trees.json")
    grown = erviz.read_phylogeny("trees.json").attach(["Oake, Mary"])
    aligned = phylogeny.align("Dorothy Vaughan", "Dorothy Vaughn")
    odds = phylogeny.log_odds(["Mary Oake"], ["Mary Oak", "Dorothy Vaughn"])
    return {
        "columns": list(phylogeny.table().columns),
        "edges": phylogeny.edges()[["parent", "name"]].to_numpy().tolist(),
        "trees": sorted(phylogeny.trees()["names"].tolist()),
        "attached": grown.table()["parent"].tolist(),
        "found": phylogeny.search("oake")["name"].tolist(),
        "aligned": [aligned.parent, aligned.child, aligned.log_odds > 0],
        "odds": bool(odds[0, 0] > 0 > odds[0, 1]),
        "newick": phylogeny.newick().strip().endswith(";"),
        "figures": [
            type(erviz.plot.name_trees(phylogeny)).__name__,
            type(erviz.plot.edit_alignment(aligned)).__name__,
        ],
    }


def figures():
    posterior = erviz.resolve(erviz.example())
    heatmap = erviz.plot.pairs(posterior, ["6", "7", "8"], height=300)
    waterfall = erviz.plot.waterfall(posterior.explain("6", "8"), sides=("apart", "one"))
    return [type(heatmap).__name__, type(waterfall).__name__, len(waterfall.data) > 0]


def refusals():
    mistakes = [
        lambda: erviz.resolve(erviz.example(), sigma=0),
        lambda: erviz.resolve(erviz.example(), same=[("1", "6")]),
        lambda: erviz.resolve(erviz.example()).pair("1", "nobody"),
        lambda: erviz.read_scenario("missing.csv"),
        lambda: erviz.example("no such example"),
    ]
    refused = []
    for mistake in mistakes:
        try:
            mistake()
        except erviz.InputError as error:
            refused.append(isinstance(error, ValueError))
    return refused


PARTS = [
    the_papers_example,
    every_network_term,
    a_scenario_of_ones_own,
    simulating_and_sampling,
    dendrograms_and_scores,
    a_table_of_names,
    name_trees,
    figures,
    refusals,
]
