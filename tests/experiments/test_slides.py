import numpy as np
import pandas as pd
import pytest
from rapidfuzz.distance import Levenshtein

from erviz.data import InputError
from erviz.examples.name_lists import train_and_test
from erviz.experiments import slides
from erviz.io.names import read_names

TRAIN, TEST = train_and_test("people", 25)


def labelled(**entities):
    rows = [(name, entity) for entity, names in entities.items() for name in names]
    return read_names(pd.DataFrame(rows, columns=["name", "entity"]))


def test_labels_make_held_out_variants_more_probable():
    table = slides.likelihood(TRAIN, TEST, ["paper"])
    assert set(table["iteration"]) == set(range(11))
    before = slides.headline("likelihood", table).set_index("entities")["before_em"]
    assert before.iloc[-1] > before[0]


def test_a_baselines_rank_matches_a_count_by_hand():
    people = {
        "a": ["anna lee", "ann lee", "lee"],
        "b": ["leo", "leon tarn"],
        "c": ["tarn", "tarne"],
    }
    table = slides.ranking(TRAIN, labelled(**people), ["extended"]).set_index("method")
    ranks = []
    for own, *aliases in people.values():
        for alias in aliases:
            near = {n[0]: Levenshtein.normalized_similarity(n[0], alias) for n in people.values()}
            ranks.append(sum(value >= near[own] for value in near.values()))
    assert max(ranks) > 1
    assert table.at["Levenshtein", "mrr"] == pytest.approx(np.mean(1 / np.array(ranks)))
    assert set(table.index[~table["baseline"]]) == {"extended", "extended, trained"}
    assert table["baseline"].sum() == 4


def test_a_larger_alpha_attaches_fewer_names_and_recalls_less():
    table = slides.attachment(TRAIN, TEST)
    assert table.groupby("method")["own_alpha"].sum().tolist() == [1, 1, 1, 1]
    for _, curve in table.groupby("method"):
        assert curve["alpha"].is_monotonic_increasing
        assert curve["recall"].round(12).is_monotonic_decreasing
        assert curve["attached"].iloc[0] > curve["attached"].iloc[-1]


def test_held_out_names_are_aliases_that_the_trees_never_saw():
    kept, held = slides.hold_out(TEST, seed=1)
    assert sorted(kept.names + held.names) == sorted(TEST.names)
    assert not set(kept.names) & set(held.names)
    assert not any(held.canonical)
    assert held.names == slides.hold_out(TEST, seed=1)[1].names != slides.hold_out(TEST)[1].names


def test_too_many_pairs_to_rank_are_refused(monkeypatch):
    monkeypatch.setattr("erviz.data.limits.RANKED_PAIRS", 10)
    with pytest.raises(InputError, match="pairs to rank"):
        slides.ranking(TRAIN, TEST)


def test_names_with_nothing_in_common_give_an_empty_curve_and_no_error():
    test = labelled(a=["xxxx", "qqqq"], b=["zzzz", "kkkk"])
    assert slides.headline("attachment", slides.attachment(TRAIN, test, ["paper"])).empty
