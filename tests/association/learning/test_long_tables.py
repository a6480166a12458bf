"""Learning from a sample, and entities of very many rows."""

import numpy as np
import pandas as pd
import pytest

import erviz
from erviz.association.learning import sample
from tests.association.tables import resolved

PERSON = {
    "given_name": "Ottilie",
    "surname": "Brankweather",
    "birth_date": "1961-10-11",
    "street": "192 Tarn Avenue",
    "postcode": "13770",
    "phone": "202-486-1794",
}


def one_person(n):
    """A tenth of the cells are blank, and a tenth have a slip."""
    random = np.random.default_rng(0)

    def written(cell):
        at, chance = random.integers(len(cell)), random.random()
        slip = random.choice(list("0123456789" if cell[at].isdigit() else "abdegkmrst"))
        return "" if chance < 0.1 else cell[:at] + slip + cell[at + 1 :] if chance < 0.2 else cell

    return pd.DataFrame({header: [cell] * n for header, cell in PERSON.items()}).map(written)


@pytest.fixture(scope="module")
def people():
    return erviz.simulate_records(4000, seed=6)


@pytest.fixture(scope="module")
def whole(people):
    return resolved(people)


def test_a_sample_stands_for_the_table_and_parts_no_entity(whole, monkeypatch):
    monkeypatch.setattr(sample, "SAMPLE_ROWS", 800)
    monkeypatch.setattr(sample, "LONG", 3000)
    labels = whole._fitted.outline.start
    worth = sample.worth_of_rows(whole._fitted.weights, labels, np.array([[5, 3000]]))
    assert set(worth) == {0, 1, 4} and worth[5] == worth[3000] == 1
    assert worth.sum() == pytest.approx(4000, rel=0.02)
    assert np.array_equal(worth, worth[labels])


def test_a_sample_teaches_what_the_whole_table_does(people, whole, monkeypatch):
    monkeypatch.setattr(sample, "SAMPLE_ROWS", 1600)
    monkeypatch.setattr(sample, "LONG", 3000)
    sampled = resolved(people)
    ours, theirs = sampled.scenario.learnt, whole.scenario.learnt
    assert ours != theirs and ours.entities == pytest.approx(theirs.entities, rel=0.02)
    for a, b in zip(ours.fields, theirs.fields, strict=True):
        assert a.copies == pytest.approx(b.copies, abs=0.06)
    assert erviz.score(sampled.table()).pairwise_f1 > erviz.score(whole.table()).pairwise_f1 - 0.005


def test_a_table_that_is_all_one_person_is_one_entity():
    posterior = resolved(one_person(5000))
    assert posterior.table()["cluster"].value_counts().max() > 4950
    assert len(posterior._solution.problem) < 100  # or the sampler would move thousands of rows


def test_namesakes_in_one_street_are_not_taken_for_one_person(people):
    same = {header: PERSON[header] for header in ("given_name", "surname", "postcode")}
    rows = people.drop_duplicates("entity")[:300].query("birth_date != ''")[[*PERSON]].copy()
    rows.iloc[20:, rows.columns.get_indexer([*same])] = [*same.values()]
    assert resolved(rows).table()["cluster"].nunique() > 0.9 * len(rows)
