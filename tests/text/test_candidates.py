import numpy as np

from erviz.text.candidates import candidate_pairs
from erviz.text.trigrams import nearest, trigram_vectors


def strangers(n):
    rng = np.random.default_rng(0)
    return ["".join(rng.choice(list("adeknorst"), 7)) + " " for _ in range(n)]


def test_the_nearest_are_those_of_a_full_comparison():
    vectors = trigram_vectors(strangers(200))
    _, cosines = nearest(vectors, vectors, 5)
    assert np.allclose(cosines, -np.sort(-(vectors @ vectors.T).toarray())[:, :5])


def test_the_papers_model_prunes_names_with_no_trigram_in_common():
    parents, children = candidate_pairs(["bob ", "robert ", "roberta "], "paper")
    assert set(zip(parents, children, strict=True)) == {(1, 2), (2, 1)}


def test_an_acronym_is_paired_with_its_expansion_in_a_long_list():
    parents, children = candidate_pairs(
        ["ibm ", "international business machines ", *strangers(200)], "extended"
    )
    assert {(0, 1), (1, 0)} <= set(zip(parents, children, strict=True))


def test_a_very_long_name_is_aligned_only_with_those_close_to_it():
    letters = np.random.default_rng(0).choice(list("abcdefghijklmnopqrstuvwxyz    "), (70, 400))
    texts = [" ".join("".join(row).split()) + " " for row in letters]
    parents, children = candidate_pairs([*texts, texts[5][100:]], "extended")
    assert set(zip(parents, children, strict=True)) == {(5, 70), (70, 5)}
