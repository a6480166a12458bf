import erviz


def test_a_cut_shows_its_probability_rank_and_score(visitor):
    visitor.open("/dendrograms")
    for name in "α = 0.1", "α = 0.2", "α = 0.3", "Posterior":
        visitor.see(name)
    visitor.see("Probability 25%, rank 1", within="verdict-1")

    cut = erviz.agglomerate(erviz.example(), 0.2).cuts()[1].partition
    rank, _ = erviz.resolve(erviz.example()).standing(cut)
    visitor.click_bar("tree-1", 1)
    visitor.see(f"rank {rank}", within="verdict-1")
    f1 = erviz.score(cut, erviz.example().truth).pairwise_f1
    visitor.see(f"F1 {f1:.2f}", within="verdict-1")
    visitor.see("The selected grouping")

    visitor.press("0.7")
    visitor.see("α = 0.7")
    assert "alpha=0.7" in visitor.page.url
