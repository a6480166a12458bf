"""The kernels that compare many texts, against rapidfuzz and plain Python."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA, Postfix, Prefix

from erviz.text import vectors
from erviz.text.edits import MOST_EDITS, differences


@settings(max_examples=60)
@given(st.lists(st.text("ab", max_size=9) | st.text("abc é𠀀", max_size=7), max_size=12))
def test_differences_are_those_of_rapidfuzz(texts):
    u, v = np.indices((len(texts), len(texts))).reshape(2, -1)
    wanted = [
        [Prefix.similarity(a, b), Postfix.similarity(a, b), min(OSA.distance(a, b), MOST_EDITS + 1)]
        for a in texts
        for b in texts
    ]
    assert differences(texts, u, v).T.tolist() == wanted


@given(st.lists(st.text("001a ٣", max_size=8), min_size=1, max_size=8))
def test_texts_share_the_pieces_that_their_sets_do(texts):
    sets = [
        {word[k : k + 5] for word in text.split() for k in range(max(len(word) - 4, 1))}
        for text in texts
    ]
    matrix = vectors.pieces(texts)
    assert (matrix @ matrix.T).toarray().tolist() == [[len(a & b) for b in sets] for a in sets]


def test_the_nearest_rows_do_not_depend_on_how_the_rows_are_divided():
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(list("abcdefgh"), 3)) for _ in range(60)]
    matrix = vectors.tf_idf(vectors.pieces(texts))
    side = np.full(60, -1, np.int8)

    def nearest(first, last, budget):
        return vectors.nearest(matrix, matrix.tocsc(), slice(first, last), 3, budget, side)

    assert np.array_equal(nearest(0, 60, 25), np.vstack([nearest(0, 17, 25), nearest(17, 60, 25)]))
    dots = (matrix @ matrix.T).toarray() - 2 * np.eye(60)
    found = np.take_along_axis(dots, nearest(0, 60, 999), axis=1)
    np.testing.assert_allclose(found, -np.sort(-dots)[:, :3], rtol=2e-3)
