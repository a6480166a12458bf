import pandas as pd
import pytest

from erviz.data import Columns, Mentions
from erviz.data.result_table import with_mention_results, with_results


@pytest.mark.parametrize(
    ("theirs", "prefix"),
    [
        (["name"], ""),
        (["CONFIDENCE "], "erviz_"),
        (["cluster", "erviz_cluster"], "erviz_erviz_"),
        (["erviz_cluster"], "erviz_erviz_"),
    ],
)
def test_no_user_column_is_overwritten(theirs, prefix):
    table = pd.DataFrame({header: ["kept"] for header in theirs})
    result = with_results(table, {"cluster": [1], "confidence": [0.5]})
    assert list(result) == [*theirs, prefix + "cluster", prefix + "confidence"]
    assert result[theirs].equals(table)


def test_named_transactions_get_each_column_twice():
    table = pd.DataFrame({"from": ["a", "b"], "to": ["c", "d"]})
    result = with_mention_results(Mentions(table, Columns(ends=("from", "to"))), {"k": range(4)})
    assert result[["source_k", "target_k"]].to_numpy().tolist() == [[0, 2], [1, 3]]
