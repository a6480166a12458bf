from collections import Counter
from itertools import product

import numpy as np
import pytest

from erviz.text.transducer.alignment import align
from erviz.text.transducer.language_model import LanguageModel
from erviz.text.transducer.moves import EDITS_SHAPE, SHAPE, Move, Place, State
from erviz.text.transducer.mutation_model import Counts, Transducer
from erviz.text.transducer.name_model import MODELS, NameModel, log_new
from erviz.text.transducer.sampling import mutate
from erviz.text.transducer.start_values import start_moves
from erviz.text.transducer.texts import variants_of
from tests.text.transducer.plain_transducer import paths

PAIRS = [
    ("ab ", "b "),
    ("a b ", "b a "),
    ("al ", "ala "),
    ("co ", "cie "),
    ("b c d ", "cd "),
    ("aa ", "a b "),
]


def random_model(kind, texts=("ab ", "ba b "), with_lexicon=True):
    """Its probabilities differ by character, so that a mixed-up index shows."""
    rng = np.random.default_rng(0)
    moves = 50 * rng.random(SHAPE) * (start_moves(kind) > 0)[:, None]
    edits = np.zeros(EDITS_SHAPE)
    language = LanguageModel(texts, with_lexicon)
    codes = [ord(character) for character in language.alphabet]
    edits[np.ix_([0, 1], codes, codes)] = 9 * rng.random((2, len(codes), len(codes)))
    return NameModel(language, Transducer(kind, Counts(moves, edits)))


def probabilities(model, x, children):
    texts = model.pack([x, *children])
    numbers = np.arange(1, len(children) + 1)
    return np.exp(model.log_odds(texts, 0 * numbers, numbers) + log_new(texts)[1:])


def all_paths(model, x, y):
    texts, tables = model.pack([x, y]), model.transducer.tables
    moves = tables.moves.reshape(SHAPE)
    return list(
        paths(
            x,
            y,
            [Place(place).name for place in texts.places[: len(x)]],
            variants_of,
            Place(texts.order_places[0]).name,
            lambda place, c, state, move: moves[Place[place], ord(c), State[state], Move[move]],
            lambda kind, a, b, fresh: (
                tables.edits[kind, ord(a), ord(b)] + tables.backoff[kind, ord(a)] * fresh
            ),
            texts.root[len(x) :],
            texts.fresh[len(x) :],
            "COPIED" if model.kind == "paper" else "BEGIN",
        )
    )


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize(("x", "y"), PAIRS)
def test_forward_sums_all_paths_and_viterbi_finds_the_best(kind, x, y):
    model = random_model(kind)
    expected = all_paths(model, x, y)
    assert probabilities(model, x, [y])[0] == pytest.approx(sum(expected), rel=1e-11)
    steps = align(model, x, y).steps
    assert np.prod([step.probability for step in steps]) == pytest.approx(max(expected), rel=1e-12)


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("x", ["aa ", "a aa "])
def test_the_probabilities_of_all_children_sum_to_one(kind, x, monkeypatch):
    # The start values would also write letters outside this alphabet of two.
    monkeypatch.setattr(
        "erviz.text.transducer.mutation_model.start_edits", lambda _: np.zeros(EDITS_SHAPE)
    )
    model = NameModel(LanguageModel(["a " * 200], False), Transducer(kind))
    children = ["".join(text) for n in range(15) for text in product("a ", repeat=n)]
    root = model.language.conditionals([x, *children])
    parent = model.pack([x])
    # A child need not be whole words, so only its characters are packed.
    starts = np.cumsum([0, *map(len, [x, *children])])
    codes = np.array([ord(character) for character in "".join([x, *children])])
    fresh = model.language.conditionals([x, *children], 0) if kind == "paper" else root
    texts = parent._replace(starts=starts, codes=codes, root=root, fresh=fresh)
    numbers = np.arange(1, len(children) + 1)
    log_q = np.diff(np.append(0, np.cumsum(np.log(root)))[starts])[1:]
    mass = np.exp(model.transducer.log_ratios(texts, 0 * numbers, numbers) + log_q)
    shortfall = 1 - np.cumsum(np.bincount(np.diff(starts)[1:], mass))
    assert 0 < shortfall[-1] < 0.01
    assert (shortfall[9:] < 0.75 * shortfall[8:-1]).all()


@pytest.mark.parametrize("kind", MODELS)
def test_every_choice_is_a_distribution(kind):
    tables = random_model(kind).transducer.tables
    totals = tables.moves.reshape(SHAPE).sum(axis=-1)
    assert np.allclose(totals[totals > 0], 1)
    assert np.allclose(tables.edits.sum(axis=-1) + tables.backoff, 1)


@pytest.mark.parametrize("kind", MODELS)
def test_expected_counts_are_the_slopes_of_the_log_probability(kind):
    model = random_model(kind)
    texts = model.pack(["dr william h gates ", "gates bill ", "wiliam gatz ", "whg "])
    parents, children, weights = (
        np.array([0, 0, 0, 1]),
        np.array([1, 2, 3, 2]),
        np.array([1, 0.5, 2, 1]),
    )
    counts = model.transducer.expected_counts(texts, parents, children, weights)
    tables = model.transducer.tables

    def slope(table, index):
        value, heights = table[index], []
        for step in (2e-5, -2e-5):
            table[index] = value * np.exp(step)
            heights.append(weights @ model.transducer.log_ratios(texts, parents, children))
        table[index] = value
        return (heights[0] - heights[1]) / 4e-5

    used = np.flatnonzero(counts.moves)
    for index in np.random.default_rng(0).choice(used, 40):
        assert counts.moves.flat[index] == pytest.approx(slope(tables.moves, index), abs=1e-8)
    tables.backoff[:] = 0  # so that an edit's whole probability is its entry in the table
    counts = model.transducer.expected_counts(texts, parents, children, weights)
    for index in np.argsort(-counts.edits, axis=None)[:10]:
        assert counts.edits.flat[index] == pytest.approx(
            slope(tables.edits.ravel(), index), abs=1e-8
        )


@pytest.mark.parametrize("kind", MODELS)
def test_drawn_mutations_follow_the_probabilities(kind):
    model, rng = NameModel.start(["ann lee "], kind), np.random.default_rng(0)
    drawn = Counter(mutate(model, "jo li ", rng) for _ in range(400))
    children = ["jo li ", "li ", "li jo ", "j li "]
    for child, p in zip(children, probabilities(model, "jo li ", children), strict=True):
        assert abs(drawn[child] / 400 - p) < 4 * np.sqrt(p / 400) + 0.003


def test_a_pair_scores_the_same_whatever_shares_its_batch():
    model = random_model("extended")
    children = [f"{'ab' * n} b " for n in range(1, 20)]
    together = probabilities(model, "abab ba ", children)
    alone = [probabilities(model, "abab ba ", [child])[0] for child in children]
    assert np.allclose(together, alone, rtol=1e-12, atol=0)


@pytest.mark.parametrize("kind", MODELS)
def test_names_of_500_characters_neither_overflow_nor_underflow(kind):
    rng = np.random.default_rng(0)
    x, stranger, *others = (
        "".join(rng.choice(list("abcdefghijklmnop "), 499)) + "z" for _ in range(200)
    )
    model = NameModel.start(others, kind)
    assert 500 < align(model, x, x[:-1] + "y").log_odds < np.inf
    assert -np.inf < align(model, x, stranger).log_odds < 0
