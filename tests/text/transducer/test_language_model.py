import numpy as np
import pytest

from erviz.text.transducer.language_model import LanguageModel

TEXTS = ["anna lee ", "hanna li ", "ann ", "banana anna "]


def plain_conditionals(corpus, text, alphabet_size):
    events = [(f"     {other}"[k : k + 5], c) for other in corpus for k, c in enumerate(other)]
    for k, character in enumerate(text):
        q = 1 / alphabet_size
        for order in range(6):
            history = f"     {text}"[k + 5 - order : k + 5]
            followers = [c for before, c in events if before.endswith(history)]
            q = (followers.count(character) + 50 * q) / (len(followers) + 50)
        yield q


@pytest.mark.parametrize("text", ["anna lee ", "banana anna ", "lena "])
def test_a_text_is_scored_by_the_other_texts_alone(text):
    model = LanguageModel(TEXTS, with_lexicon=False)
    others = [other for other in TEXTS if other != text]
    expected = list(plain_conditionals(others, text, len(model.alphabet)))
    assert np.allclose(model.conditionals([text]), expected, rtol=1e-13)


@pytest.mark.parametrize("with_lexicon", [False, True])
@pytest.mark.parametrize("before", ["", "ann", "hanna l", "zzz"])
def test_the_next_character_has_a_distribution(with_lexicon, before):
    assert LanguageModel(TEXTS, with_lexicon).next_character(before).sum() == pytest.approx(1)


def test_the_lexicon_makes_a_common_name_probable_in_a_tiny_list():
    model = LanguageModel(TEXTS, with_lexicon=True)
    assert model.conditionals(["smith "]).prod() > 100 * model.conditionals(["smath "]).prod()
