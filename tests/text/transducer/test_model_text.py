import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from erviz.text.normalise import clean
from erviz.text.transducer.model_text import folded_letters, text_of


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Smith, John", "john smith "),
        ("Kettlewright, Ambrose, Jr.", "ambrose kettlewright jr "),
        ("Ambrose Kettlewright, Jr.", "ambrose kettlewright jr "),
        ("Smith, S. A.", "s a smith "),
        ("Smith, Al", "al smith "),
        ("Charles, Prince of Wales", "charles prince of wales "),
        ("Goldman, Sachs & Co.", "goldman sachs co "),
        ("Fennimoor, L.L.C.", "fennimoor llc "),
        ("Nestlé S.A.", "nestle sa "),
        ("Gorsa, S.A. de C.V.", "gorsa sa "),
        ("KIM, Se Gon", "se gon kim "),
        ("«Щукин»", "shchukin "),
        ("김민준", "gim min jun "),
        ("?!", "?! "),
    ],
)
def test_a_name_is_read_in_its_usual_order_and_in_latin_letters(name, text):
    assert text_of(folded_letters(name)) == text


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text() | st.text("al.c, 'щ&王"))
def test_no_written_character_is_lost(name):
    letters = folded_letters(name)
    written = "".join(letter.written for letter in letters)
    assert sorted(written.replace(" ", "")) == sorted(clean(name).replace(" ", ""))
    assert letters[-1].character == " "
    assert all(len(letter.character) == 1 for letter in letters)
