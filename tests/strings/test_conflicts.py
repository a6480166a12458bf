import pytest

from erviz.strings.conflicts import Conflict, Conflicts


@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [
        ("bill clinton", "hillary clinton", Conflict.ENTITIES),
        ("ambrose moss jr", "ambrose moss senior", Conflict.ENTITIES),
        ("john tarvell", "jane tarvell", Conflict.ENTITIES),
        ("daniel okoro", "danielle okoro", Conflict.ENTITIES),
        ("tim harrow", "tom harrow", Conflict.ENTITIES),
        ("jon tarvell", "john tarvell", Conflict.NONE),
        ("chris voss", "christine voss", Conflict.NONE),
        ("jose maria voss", "maria voss", Conflict.NONE),
        ("henry vii", "henry viii", Conflict.ENTITIES),
        ("zelvora logistics inc", "hapwick logistics inc", Conflict.ENTITIES),
        ("john brown", "john smith", Conflict.WORDS),
        ("wei wang", "wei zhang", Conflict.WORDS),
        ("sumitomo chemical", "sumitomo electric", Conflict.TRADES),
        ("gazprom dobycha yamburg ooo", "gazprom dobycha urengoy ooo", Conflict.ENTITIES),
        ("umg", "wmg", Conflict.STRANGERS),
        ("universal music group", "umg", Conflict.NONE),
        ("glaxo smith kline", "glaxosmithkline", Conflict.NONE),
        ("bill clinton", "william j clinton", Conflict.NONE),
        ("president clinton", "hillary clinton", Conflict.NONE),
        ("mohammed ali", "muhammad ali", Conflict.NONE),
        ("anton chekhov", "anton tschechow", Conflict.NONE),
        ("ms clinton", "bill clinton", Conflict.WORDS),
        ("mr obama", "mrs obama", Conflict.WORDS),
        ("ms clinton", "hillary clinton", Conflict.NONE),
        ("president", "president barack obama", Conflict.WORDS),
        ("king", "stephen king", Conflict.NONE),
        ("acme ltd", "acme inc", Conflict.NONE),
        ("mitt", "romney", Conflict.STRANGERS),
    ],
)
def test_names_conflict_when_each_has_a_word_that_the_other_cannot_explain(x, y, expected):
    conflicts = Conflicts([x, y])
    assert conflicts.between(0, 1) == conflicts.between(1, 0) == expected


def test_names_with_no_legal_form_are_companies_in_a_list_of_companies():
    pair = ["golden falcon", "golden lotus"]
    assert Conflicts([*pair, "ann lee"]).between(0, 1) == Conflict.WORDS
    assert Conflicts([*pair, "acme ltd"]).between(0, 1) == Conflict.ENTITIES
