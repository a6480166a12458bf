"""The helpers for labels and pairs, against plain Python."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from erviz.trees import labels

NODES = st.integers(0, 7)
PAIRS = st.lists(st.tuples(NODES, NODES), max_size=12)


def array(pairs):
    return np.array(pairs, np.int64).reshape(-1, 2)


@given(st.lists(st.integers(-(2**31), 2**31 - 1) | NODES, max_size=12))
def test_keys_are_ordered_and_named_as_plain_python_does(keys):
    numbers, places = np.array(keys, np.int64), range(len(keys))
    assert labels.stable_order(numbers).tolist() == sorted(places, key=keys.__getitem__)
    assert labels.lowest_members(numbers).tolist() == [keys.index(key) for key in keys]
    assert labels.first_of_each(numbers).tolist() == sorted({keys.index(key) for key in keys})


@given(PAIRS)
def test_each_pair_of_two_nodes_is_kept_once_in_its_place(pairs):
    wanted = dict.fromkeys((min(a, b), max(a, b)) for a, b in pairs if a != b)
    assert labels.distinct_pairs(array(pairs)).tolist() == [list(pair) for pair in wanted]


@given(PAIRS, NODES)
def test_a_node_lists_its_neighbours_in_the_order_of_the_pairs(pairs, n):
    start, other, row = labels.adjacency(n, array(pairs))
    ends = [(pair[k], pair[1 - k], at) for at, pair in enumerate(pairs) for k in (0, 1)]
    found = [
        (node, other[k], row[k]) for node in range(n) for k in range(start[node], start[node + 1])
    ]
    assert found == sorted((end for end in ends if end[0] < n), key=lambda end: end[0])
