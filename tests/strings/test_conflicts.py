import pytest

from erviz.strings.conflicts import Conflict, conflict


@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [
        ("bill clinton", "hillary clinton", Conflict.ENTITIES),
        ("ambrose moss jr", "ambrose moss senior", Conflict.ENTITIES),
        ("henry vii", "henry viii", Conflict.ENTITIES),
        ("zelvora logistics inc", "hapwick logistics inc", Conflict.ENTITIES),
        ("john brown", "john smith", Conflict.WORDS),
        ("wei wang", "wei zhang", Conflict.WORDS),
        ("sumitomo chemical", "sumitomo electric", Conflict.WORDS),
        ("bill clinton", "william j clinton", Conflict.NONE),
        ("president clinton", "hillary clinton", Conflict.NONE),
        ("mohammed ali", "muhammad ali", Conflict.NONE),
        ("anton chekhov", "anton tschechow", Conflict.NONE),
        ("acme ltd", "acme inc", Conflict.NONE),
        ("mitt", "romney", Conflict.NONE),
    ],
)
def test_names_conflict_when_each_has_a_word_that_the_other_cannot_explain(x, y, expected):
    assert conflict(x, y) == conflict(y, x) == expected
