import pytest
from playwright.sync_api import expect

import erviz
from erviz.data import edits
from erviz.io.formats.link import pack
from erviz.ui.canvas.live.component import MOST_GROUPINGS
from tests.browser.drawing import Canvas, click_pair, middle, wait_for_pair

MARKUP = "<b>Ann</b> *x* <img src=x>"


def saved(visitor):
    return erviz.read_scenario(visitor.download("Save"))


def test_on_a_projector_the_toolbar_is_one_line_and_sliders_tables_and_examples_work(visitor):
    visitor.page.set_viewport_size({"width": 1024, "height": 768})
    canvas = Canvas(visitor.open("/"))
    first, last = (visitor.keyed(key).bounding_box() for key in ("source", "share"))
    assert last["y"] < first["y"] + first["height"]

    visitor.page.get_by_text("Type it in tables").click()
    grid = visitor.page.get_by_test_id("stDataFrame").first
    grid.locator("canvas td").first.wait_for(state="attached")
    cell = {"x": grid.bounding_box()["width"] * 0.55, "y": 50}
    grid.click(position=cell, delay=50)  # waits for the expander to stop moving
    grid.locator("canvas td[aria-selected=true]").wait_for(state="attached")
    visitor.page.keyboard.press("Enter")
    visitor.page.locator("#portal input").fill("-1.2")
    visitor.page.keyboard.press("Enter")
    wait_for_pair(visitor, "1", "5", 0.5, 1)
    assert saved(visitor).positions[0, 0] == -1.2

    # The charts that followed σ are for a moment those of other aliases, and nothing may throw.
    slider = visitor.keyed("setting-sigma").get_by_role("slider")
    slider.scroll_into_view_if_needed()
    x, y = middle(slider)
    canvas.drag((x, y), (x + 60, y))
    expect(visitor.page.locator(".cover")).to_have_count(0)
    visitor.choose("example", "A shared partner")
    wait_for_pair(visitor, "A", "B", 0.5, 1)


def test_a_drawing_gets_the_probabilities_that_python_gives(visitor):
    canvas = Canvas(visitor.open("/"))
    wait_for_pair(visitor, "6", "7", 0.926, 0.928)
    canvas.clear()
    for across, down in (0.35, 0.4), (0.35, 0.55), (0.7, 0.5):
        canvas.add(across, down)
    visitor.see("Now drag one alias onto another")
    canvas.link("1", "3")
    canvas.link("2", "3")
    canvas.link("2", "3")
    near = wait_for_pair(visitor, "1", "2", 0.5, 1)
    expect(canvas.paper.locator(".clusters path")).to_have_count(1)

    canvas.drag(canvas.centre("2"), canvas.spot(0.1, 0.9))
    far = wait_for_pair(visitor, "1", "2", 0, near - 0.2)
    drawn = saved(visitor)
    assert drawn.transactions == (("1", "3", 1), ("2", "3", 2))
    assert erviz.resolve(drawn).pair("1", "2") == pytest.approx(far)

    visitor.press("Undo")
    wait_for_pair(visitor, "1", "2", 0.5, 1)
    visitor.page.mouse.click(*middle(canvas.links.first.locator(".reach")))
    visitor.press("One transaction more")
    expect(canvas.links.first).to_have_accessible_name("Link between 1 and 3, count 2")
    visitor.page.mouse.click(*canvas.centre("1"))
    visitor.press("Delete")
    expect(canvas.links).to_have_count(1)
    visitor.page.wait_for_function(
        "document.querySelectorAll('.st-key-heatmap .xtick').length == 2"
    )
    assert saved(visitor).aliases == ("2", "3")


def test_a_larger_scenario_is_previewed_at_a_rest_and_still_undone_in_one_step(visitor):
    scenario = erviz.example()
    for name, place in ("10", [-2, 1]), ("11", [-3, 1]):
        scenario = edits.add_transaction(edits.add_alias(scenario, name, place), name, "1")
    posterior = erviz.resolve(scenario)
    assert posterior.n_compatible > MOST_GROUPINGS
    canvas = Canvas(visitor.open(f"/?scenario={pack(scenario)}"))
    canvas.carry(canvas.centre("7"), canvas.spot(0.5, 0.2))
    wait_for_pair(visitor, "6", "7", 0, 0.01)
    visitor.page.mouse.move(*canvas.spot(0.55, 0.25))
    visitor.page.mouse.up()
    visitor.press("Undo")
    wait_for_pair(visitor, "6", "7", posterior.pair("6", "7") - 1e-9, 1)
    expect(visitor.page.get_by_role("button", name="Undo")).to_be_disabled()


