import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from erviz.text.normalise import clean, fold, romanise


@pytest.mark.parametrize(
    ("written", "folded"),
    [
        ("JÖRG  Mühlenbräck", "jorg muhlenbrack"),
        ("Rene\u0301e", "renee"),
        ("Łukasz Straße Ælfred", "lukasz strasse aelfred"),
        ("O’Drennagh, F.-X.", "odrennagh f x"),
        ("Moss&Tarn", "moss and tarn"),
        ("Nanda\u200bkesh", "nandakesh"),
        ("ＡＣＭＥ", "acme"),
        ("Фёдор", "федор"),
        ("शर्मा", "शर्मा"),
        ("がく", "がく"),
        ("김민준", "김민준"),
        ("مُحَمَّد", "محمد"),
        ("?!", ""),
    ],
)
def test_folding_removes_case_accents_and_punctuation_but_no_spelling(written, folded):
    assert fold(written) == folded


def test_cleaning_removes_only_what_is_invisible():
    assert clean("\u00a0Rene\u0301e \t O'Hara\u200b") == "Renée O'Hara"


def test_cyrillic_is_romanised_but_chinese_homophones_stay_apart():
    assert romanise("Юрий Гагарин") == "yuriy gagarin"
    assert romanise("王伟") != romanise("王薇")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text())
def test_any_text_romanises_to_words_parted_by_single_spaces(text):
    result = romanise(text)
    assert result == " ".join(result.split())
    assert all(c.isalnum() or c == " " for c in result if c.isascii())
