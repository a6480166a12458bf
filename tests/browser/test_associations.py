from playwright.sync_api import expect

from tests.browser.drawing import Canvas, click_pair


def test_a_cold_link_shows_the_papers_tables_and_a_selection_follows_to_other_pages(visitor):
    visitor.open("/associations")
    visitor.see("5,017", within="summary")
    assert "truth" not in visitor.page.get_by_test_id("stMain").text_content().replace(
        "Hidden truth", ""
    )
    visitor.page.get_by_text("Hidden truth").click()
    visitor.see("rank 6", within="summary")
    visitor.see("✓ truth", within="ranking")

    visitor.click_bar("ranking", 1)
    visitor.see("The selected grouping")
    outlines = [trace for trace in visitor.traces("network") if trace.get("fill")]
    assert len(outlines) == 4  # the second association has four clusters of two

    click_pair(visitor, "6", "8")
    visitor.page.wait_for_url("**pair=6&pair=8*")
    visitor.see("6 and 8 the same? 49%", within="answer")
    expect(visitor.keyed("answer")).to_be_in_viewport(ratio=0.9)
    visitor.go_to("Scenario")
    canvas = Canvas(visitor)
    expect(canvas.paper.locator(".paired")).to_have_text(["6", "8"])
    expect(canvas.paper.locator(".clusters path")).to_have_count(4)
