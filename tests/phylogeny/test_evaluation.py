import pandas as pd
import pytest

from erviz.data import InputError
from erviz.examples.name_lists import train_and_test
from erviz.io.names import read_names
from erviz.phylogeny.evaluation import attachment_curve, gold_pairs, learning_curves
from erviz.phylogeny.fitting import fit_phylogeny


def labelled(**entities):
    rows = [(name, entity) for entity, names in entities.items() for name in names]
    return read_names(pd.DataFrame(rows, columns=["name", "entity"]))


def test_an_entity_without_a_canonical_name_takes_its_first():
    pairs = gold_pairs(labelled(a=["Ann", "Anne", "Anna"], b=["Bo"]))
    assert pairs.to_numpy().tolist() == [["a", "Ann", "Anne"], ["a", "Ann", "Anna"]]
    with pytest.raises(InputError, match="no labels"):
        gold_pairs(read_names(["Ann", "Anne"]))


def test_supervision_raises_the_held_out_likelihood():
    curves = learning_curves(*train_and_test("people", 80), (0, 250), iterations=1)
    start = curves.query("iteration == 0").set_index("entities")["log_likelihood"]
    assert len(curves) == 4
    assert start[80] > start[0]


def test_attachment_is_scored_by_the_tree_that_a_name_joins():
    fitted = labelled(a=["Ada Lovelace", "Ada Lovelance"], b=["Lovelace"], c=["Alan Turing"])
    curve = attachment_curve(
        fit_phylogeny(fitted), labelled(a=["Ada Lovelase"], c=["Alan M. Turing"])
    )
    assert curve.iloc[0][["attached", "precision", "recall"]].tolist() == pytest.approx(
        [1, 5 / 6, 1]
    )
    assert curve["recall"].is_monotonic_decreasing
