from itertools import product

import numpy as np
import pandas as pd
import pytest

from erviz.data import InputError
from erviz.evaluation.metrics import score
from erviz.examples.name_lists import name_list, train_and_test
from erviz.io.names import read_names
from erviz.phylogeny.fitting import fit_phylogeny
from erviz.text.transducer.name_model import MODELS
from tests.trees.test_trees import reaches_root


def clusters(phylogeny):
    return phylogeny.names().set_index("name")["cluster"]


def test_the_slides_list_has_a_tree_for_each_of_its_four_people():
    found = clusters(fit_phylogeny(name_list("slides")))
    assert found[["Barack Obama", "Mitt Romney", "Bill Clinton", "Hillary Clinton"]].is_unique
    for names in (
        ["Barack Obama", "President Barack Obama", "Barack H. Obama", "Obama", "Barrack"],
        ["Mitt Romney", "Mitt rommney", "Willard M. Romney", "Mr. Romney", "mitt"],
        ["Bill Clinton", "William Clinton", "will clinton", "President Bill Clinton"],
        ["Hillary Clinton", "Hillary Rodham Clinton", "Hillary", "Ms. Clinton"],
    ):
        assert found[names].nunique() == 1


@pytest.mark.parametrize(
    "entities",
    [
        "John Brown; John Smith",
        "John Smith | Jon Smith",
        "John Brown; John Smith; Mary Smith; Mary Jones",
        "John Brown; John Smith | Jon Smith | J. Smith",
        "Bob Smith | Robert Smith; Liz Taylor | Elizabeth Taylor; Mary Taylor",
        "Wei Wang | Wang Wei; Wei Zhang; Li Wang; Min Kim; Min Park",
        "Zoltan Kettlewright | Zoltan Ketlewright; Ingrid Kettlewright | Ingrid M. Kettlewright",
        "Michelle Obama | Mrs. Michelle Obama; Barack Obama | Barak Obama | Barack H. Obama",
        "Ambrose Moss Jr. | Moss, Ambrose, Jr.; Ambrose Moss Sr. | Ambrose Moss Senior",
        "Henry VIII | King Henry VIII; Henry VII",
        "Zelvora International Logistics | Zelvora Intl Logistics; Hapwick International Logistics",
        "Acme Corp | Acme Corporation | Acme; Apex Corp; Globex Corporation | Globex",
        "General Electric | General Electric Co.; General Motors; Sumitomo Electric",
        "IBM | International Business Machines; International Paper",
        "Антон Чехов | Anton Chekhov | Anton Tschechow; Антон Рубинштейн | Anton Rubinstein",
        "王伟; 王薇; 张伟; 김민준 | Kim Min-jun; 김서연",
    ],
)
def test_a_tiny_list_is_grouped_as_a_reader_would(entities):
    expected = {frozenset(entity.split(" | ")) for entity in entities.split("; ")}
    found = fit_phylogeny(sorted(set().union(*expected))).names().groupby("cluster")["name"]
    assert {frozenset(names) for _, names in found} == expected


def test_sister_companies_stay_apart():
    names = [
        "Gazprom Dobycha Yamburg OOO",
        "Gazprom Dobycha Yamburg",
        "Gazprom Dobycha Urengoy OOO",
    ]
    assert fit_phylogeny(names).table()["cluster"].tolist() == [1, 1, 2]


def test_a_shared_surname_does_not_chain_two_people():
    found = clusters(fit_phylogeny(["Pierre Curie", "Curie", "Marie Curie"]))
    assert found["Pierre Curie"] != found["Marie Curie"]


@pytest.mark.parametrize(("name", "least"), [("transliterations", 0.95), ("companies", 0.95)])
def test_the_built_in_lists_are_mostly_grouped_rightly(name, least):
    assert score(fit_phylogeny(name_list(name)).table()).pairwise_f1 > least


@pytest.mark.parametrize("model", MODELS)
def test_shuffling_the_rows_or_hiding_the_labels_changes_nothing(model):
    rows = name_list("companies").table
    shuffled = rows.sample(frac=1, random_state=0).drop(columns=["entity", "is_canonical"])
    first, second = (
        fit_phylogeny(read_names(table), model=model, iterations=2) for table in (rows, shuffled)
    )
    pd.testing.assert_frame_equal(first.names(), second.names(), check_exact=True)


