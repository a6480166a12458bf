import pytest

from erviz.data import InputError
from erviz.examples.scenarios import example
from erviz.ui.explorer.scenario_tables import with_alias_edits, with_transaction_edits


def delta(edited=None, added=(), deleted=()):
    return {"edited_rows": edited or {}, "added_rows": list(added), "deleted_rows": list(deleted)}


def test_alias_rows_keep_their_meaning_when_an_earlier_row_is_deleted():
    changes = delta({1: {"alias": " Bo ", "y": 3}}, [{"alias": "new", "x": 1}], [0])
    scenario = with_alias_edits(example(), changes)
    assert (scenario.aliases[0], scenario.aliases[-1]) == ("Bo", "new")
    assert scenario.positions[[0, -1]].tolist() == [[1.2669, 3], [1, 0]]
    assert scenario.transactions[0] == ("Bo", "3", 2)


def test_a_typed_transaction_adds_to_one_between_the_same_aliases():
    changes = delta({1: {"count": 5}}, [{"source": "3", "target": "2"}], [0])
    assert with_transaction_edits(example(), changes).transactions[0] == ("2", "3", 6)


def test_a_typed_unknown_alias_is_named_with_its_row():
    with pytest.raises(InputError, match="Transaction 2: unknown alias 'zed'"):
        with_transaction_edits(example(), delta({1: {"target": "zed"}}))
