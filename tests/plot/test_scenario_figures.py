import io
import re

import numpy as np
import plotly.graph_objects as go
import pytest

import erviz
from erviz.data import edits
from erviz.experiments.cuts import rate_cuts
from erviz.plot import heatmap, style
from erviz.plot.dendrogram import dendrogram
from erviz.plot.entity_counts import entity_counts
from erviz.plot.network import network
from erviz.plot.ranking import ranking
from erviz.plot.world import world

NAMES = "name,group_id\nAnn Lee,1\nBo Wu,1\nA. Lee,2\nBo Wu,2\nANN LEE,3\nCy Young,3\n"
SCENARIOS = {
    "paper": erviz.example,
    "line": lambda: erviz.simulate(objects=4, seed=1, dimensions=1),
    "space": lambda: erviz.simulate(objects=4, seed=1, dimensions=3),
    "one spot": lambda: erviz.Scenario(tuple("abc"), [("a", "b")], np.zeros((3, 2))),
    "one alias": lambda: erviz.Scenario(("a",), positions=[[0, 0]]),
    "names": lambda: erviz.read_scenario(io.StringIO(NAMES)),
}


@pytest.fixture(scope="module")
def paper():
    return erviz.resolve(erviz.example())


def figures(scenario):
    posterior = erviz.resolve(scenario)
    pair = scenario.aliases[:2] if len(scenario.aliases) > 1 else None
    tree = erviz.agglomerate(scenario)
    yield erviz.plot.pairs(posterior, selected=pair)
    yield ranking(posterior)
    yield entity_counts(posterior)
    yield network(scenario, posterior.best(), selected=pair, idle=posterior.idle)
    yield dendrogram(tree, 0.3, cuts=rate_cuts(tree, posterior), selected=pair)
    if scenario.world is not None:
        yield world(scenario)


@pytest.mark.parametrize("name", SCENARIOS)
def test_figures_that_skip_plotlys_checks_would_pass_them(name):
    for figure in figures(SCENARIOS[name]()):
        assert len(go.Figure(figure.to_dict()).data) == len(figure.data) > 0


def test_a_long_name_at_the_side_of_a_picture_reads_towards_the_middle():
    scenario = edits.rename_alias(erviz.example(), "1", "Leftmost and long")
    [names] = (t for t in network(scenario).data if t.mode == "markers+text")
    assert (
        dict(zip(names.text, names.textposition, strict=True))["Leftmost and long"] == "top right"
    )


def test_markup_in_a_name_is_escaped_wherever_it_is_shown():
    for figure in figures(edits.rename_alias(erviz.example(), "6", "<i>x")):
        figure.update_traces(customdata=None)  # handed back on a click, never shown
        assert "<i>" not in str(figure.to_dict())


def test_each_cell_holds_its_pairs_probability_and_clusters_form_blocks(paper):
    figure = erviz.plot.pairs(paper)
    order = list(figure.layout.xaxis.ticktext)
    assert np.allclose(figure.data[0].z, paper.pairs().loc[order, order])
    for cluster in paper.best().clusters:
        places = sorted(map(order.index, cluster))
        assert places[-1] - places[0] == len(cluster) - 1


def test_exactly_the_pairs_that_transact_are_crossed(paper):
    figure = erviz.plot.pairs(paper)
    order = figure.layout.xaxis.ticktext
    [marks] = figure.select_traces({"mode": "text"})
    cells = zip(marks.x, marks.y, marks.text, strict=True)
    crossed = {frozenset((order[x], order[y])) for x, y, text in cells if text == "×"}
    assert crossed == {frozenset(link[:2]) for link in paper.scenario.transactions}


def test_a_heatmap_with_too_many_aliases_keeps_the_doubtful_and_counts_the_rest(paper, monkeypatch):
    monkeypatch.setattr(heatmap, "MOST_ALIASES", 3)
    figure = erviz.plot.pairs(paper)
    assert set(figure.layout.xaxis.ticktext) == {"6", "7", "8"}  # Table II: 0.509 and 0.494
    assert figure.layout.title.text.startswith("6 less doubtful aliases")


def test_a_truth_below_the_listed_groupings_gets_the_first_row_with_its_rank(paper):
    figure = ranking(paper, 3)
    names, chances, ranks = (trace.text for trace in figure.select_traces({"mode": "text"}))
    assert list(ranks) == ["6", "1", "2", "3"]
    assert ["truth" in name for name in names] == [True, False, False, False]
    assert "25%" in chances[1]
    assert [rank for (rank,) in figure.data[-1].customdata] == [0, 1, 2, 3]


@pytest.mark.parametrize("seed", [2, 3])
@pytest.mark.parametrize("characters", [14, 36])
def test_no_two_ranked_groupings_read_the_same(seed, characters):
    figure = ranking(
        erviz.resolve(erviz.simulate(seed=seed), effort=0.1), 20, characters=characters
    )
    names = [re.sub("<.*?>", "", name) for name in figure.data[3].text]
    assert len(set(names)) == len(names) >= 20


def test_an_idle_alias_is_hollow():
    scenario = edits.add_alias(erviz.example(), "idle", (0, 0))
    fills = network(scenario, idle=erviz.resolve(scenario).idle).data[-1].marker.color
    assert [fill == style.CLEAR for fill in fills] == [False] * 9 + [True]


def test_the_world_shows_the_silent_edge_and_the_unseen_object():
    figure = world(erviz.example())
    [silent] = figure.select_traces(lambda trace: trace.line.dash == "dot")
    assert list(silent.x).count(None) == 1
    assert list(figure.data[-2].marker.symbol).count("square-open") == 1


def test_a_close_up_moves_only_for_a_pair_that_it_does_not_show(paper):
    usual = heatmap.most_doubtful(paper, 3)
    assert heatmap.most_doubtful(paper, 3, ("6", "7")) == usual
    assert heatmap.most_doubtful(paper, 3, ("1", "4")) == ["1", "4", "5"]