@pytest.mark.parametrize("model", MODELS)
def test_parent_probabilities_are_those_of_the_slides_weights_over_all_trees(model):
    counts = {"Anna Maria": 3, "Ana Maria": 1, "Anna Marie": 2, "Anna": 1}
    phylogeny = fit_phylogeny(
        [name for name, n in counts.items() for _ in range(n)], model=model, alpha=2, mu=0.2
    )
    names = ["", *counts]

    def weight(x, y):
        if not x:
            return 2 * np.exp(phylogeny.align(y, y).log_new)
        return 0.2 * np.exp(phylogeny.align(x, y).log_probability) * counts[x] / (counts[y] + 1)

    weights = np.array([[weight(x, y) for x in names] for y in counts])
    trees = np.array([tree for tree in product(range(5), repeat=4) if reaches_root((0, *tree))])
    of_trees = weights[np.arange(4), trees].prod(axis=1)
    for k, name in enumerate(counts):
        for row in phylogeny.parents(name).itertuples():
            expected = of_trees[trees[:, k] == names.index(row.parent)].sum() / of_trees.sum()
            assert row.probability == pytest.approx(expected, abs=2e-3)  # tiny edges are pruned


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("common", ["Katharine Hepburn", "Katherine Hepburn"])
def test_the_frequent_name_is_the_ancestor(model, common):
    names = ["Katharine Hepburn", "Katherine Hepburn", "Katharine Hepbern", *[common] * 200]
    assert fit_phylogeny(names, model=model).trees()["root"].tolist() == [common]


@pytest.mark.parametrize("model", MODELS)
def test_em_raises_the_likelihood(model):
    curve = fit_phylogeny(name_list("transliterations"), model=model, iterations=3).em_curve()
    assert curve["iteration"].tolist() == [0, 1, 2, 3]
    assert curve["log_likelihood"].is_monotonic_increasing


def test_em_learns_the_edit_that_the_list_has():
    people = [name for name in name_list("people").names if "r" in name and " " in name][:200:4]
    edits = fit_phylogeny(people + [name.replace("r", "x", 1) for name in people]).edits()
    assert {edits["parent"][0], edits["child"][0]} == {"r", "x"}


def test_a_larger_alpha_gives_more_trees():
    sizes = [len(fit_phylogeny(name_list(), alpha=alpha).trees()) for alpha in (0.1, 1e4, 1e9)]
    assert sizes[0] < sizes[1] < sizes[2]


def test_labelled_names_keep_their_grouping():
    labels = {"Mark Twain": "a", "Samuel Clemens": "a", "Jon Smith": "b", "John Smith": "c"}
    train = read_names(pd.DataFrame({"name": list(labels), "entity": list(labels.values())}))
    found = clusters(fit_phylogeny([*labels, "Mark Twian"], train=train))
    assert found["Mark Twain"] == found["Samuel Clemens"] == found["Mark Twian"]
    assert found["Jon Smith"] != found["John Smith"]


def test_labels_from_another_kind_of_list_do_no_harm():
    names, (train, _) = name_list("transliterations"), train_and_test("people", 200)
    plain, trained = (score(fit_phylogeny(names, train=labels).table()) for labels in (None, train))
    assert trained.b3_f1 >= plain.b3_f1 - 0.005


def test_blank_rows_stay_and_join_nothing():
    rows = read_names(
        pd.DataFrame({"name": ["Ann Lee", "", "ann lee", " ", "???"], "id": list("abcde")})
    )
    table = fit_phylogeny(rows).table()
    assert table["id"].tolist() == list("abcde")
    assert table["cluster"].tolist() == [1, 3, 1, 4, 2]
    assert table["parent"].tolist() == ["", "", "Ann Lee", "", ""]


@pytest.mark.parametrize(("one", "other"), [("John", "Jane"), ("Paul", "Paula"), ("Tim", "Tom")])
def test_an_initial_does_not_chain_two_given_names_that_look_alike(one, other):
    names = [f"{given} Tarvell" for given in (one, other, one[0])]
    first, second, initial = fit_phylogeny(names).table()["cluster"]
    assert first != second
    assert initial in (first, second)


def test_a_block_past_the_cap_is_reported():
    assert not fit_phylogeny(name_list()).warnings
    names = [f"Wolfeschlegelstein {a}{b}" for a, b in product("abcdefghijklmnopqr", repeat=2)]
    phylogeny = fit_phylogeny(names, model="paper", iterations=0, alpha=1e-6)
    assert phylogeny.approximated > 0
    assert "approximate" in phylogeny.warnings[0]


def test_progress_rises_to_one_and_can_cancel():
    reports = []
    fit_phylogeny(name_list(), progress=lambda done, _: reports.append(done))
    assert reports == sorted(reports)
    assert reports[-1] == 1

    def cancel(done, stage):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit_phylogeny(name_list(), progress=cancel)


@pytest.mark.parametrize(
    ("names", "options", "fault"),
    [
        ("names.csv", {}, "read_names"),
        (["Ann"], {"model": "best"}, "extended or paper"),
        (["Ann"], {"alpha": 0}, "α"),
        (["Ann"], {"mu": float("nan")}, "μ"),
        (["Ann"], {"iterations": 1.5}, "whole number"),
        (["Ann"], {"train": ["Ann"]}, "no labels"),
        (["a" * 501], {}, "500"),
        ([" "], {}, "name"),
    ],
)
def test_bad_input_is_refused_with_its_cause(names, options, fault):
    with pytest.raises(InputError, match=fault):
        fit_phylogeny(names, **options)
