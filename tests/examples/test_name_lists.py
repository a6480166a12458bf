import pytest

from erviz.data import InputError
from erviz.examples.name_lists import NAME_LISTS, name_list, train_and_test


@pytest.mark.parametrize("name", NAME_LISTS)
def test_each_entity_has_one_canonical_name_and_shares_no_name(name):
    names = name_list(name)
    assert sum(names.canonical) == len(set(names.entities) - {""})
    assert len(set(names.names)) == len(names)


def test_the_slides_list_has_its_33_mentions():
    assert sum(name_list().counts) == 33


def test_train_and_test_share_no_entity():
    train, test = train_and_test(entities=50)
    assert len(set(train.entities)) == len(set(test.entities) - set(train.entities)) == 50


def test_an_unknown_list_is_refused_with_the_choices():
    with pytest.raises(InputError, match="companies"):
        name_list("nope")
