import pytest

from erviz.data import InputError
from erviz.text.transducer.alignment import align
from erviz.text.transducer.name_model import NameModel


def changes(parent, child, kind="extended"):
    steps = align(NameModel.start(["ann lee "], kind), parent, child).steps
    quiet = ("copy", "keep order", "stop")
    return [(s.operation, s.parent, s.child) for s in steps if s.operation not in quiet]


@pytest.mark.parametrize(
    ("parent", "child", "expected"),
    [
        ("Barack Obama", "Barak Obama", [("delete", "c", "")]),
        ("Mr. Romney", "Romney", [("drop word", "mr ", "")]),
        ("Hillary Clinton", "Hillary Rodham Clinton", [("add word", "", "rodham ")]),
        ("Barack Obama", "B. Obama", [("initial", "barack", "b")]),
        ("Akira Kurosawa", "Kurosawa Akira", [("last word first", "", "")]),
        ("Robert Kennedy", "Bobby Kennedy", [("known variant", "robert ", "bobby ")]),
        ("Acme Limited", "Acme Ltd", [("known variant", "limited ", "ltd ")]),
    ],
)
def test_a_change_to_a_whole_word_is_one_step(parent, child, expected):
    assert changes(parent, child) == expected


def test_an_acronym_is_read_off_the_words():
    letters = [child for _, _, child in changes("Bayerische Motoren Werke", "BMW")]
    assert letters == ["b", "m", "w", " "]


def test_the_papers_model_counts_case_as_an_edit():
    assert changes("Barack", "barack", "paper") == [("substitute", "B", "b")]


def test_an_edit_region_runs_from_its_first_edit_to_its_last():
    steps = align(NameModel.start(["a "], "paper"), "Mr. Robert Kennedy", "Mr. Bobby Kennedy").steps
    assert "".join(step.parent for step in steps if step.in_region) == "Robert"


@pytest.mark.parametrize(
    ("parent", "child", "notes"),
    [
        ("Barack Obama", "barack obama", {"case"}),
        ("Ho Chi Minh", "Ho-Chi Minh", {"punctuation"}),
        ("Dubček", "Dubcek", {"accent"}),
        ("Щукин", "Shchukin", {"transliteration"}),
        ("Ann Lee", "Lee, Ann", {"punctuation", "word order"}),
    ],
)
def test_spellings_of_one_type_are_aligned_and_marked(parent, child, notes):
    alignment = align(NameModel.start(["a "], "extended"), parent, child)
    assert alignment.same_type
    assert set(alignment.notes) == notes
    assert "".join(step.parent_written for step in alignment.steps) == parent


def test_a_mutation_across_scripts_shows_its_transliteration():
    alignment = align(NameModel.start(["a "], "extended"), "Антон Чехов", "Anton Tchekhov")
    assert "transliteration" in alignment.notes
    assert "".join(step.parent_written for step in alignment.steps) == "Антон Чехов"
    assert "".join(step.child_written for step in alignment.steps) == "Anton Tchekhov"


@pytest.mark.parametrize(("child", "fault"), [(" ", "blank"), ("a" * 501, "limit of 500")])
def test_a_blank_or_overlong_name_is_refused(child, fault):
    with pytest.raises(InputError, match=fault):
        align(NameModel.start(["a "], "extended"), "Ann", child)