def test_the_keyboard_alone_can_add_link_and_rename_and_markup_stays_text(visitor):
    canvas = Canvas(visitor.open("/"))
    keyboard = visitor.page.keyboard
    canvas.paper.focus()
    for key in "n", "ArrowUp", "l", "Shift+Tab", "l", "Enter":
        keyboard.press(key)
    keyboard.insert_text("8")
    keyboard.press("Enter")
    visitor.see("An alias is already called '8'")
    keyboard.press("Enter")
    keyboard.insert_text(MARKUP)
    keyboard.press("Enter")
    wait_for_pair(visitor, MARKUP, "10", 0, 0)
    assert (MARKUP, "10", 1) in saved(visitor).transactions

    expect(canvas.alias(MARKUP)).to_contain_text("<b>Ann</b> *x*")
    expect(visitor.keyed("heatmap").locator(".ytick", has_text="<b>Ann</b>")).to_have_count(1)
    for page, chart in ("Associations", "network"), ("Dendrograms", "tree-0"):
        visitor.go_to(page)
        visitor.see("<b>Ann</b>", within=chart)
        assert visitor.page.locator("img[src=x]").count() == 0


def test_the_simulator_spares_a_drawing_and_shows_the_values_in_force(visitor):
    canvas = Canvas(visitor.open("/"))
    visitor.choose("setting-network", "Hub-aware")
    canvas.clear()
    canvas.add(0.5, 0.5)
    visitor.press("Simulate")
    visitor.see("Draw a world")
    visitor.reload()
    expect(canvas.aliases).to_have_count(1)
    visitor.press("Draw a world")
    visitor.see("Next seed (2)")
    visitor.traces("heatmap")

    slider = visitor.keyed("world-sigma").get_by_role("slider")
    x, y = middle(slider)
    canvas.carry((x, y), (x - 25, y))
    sigma = float(slider.get_attribute("aria-valuetext"))
    expected = erviz.simulate(seed=1, sigma=sigma)
    a, b, p, _ = erviz.resolve(expected, network="degree-corrected").pair_table().iloc[0]
    wait_for_pair(visitor, a, b, p - 1e-9, p + 1e-9, live=True)
    visitor.page.mouse.up()
    expect(visitor.page.locator(".cover")).to_have_count(0)
    assert saved(visitor).parameters.network == "degree-corrected"
    assert "truth" not in visitor.keyed("ranking").text_content()

    visitor.press("Undo")
    expect(slider).to_have_attribute("aria-valuetext", "0.5")
    visitor.page.get_by_text("Hidden truth").click()
    visitor.see("✓ truth", within="ranking")
    assert visitor.traces("world")[-2]["x"] == [x for x, _ in expected.world.positions]


def test_a_bad_upload_leaves_the_scenario_and_a_good_one_can_be_standardised(visitor, tmp_path):
    links, places = tmp_path / "links.csv", tmp_path / "places.csv"
    links.write_text("source,target\nann,cy\nbo,*dee*\n")
    places.write_text("alias,x,y\nann,5000,100\nbo,5040,130\ncy,9000,700\n")
    canvas = Canvas(visitor.open("/"))
    visitor.press("Load files")
    picture = tmp_path / "photo.png"
    visitor.page.screenshot(path=picture)
    visitor.upload("upload", picture)
    load(visitor, 1)
    expect(visitor.page.get_by_test_id("stAlertContentError")).to_contain_text("photo")
    visitor.upload("upload", links)
    expect(visitor.page.get_by_test_id("stAlertContentError")).to_have_count(0)
    visitor.upload("positions", places)
    load(visitor, 2)
    visitor.see("links.csv, line 3")
    visitor.see("'*dee*'")
    expect(canvas.aliases).to_have_count(9)

    mended = tmp_path / "mended.csv"
    mended.write_text("source,target\nann,cy\nbo,cy\n")
    visitor.upload("upload", mended)
    expect(visitor.page.get_by_text("line 3")).to_have_count(0)
    load(visitor, 2)
    expect(canvas.aliases).to_have_count(3)
    visitor.press("Standardise positions")
    wait_for_pair(visitor, "ann", "bo", 0.5, 1)

    visitor.page.evaluate("window.onbeforeunload = null")
    visitor.reload()
    click_pair(visitor, "ann", "bo")
    expect(canvas.paper.locator(".paired")).to_have_count(2)
    assert "ann" not in visitor.page.url
    assert "scenario" not in visitor.page.url
    visitor.press("Simulate")
    visitor.press("Draw a world")
    expect(visitor.page.get_by_test_id("stToast")).to_contain_text("is not saved")
    visitor.press("Undo")
    expect(canvas.aliases).to_have_count(3)
    visitor.settle()
    with visitor.page.expect_event("dialog") as warning:
        visitor.page.close(run_before_unload=True)
    assert warning.value.type == "beforeunload"
    warning.value.dismiss()


def load(visitor, n_files):
    expect(visitor.page.get_by_test_id("stFileChip")).to_have_count(n_files)
    expect(visitor.page.get_by_test_id("stFileChipIconSpinner")).to_have_count(0)
    visitor.settle()
    visitor.keyed("load").get_by_role("button").click()
