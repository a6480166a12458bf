import pytest

from erviz.text.names.conflicts import Conflicts, Contradiction


@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [
        ("bill clinton", "hillary clinton", Contradiction.ENTITIES),
        ("ambrose moss jr", "ambrose moss senior", Contradiction.ENTITIES),
        ("john tarvell", "jane tarvell", Contradiction.ENTITIES),
        ("daniel okoro", "danielle okoro", Contradiction.ENTITIES),
        ("tim harrow", "tom harrow", Contradiction.ENTITIES),
        ("jon tarvell", "john tarvell", Contradiction.NONE),
        ("chris voss", "christine voss", Contradiction.NONE),
        ("jose maria voss", "maria voss", Contradiction.NONE),
        ("henry vii", "henry viii", Contradiction.ENTITIES),
        ("zelvora logistics inc", "hapwick logistics inc", Contradiction.ENTITIES),
        ("john brown", "john smith", Contradiction.WORDS),
        ("wei wang", "wei zhang", Contradiction.WORDS),
        ("sumitomo chemical", "sumitomo electric", Contradiction.TRADES),
        ("gazprom dobycha yamburg ooo", "gazprom dobycha urengoy ooo", Contradiction.ENTITIES),
        ("umg", "wmg", Contradiction.STRANGERS),
        ("universal music group", "umg", Contradiction.NONE),
        ("glaxo smith kline", "glaxosmithkline", Contradiction.NONE),
        ("bill clinton", "william j clinton", Contradiction.NONE),
        ("president clinton", "hillary clinton", Contradiction.NONE),
        ("mohammed ali", "muhammad ali", Contradiction.NONE),
        ("anton chekhov", "anton tschechow", Contradiction.NONE),
        ("ms clinton", "bill clinton", Contradiction.WORDS),
        ("mr obama", "mrs obama", Contradiction.ENTITIES),
        ("ms clinton", "hillary clinton", Contradiction.NONE),
        ("president", "president barack obama", Contradiction.WORDS),
        ("king", "stephen king", Contradiction.NONE),
        ("acme ltd", "acme inc", Contradiction.NONE),
        ("mitt", "romney", Contradiction.STRANGERS),
    ],
)
def test_names_conflict_when_each_has_a_word_that_the_other_cannot_explain(x, y, expected):
    conflicts = Conflicts([x, y])
    assert conflicts.between(0, 1) == conflicts.between(1, 0) == expected


def test_names_with_no_legal_form_are_companies_in_a_list_of_companies():
    pair = ["golden falcon", "golden lotus"]
    assert Conflicts([*pair, "ann lee"]).between(0, 1) == Contradiction.WORDS
    assert Conflicts([*pair, "acme ltd"]).between(0, 1) == Contradiction.ENTITIES
