"""The browser's own posterior, held to Python's."""

import html
import re

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.special import expit

import erviz
from erviz.data import Assumption, edits
from erviz.plot import ranking, style
from erviz.ui.canvas.live.component import packed
from erviz.ui.canvas.sources import source
from tests.browser.drawing import HEAT, Canvas, click_pair, count_messages, middle

PAPER = erviz.example()
TIES = [Assumption("same", "2", "9"), Assumption("different", "6", "8")]


def with_parameters(scenario, **changes):
    return scenario.replace(parameters=scenario.parameters.updated(**changes))


CASES = {
    "the paper's": PAPER,
    "uniform prior": with_parameters(PAPER, prior="uniform", discount=0.3),
    "exact term": with_parameters(PAPER, network="exact"),
    "known term": with_parameters(PAPER, network="known", objects=5),
    "hub-aware": with_parameters(PAPER, network="degree-corrected"),
    "no network": with_parameters(PAPER, network="none"),
    "assumptions": PAPER.replace(assumptions=TIES),
    "an idle alias": edits.add_alias(PAPER, "0", [1.0, 0.0]),
    "a line": erviz.simulate(objects=4, dimensions=1, seed=3),
    "space": erviz.simulate(objects=4, dimensions=3, seed=3),
}
WEIGH = """([weights, scene, mover, pair, spot, style, characters]) => {
    const weigher = new Weigher(weights)
    const weighed = weigher.weigh(scene)
    const top = leaders(weighed.chances, 10)
    const leading = weigher.named(top[0])
    const rows = top.map(grouping => weigher.named(grouping)).map((clusters, k) => ({
        clusters, rank: k + 1, isTruth: false,
        colours: clusterColours(clusters, style, clusterColours(leading, style)),
    }))
    return {
        pairs: weigher.aliases.map(a => weigher.aliases.map(b => weighed.pair(a, b))),
        top: top.map(grouping => [weigher.named(grouping), weighed.chances[grouping]]),
        names: groupingNames(rows, leading, characters, 4),
        percents: top.map(grouping => percent(weighed.chances[grouping])),
        logOdds: weigher.landscape(scene, mover, pair)(spot),
    }
}"""


@pytest.fixture(scope="module")
def weigh(browser):
    page = browser.new_page()
    page.add_script_tag(content=source("svg.js", "live/weigher.js", "live/style.js"))
    yield lambda *arguments: page.evaluate(WEIGH, list(arguments))
    page.close()


@pytest.mark.parametrize(("sigma", "characters"), [(0.05, 60), (0.7, 24), (4, 14)])
@pytest.mark.parametrize("case", CASES)
def test_weights_from_one_layout_give_pythons_posterior_of_another(weigh, case, sigma, characters):
    before = CASES[case].replace(truth=None, world=None)
    weights = packed(erviz.resolve(before))
    aliases, dice = list(weights["aliases"]), np.random.default_rng(0)
    after = before.replace(positions=dice.normal(size=before.positions.shape) * min(sigma, 1) * 2)
    posterior = erviz.resolve(after, sigma=sigma)
    assert packed(posterior) == weights

    scene = {
        "points": [after.positions[after.aliases.index(alias)].tolist() for alias in aliases],
        "sigma": sigma,
        "gaussian": after.parameters.prior == "gaussian",
    }
    table = posterior.pair_table()
    pair = table.loc[(table["probability"] - 0.5).abs().idxmin(), ["a", "b"]].tolist()
    mover, spot = aliases[-1], (sigma * dice.normal(size=after.positions.shape[1])).tolist()
    colours = {"palette": style.PALETTE, "grey": style.GREY}
    found = weigh(weights, scene, mover, pair, spot, colours, characters)

    np.testing.assert_allclose(found["pairs"], posterior.pairs(aliases), rtol=0, atol=1e-9)
    groupings, chances = zip(*posterior.top(10), strict=True)
    assert [erviz.Partition(clusters) for clusters, _ in found["top"]] == list(groupings)
    assert [chance for _, chance in found["top"]] == pytest.approx(chances, abs=1e-9)
    moved = erviz.resolve(edits.move_alias(after, mover, spot), sigma=sigma)
    assert expit(found["logOdds"]) == pytest.approx(moved.pair(*pair), abs=1e-9)

    assert found["percents"] == list(map(style.percent, chances))
    dot = '<span style="color:{1}">{0}</span>'.format
    names = ["".join(p if isinstance(p, str) else dot(*p) for p in n) for n in found["names"]]
    assert names == list(ranking.ranking(posterior, 10, characters=characters).data[3].text)


