import networkx as nx
import numpy as np
import pandas as pd
import pytest

from erviz.data import Partition
from erviz.dendrogram.threshold import thresholded


@pytest.mark.parametrize("n", [0, 1, 2, 12])
def test_every_cut_gives_the_connected_components_above_its_threshold(n):
    upper = np.triu(np.random.default_rng(n).integers(8, size=(n, n)) / 8, 1)
    names = [f"a{k}" for k in range(n)]
    scores = pd.DataFrame(upper + upper.T + np.eye(n), names, names)
    tree = thresholded(scores)
    for threshold in np.arange(9) / 8:
        graph = nx.from_pandas_adjacency(scores >= threshold)
        assert tree.cut(1 - threshold) == Partition(nx.connected_components(graph))
