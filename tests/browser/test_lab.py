import re

import pandas as pd
from playwright.sync_api import expect

CHART = "sweep-0"
SMALL = "/lab?sweep-scenarios=10&sweep-steps=3"


def test_a_cell_of_the_phase_diagram_opens_its_scenario_in_the_explorer(visitor):
    visitor.open(SMALL).see("Means over 90 scenarios")
    cells = visitor.traces(CHART)[0]["z"]
    assert cells[0][0] < 1 < 5 < cells[-1][-1]  # noise and new aliases leave more bits open
    table = pd.read_csv(visitor.download("Save the table"))
    corner = table.query("sigma == 0.8 and concentration == 1.6")
    assert len(table) == 90
    assert round(corner["entropy_bits"].mean() - cells[-1][-1], 9) == 0

    visitor.click_point(CHART, 8)
    dialog = visitor.page.get_by_role("dialog")
    expect(dialog).to_contain_text("σ = 0.8, θ = 1.6, λ = 2, p = 0.35, n = 6, discount = 0, r = 2")
    dialog.get_by_role("button", name="Open in the explorer").click()
    expect(visitor.page).to_have_url(re.compile("/associations"))
    visitor.see("Simulated: 6 objects")


def test_a_long_sweep_fills_in_answers_clicks_and_can_be_cancelled(visitor, terminal):
    visitor.open(SMALL)
    visitor.keyed("sweep-scenarios").get_by_role("slider").press("End")
    visitor.keyed("job-lab").wait_for()
    visitor.click_point(CHART, 0, during_job=True)
    expect(visitor.page.get_by_role("dialog")).to_contain_text("σ = 0.05, θ = 0.1")
    visitor.page.keyboard.press("Escape")
    visitor.press("Cancel")
    visitor.see("Simulating: cancelled")
    assert "Traceback" not in terminal()
    visitor.reload()
    visitor.see("of the 4,500 scenarios")
    table = pd.read_csv(visitor.download("Save the table"))
    visitor.see(f"Means over {len(table):,} of the 4,500")


def test_a_greedy_methods_scenario_opens_at_its_cut_and_back_returns_to_the_study(visitor):
    visitor.open("/lab?study=Methods&methods-steps=2&methods-scenarios=10")
    visitor.see("Means over 20 scenarios")
    visitor.click_point("methods-0", 1, trace=-2)
    dialog = visitor.page.get_by_role("dialog")
    expect(dialog).to_contain_text("Greedy, α = 0.3")
    [f1] = re.findall(r"F1 \d\.\d\d", dialog.inner_text())
    dialog.get_by_role("button", name="Open in the explorer").click()
    visitor.see("Clusters (α = 0.3)")
    visitor.page.get_by_text("Hidden truth").click()
    visitor.see("The truth" if f1 == "F1 1.00" else f1, within="verdict-0")
    visitor.back()
    visitor.see("Which method finds them best?")
    visitor.see("Means over 20 scenarios")
