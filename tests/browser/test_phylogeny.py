import pandas as pd
from Bio import Phylo
from playwright.sync_api import expect

from erviz.examples.name_lists import name_list
from erviz.phylogeny.fitting import fit_phylogeny


def drawn(visitor):
    return [name for (name,) in visitor.traces("forest")[0]["customdata"]]


def click_edge(visitor, name):
    """Click the stroke that leads into the name's dot."""
    dots = visitor.keyed("forest").locator(".scatterlayer .trace").last.locator(".point")
    dot = dots.nth(drawn(visitor).index(name))
    visitor.click_at(dot, shift=-dot.bounding_box()["width"] / 2 - 7)


def click_row(visitor, table, row):
    grid = visitor.keyed(f"picker-{table}")
    grid.locator("canvas td").first.wait_for(state="attached")
    grid.locator(".dvn-scroller").click(position={"x": 40, "y": 50 + 28 * row}, delay=50)


def enter(visitor, key, text):
    box = visitor.keyed(key).locator("input, textarea")
    box.fill(text)
    box.blur()


def test_a_click_on_an_edge_shows_its_edits_and_the_other_parents(visitor):
    fitted = fit_phylogeny(name_list("slides"))
    visitor.open("/phylogeny")
    assert set(drawn(visitor)) == set(fitted.names()["name"])

    click_edge(visitor, "Mitt rommney")
    parents = fitted.parents("Mitt rommney")
    visitor.see(f"{parents['parent'][0]} → Mitt rommney", within="edge")
    visitor.see("edit region", within="alignment")
    click_row(visitor, "parents", 1)
    visitor.see(f"{parents['parent'][1]} → Mitt rommney", within="edge")
    visitor.see("not in the tree", within="edge")

    click_edge(visitor, "barack obama")
    visitor.see("differ only in case", within="edge")
    order = drawn(visitor)
    visitor.keyed("previous-edge").get_by_role("button").press("Enter")
    visitor.see(f"→ {order[order.index('barack obama') - 1]}", within="edge")

    visitor.press("Any two strings")
    enter(visitor, "parent", "Щукин")
    enter(visitor, "child", "Shchukin")
    visitor.see("transliterated", within="any-two")


def test_an_uploaded_list_is_explored_saved_and_added_to(visitor, tmp_path):
    table = name_list("companies").table
    table.to_csv(tmp_path / "firms.csv", index=False)
    fitted = fit_phylogeny(name_list("companies"))
    visitor.open("/phylogeny?names=Upload")
    visitor.upload("names-file", tmp_path / "firms.csv")
    visitor.see(f"Tree 1 of {len(fitted.trees())}")

    sought = fitted.tree(9)["name"].iloc[-1]
    enter(visitor, "find", sought.upper())  # the first action since the list of trees was drawn
    visitor.see("found. Clear the box")
    assert (
        f"Tree {fitted.search(sought)['cluster'][0]} of" in visitor.keyed("browsing").inner_text()
    )
    enter(visitor, "find", "")
    visitor.press("Doubtful edges")
    visitor.see("Doubtful edge 1 of", within="edge")
    click_row(visitor, "edges", 1)
    second = fitted.edges().iloc[1]
    visitor.see(f"{second['parent']} → {second['name']}", within="edge")

    visitor.press("Download")
    rows = pd.read_csv(visitor.download("Your rows with their parents, CSV"))
    assert rows["cluster"].tolist() == fitted.table()["cluster"].tolist()
    with visitor.download("Newick").open(encoding="utf-8") as stream:
        labels = {clade.name for clade in Phylo.read(stream, "newick").find_clades()}
    assert labels == {None, *table["name"]}
    model = tmp_path / "model.json"
    model.write_bytes(visitor.download("The model").read_bytes())

    visitor.page.keyboard.press("Escape")
    visitor.upload("names-file", model)
    visitor.see("model.json", within="summary")
    visitor.press("Add names")
    enter(visitor, "added-text", f"{sought} Ltd")
    visitor.press("Attach")
    visitor.see("1 row added", within="summary")
    click_row(visitor, "added", 0)
    visitor.see(f"→ {sought} Ltd", within="edge")


def test_markup_stays_text_and_neither_bad_input_nor_another_page_loses_work(visitor, tmp_path):
    names = ["<b>Ann</b> **Lee** <img src=x>", "<b>Anne</b> **Lee** <img src=x>"]
    visitor.open("/phylogeny?names=Paste")
    enter(visitor, "pasted", "\n".join(names))
    visitor.press("Grow trees")
    visitor.see("2 names in 1 tree", within="summary")
    for name in names:
        visitor.see(name, within="edge")
    visitor.see("<b>Anne</b>", within="forest")
    expect(visitor.page.get_by_test_id("stMain").locator("img")).to_have_count(0)

    enter(visitor, "pasted", "name,count\nAnn,many")
    visitor.press("Grow trees")
    visitor.see("line 2")
    expect(visitor.keyed("pasted").locator("textarea")).to_have_value("name,count\nAnn,many")
    (tmp_path / "broken.json").write_text('{"format_version": 1, "kind": "phylogeny"')
    visitor.press("Upload")
    visitor.upload("names-file", tmp_path / "broken.json")
    expect(visitor.page.get_by_test_id("stAlertContentError")).to_contain_text("broken")
    (tmp_path / "plain.csv").write_text("name\nAnn\n")
    visitor.press("Settings")
    visitor.upload("train", tmp_path / "plain.csv")
    visitor.see("has no labels")
    assert sorted(drawn(visitor)) == sorted(names)

    (tmp_path / "known.csv").write_text("name,entity\nBo Wu,1\nB. Wu,1\n")
    visitor.upload("train", tmp_path / "known.csv")
    visitor.see("labelled names of known.csv")
    visitor.page.keyboard.press("Escape")
    visitor.press("Paste")
    visitor.press("Add names")
    enter(visitor, "pasted", "Ann Lee\t3\nAnne Lee\t4")
    visitor.press("Grow trees")
    visitor.see("2 names in", within="summary")
    enter(visitor, "added-text", "A. Lee")
    visitor.press("Attach")
    visitor.see("1 row added", within="summary")
    before = visitor.keyed("summary").inner_text()

    visitor.go_to("Lessons")
    visitor.back()
    visitor.reload()
    visitor.see("labelled names of known.csv")
    assert visitor.keyed("summary").inner_text() == before


APART = """chart => {
    const labels = [...document.querySelectorAll(`.st-key-${chart} .textpoint text`)]
    const boxes = labels.map(label => label.getBoundingClientRect()).filter(box => box.width)
    const meet = (a, b) => a.left < b.right && b.left < a.right && Math.abs(a.top - b.top) < 4
    const fits = labels[0]?.closest("svg").clientWidth <= innerWidth
    return fits && boxes.length && !boxes.some((a, k) => boxes.slice(0, k).some(b => meet(a, b)))
}"""


def test_no_label_overprints_on_a_phone_or_a_tablet(visitor):
    visitor.page.set_viewport_size({"width": 390, "height": 900})
    visitor.open("/phylogeny")
    for width in 390, 820:
        visitor.page.set_viewport_size({"width": width, "height": 900})
        for view, chart in (("Any two strings", "any-two"), ("Trees", "alignment")):
            visitor.press(view)
            visitor.page.wait_for_function(APART, arg=chart)
