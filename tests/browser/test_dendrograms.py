import erviz


def cuts_shown(visitor):
    visitor.see("Joining scores from")
    return visitor.page.get_by_test_id("stSliderThumbValue").all_inner_texts()


def test_a_cut_is_judged_travels_in_the_link_and_gives_way_to_a_picked_grouping(visitor):
    posterior = erviz.resolve(erviz.example())
    visitor.open("/dendrograms?truth=true")
    visitor.see("σ = 0.5 and the network model “The paper's (Eq. 13)”")
    visitor.see("Probability 25%, rank 1", within="verdict-1")
    visitor.see("Probability 25%, rank 1", within="beside-best")
    visitor.click_bar("tree-4", 8)  # the lowest threshold chains everyone
    visitor.see("Ruled out", within="beside-thresholded")

    cut = erviz.agglomerate(erviz.example(), 0.2).cuts()[1].partition
    visitor.click_bar("tree-1", 1)
    visitor.see(f"rank {posterior.standing(cut)[0]}", within="verdict-1")
    f1 = erviz.score(cut, erviz.example().truth).pairwise_f1
    visitor.see(f"F1 {f1:.2f}", within="verdict-1")
    visitor.see("The selected grouping")
    visitor.press("0.7")
    visitor.see("α = 0.7")
    shown, link = cuts_shown(visitor), visitor.page.url
    assert (shown[1], shown[-1]) == ("8", "1")

    visitor.start_afresh()
    assert cuts_shown(visitor.open(link)) == shown
    visitor.go_to("Associations")
    visitor.click_bar("ranking", 0)
    visitor.page.wait_for_url("**grouping=0-1-2-3-3-4-4-4-1*")
    visitor.back()
    visitor.see("Probability 25%, rank 1", within="verdict-1")
    visitor.see("α = 0.7")