def assert_charts_show(visitor, scenario, k):
    """The heatmap's numbers, and the words over both charts, are those of Python's figures."""
    posterior = erviz.resolve(scenario)
    wanted = posterior.pair("6", "8")
    visitor.page.wait_for_function(
        f"p => ({HEAT})().some(([a, b, q]) => a + b === '68' && Math.abs(p - q) < 1e-9)", arg=wanted
    )
    for a, b, chance in visitor.page.evaluate(HEAT):
        assert chance == pytest.approx(posterior.pair(a, b), abs=1e-9)
    marks = next(t for t in erviz.plot.pairs(posterior).data if t.name == "marks").text
    assert sorted(cover_texts(visitor, "heatmap")) == sorted(marks)
    rows = [trace.text for trace in ranking.ranking(posterior, k, characters=36).data[3:6]]
    plain = [html.unescape(re.sub("<.*?>", "", t)) for row in zip(*rows, strict=True) for t in row]
    assert cover_texts(visitor, "ranking") == plain


def cover_texts(visitor, key):
    expect(visitor.keyed(key).locator(".scatterlayer text:visible")).to_have_count(0)
    return visitor.keyed(key).locator(".cover text").all_text_contents()


def test_the_charts_follow_a_drag_and_the_slider_with_no_word_to_the_server(visitor):
    page, plain = visitor.page, PAPER.replace(truth=None, world=None)
    canvas = Canvas(visitor.open("/"))
    click_pair(visitor, "6", "8")
    expect(canvas.paper.locator(".paired")).to_have_count(2)
    visitor.settle()
    count_messages(page)

    canvas.carry(canvas.centre("8"), canvas.spot(0.6, 0.3))
    expect(canvas.paper.locator(".contours text")).to_have_text(["10%", "50%", "90%"])
    left, top = canvas.spot(0, 0)
    for level in 0.9, 0.5, 0.1:
        line = canvas.paper.locator(f".contours path[data-level='{level}']").get_attribute("d")
        x, y = map(float, line[1:].split("L")[0].split(","))  # its highest point
        page.mouse.move(left + x, top + y)
        page.wait_for_function("() => new Promise(done => requestAnimationFrame(done))")
        moved = edits.move_alias(plain, "8", page.evaluate("ervizFollower.positions.get('8')"))
        assert erviz.resolve(moved).pair("6", "8") == pytest.approx(level, abs=0.02)
        assert_charts_show(visitor, moved, 3)
    page.wait_for_timeout(300)  # a rest, at which a larger scenario would be sent
    assert page.evaluate("window.sent") == 0
    page.mouse.up()
    expect(page.locator(".cover")).to_have_count(0)

    visitor.go_to("Associations")
    visitor.see("6 and 8", within="answer")
    visitor.traces("heatmap")
    thumb = middle(visitor.keyed("setting-sigma").get_by_role("slider"))
    page.evaluate("window.sent = 0")
    canvas.carry(thumb, (thumb[0] + 60, thumb[1]))
    sigma = float(visitor.keyed("setting-sigma").get_by_test_id("stSliderThumbValue").inner_text())
    assert sigma > 0.5
    assert_charts_show(visitor, with_parameters(moved, sigma=sigma), 10)
    assert page.evaluate("window.sent") == 0
    page.mouse.up()
    expect(page.locator(".cover")).to_have_count(0)
