import pytest

from erviz.text import lexicon
from erviz.text.normalise import romanise


@pytest.mark.parametrize(
    "surname", ["smith", "wang", "kim", "singh", "garcia", "ivanov", "hassan", "nguyen", "sato"]
)
def test_common_surnames_of_many_languages_are_known(surname):
    assert lexicon.surname_share(surname) > 1e-5


def test_an_unknown_word_has_no_share_and_no_nicknames():
    assert lexicon.given_share("zelvora") == lexicon.surname_share("zelvora") == 0
    assert not lexicon.nicknames("zelvora")


@pytest.mark.parametrize("table", ["given_names", "surnames", "ordinary_words"])
def test_shares_are_part_of_one_population(table):
    assert 0.3 < sum(lexicon.shares(table).values()) < 1.02


def test_nicknames_go_both_ways():
    assert "bob" in lexicon.nicknames("robert")
    assert all("robert" in lexicon.nicknames(short) for short in lexicon.nicknames("robert"))


def test_every_word_of_the_vocabulary_is_folded():
    words = {*lexicon.TITLES, *lexicon.GENERATIONS, *lexicon.LEGAL_FORMS, *lexicon.COMPANY_WORDS}
    assert all(romanise(word) == word for word in words)
