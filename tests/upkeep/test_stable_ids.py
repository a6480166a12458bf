import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from erviz.data.cluster_ids import NO_ID, ClusterIds, LastTime
from erviz.upkeep.stable_ids import StableIds

_ = NO_ID
NAMES = pd.Series({1: "Bo", 2: "Cy"})


def renumbered(numbers, had, departed=(), highest=9, records=None):
    records = records or [f"r{k + 1}" for k in range(len(numbers))]
    last_time = LastTime(np.array(had), tuple((id_, "Ann") for id_ in departed))
    earlier = ClusterIds(np.array(had), highest, last_time)
    return StableIds(np.array(numbers), earlier, np.array(records, object))


def listed(ids):
    rows = ids.changes(NAMES).drop(columns="canonical").to_numpy()
    return [tuple(None if pd.isna(x) else x for x in row) for row in rows]


@pytest.mark.parametrize(
    ("numbers", "had", "clusters", "changes"),
    [
        ([1, 2, 2], [7, 3, 3], [7, 3, 3], []),
        ([1, 2], [_, 3], [10, 3], [("new", 10, None)]),
        ([1, 1], [_, 3], [3, 3], [("grew", 3, 3)]),
        ([1, 1, 1], [2, 5, 5], [5, 5, 5], [("merged", 5, 2), ("grew", 5, 5)]),
        ([1, 1], [5, 2], [2, 2], [("merged", 2, 5), ("grew", 2, 2)]),
        ([1, 2, 2], [4, 4, 4], [10, 4, 4], [("split", 10, 4), ("shrank", 4, 4)]),
        ([2, 1], [4, 4], [4, 10], [("split", 10, 4), ("shrank", 4, 4)]),
        ([1, 1, 2, 2], [4, 4, 4, 6], [4, 4, 6, 6], [("grew", 6, 6), ("shrank", 4, 4)]),
    ],
)
def test_the_largest_part_keeps_the_id(numbers, had, clusters, changes):
    ids = renumbered(numbers, had)
    assert (ids.clusters.tolist(), listed(ids)) == (clusters, changes)


def test_a_tied_split_goes_to_the_first_record_id_not_the_first_row():
    assert renumbered([1, 2], [4, 4], records=["r10", "r9"]).clusters.tolist() == [10, 4]


def test_departed_rows_leave_an_id_gone_shrunk_or_changed():
    ids = renumbered([1, 2, 2], [1, 2, _], departed=[1, 2, 8])
    assert listed(ids) == [("gone", None, 8), ("shrank", 1, 1), ("changed", 2, 2)]
    assert ids.changes(NAMES)["canonical"].tolist() == ["Ann", "Bo", "Cy"]
    assert ids.highest == 9


def test_a_first_result_has_a_highest_id_only_once_it_has_lost_that():
    assert renumbered([1, 2], [1, 2], highest=None).highest is None
    assert renumbered([1, 1], [1, 2], highest=None).highest == 2


@given(st.lists(st.tuples(st.integers(1, 6), st.integers(-1, 6)), min_size=1, max_size=20))
def test_ids_are_distinct_never_reused_and_free_of_row_order(rows):
    numbers, had = map(list, zip(*rows, strict=True))
    records = [f"r{k}" for k in range(len(rows))]
    ids = renumbered(numbers, had, records=records)
    clusters = ids.clusters.tolist()
    assert len(set(zip(numbers, clusters, strict=True))) == len(set(clusters)) == len(set(numbers))
    assert all(id_ > 9 or (n, id_) in rows for n, id_ in zip(numbers, clusters, strict=True))
    assert renumbered(numbers[::-1], had[::-1], records=records[::-1]).clusters.tolist()[::-1] == (
        clusters
    )
    changes = ids.changes(NAMES)
    assert set(had) - set(clusters) - {_} == set(changes["previous"][changes["change"] == "merged"])
    assert set(clusters) - set(had) <= set(changes["cluster"].dropna())
