from collections import Counter

import pytest

from erviz.data import InputError, Partition
from erviz.examples.scenarios import EXAMPLES, example


def test_the_default_is_the_paper_and_says_it_is_a_reconstruction():
    assert next(iter(EXAMPLES)) == "paper"
    assert "reconstruction" in example().title


def test_the_papers_world_accounts_for_every_transaction():
    scenario = example()
    owner = dict(zip(scenario.aliases, scenario.world.owners, strict=True))
    between = Counter()
    for source, target, times in scenario.transactions:
        between[tuple(sorted((owner[source], owner[target])))] += times
    assert between == {(a, b): times for a, b, times in scenario.world.edges if times}
    assert Partition.from_labels(owner, owner.values()) == scenario.truth
    assert len(scenario.world.positions) == scenario.parameters.objects


@pytest.mark.parametrize("name", EXAMPLES)
def test_no_example_has_a_transaction_within_an_entity(name):
    scenario = example(name)
    assert scenario.transactions
    assert not any(scenario.truth.together(a, b) for a, b, _ in scenario.transactions)


def test_an_unknown_example_lists_the_choices():
    with pytest.raises(InputError, match="paper, shared-partner"):
        example("nine")
