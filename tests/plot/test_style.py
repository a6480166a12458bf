from erviz.data import Partition
from erviz.plot import style


def test_a_cluster_keeps_its_colour_and_a_new_one_gets_an_unused_colour():
    reference = Partition(["ab", "cd", "efg", "h"])
    before = style.cluster_colours(reference)
    after = style.cluster_colours(Partition(["a", "b", "cd", "ef", "gh"]), reference)
    assert (after["c"], after["e"]) == (before["c"], before["e"])
    assert after["g"] not in before.values()
    assert after["a"] == style.GREY


def test_clusters_have_different_colours_while_the_palette_lasts():
    names = [str(k) for k in range(2 * len(style.PALETTE))]
    reference = Partition(zip(names[::2], names[1::2], strict=True))
    shifted = Partition(zip(names[1::2], [*names[2::2], "0"], strict=True))
    assert set(style.cluster_colours(shifted, reference).values()) == set(style.PALETTE)


def test_a_figure_has_none_of_streamlits_placeholder_colours():
    import streamlit  # noqa: F401  (importing it swaps Plotly's default template)

    for figure in style.figure([{"type": "bar", "y": [1]}]), style.sketch([{"type": "bar"}]):
        assert "#000001" not in figure.to_json()
