import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import erviz
from tests.browser.driver import CHART
from tests.browser.test_resolve import INJECTED, resolve
from tests.households import DONORS, FEBRUARY, JANUARY, MEMBERS, scenario_of


def export(visitor, what="rows"):
    """The path of a table from the Export menu, which is closed again."""
    visitor.press("Export")
    with visitor.page.expect_download() as download:
        visitor.keyed(f"export-{what}-csv").get_by_role("button").click()
    visitor.page.keyboard.press("Escape")
    expect(visitor.keyed("export-rows")).to_be_hidden()
    return download.value.path()


def read(path):
    return pd.read_csv(path, keep_default_na=False)


def test_two_uploaded_files_are_linked_through_to_the_export(visitor, tmp_path):
    files = tmp_path / "members.csv", tmp_path / "donors.csv"
    visitor.open("/link").see("Members and Donors")
    visitor.keyed("match-counts").locator(CHART).first.wait_for()
    for side, file, text in zip(("left", "right"), files, (MEMBERS, DONORS), strict=True):
        file.write_text(text, "utf-8")
        visitor.upload(f"link-{side}", file)
        visitor.see(file.name, within="confirm")
    visitor.see(re.compile("born.*DOB.*phone.*Tel"), within="pairing")
    visitor.keyed("confirm").get_by_text("One to one").click()
    expect(visitor.keyed("pairing-one-to-one").locator("input")).to_be_checked()
    visitor.press("Link 8 rows with 4")
    visitor.see("members.csv and donors.csv", within="file-bar")

    # Two members may be the one donor. Settling on one rules the other out.
    plain = erviz.link(*files, one_to_one=True)
    rivals = visitor.traces("rivals")[-1]["customdata"]
    visitor.click_point("rivals", [left for left, _ in rivals].index("Marit Ostrander"))
    visitor.see("Are Marit Ostrander and", within="answer")
    visitor.press("Assume same")
    visitor.see("No row has a doubtful partner")

    table, expected = read(export(visitor)), plain.given(same=[("c07", "d3")]).links()
    partners = dict(zip(table["left_record_id"], table["right_record_id"], strict=True))
    assert [partners[x] for x in ("c01", "c04", "c06", "c07", "c09", "")] == [
        *("d1", "d2", "", "d3", "", "d4")
    ]
    assert table["probability"].tolist() == pytest.approx(list(expected["probability"]), abs=1e-4)


def dated(text, day):
    """With a row number and the day of the export, and with ids under another header."""
    table = pd.read_csv(io.StringIO(text), dtype="str", keep_default_na=False)
    table = table.rename(columns={"record_id": "Member"}).assign(**{"As of": day})
    return table.set_axis(range(1, len(table) + 1)).to_csv(index_label="#")


def test_a_sessions_decisions_follow_the_people_when_their_ids_are_renumbered(visitor, tmp_path):
    assumed = [erviz.Assumption("different", "c11", other) for other in ("c12", "c10")]
    january = erviz.resolve(scenario_of(JANUARY, assumptions=assumed))
    erviz.write_scenario(january.session(), tmp_path / "january.json")
    header, *rows = FEBRUARY.splitlines(True)
    renumbered = [f"c{k + 1:02}{row[3:]}" for k, row in enumerate(rows)]
    resolve(visitor, tmp_path / "february.csv", "".join([header, *renumbered]))
    visitor.press("Last time")
    visitor.upload("previous", tmp_path / "january.json")
    visitor.see(re.compile("No longer matches a row.*Imre Calloway"))
    visitor.see("Sunniva Pell (c08) and <u>Zed</u> Quist (c09) are different", "assumptions")
    visitor.see("Imre Calloway (formerly c10)", "assumptions")
    visitor.see(re.compile(r"New\s*1\s*Split\s*0\s*Merged\s*0\s*Gone\s*1"), "last-time")


def test_two_months_of_one_table_keep_their_ids(visitor, tmp_path):
    resolve(visitor, tmp_path / "january.csv", dated(JANUARY, "2025-01-31"))
    earlier = tmp_path / "january-resolved.csv"
    earlier.write_bytes(export(visitor).read_bytes())

    visitor.start_afresh()
    resolve(visitor, tmp_path / "february.csv", dated(FEBRUARY, "2025-02-28"))
    visitor.press("Last time")
    visitor.upload("previous", earlier)
    visitor.see(re.compile(r"New\s*1\s*Split\s*0\s*Merged\s*0\s*Gone\s*1\s*Grew\s*1"), "last-time")
    visitor.page.keyboard.press("Escape")

    before, after = (read(x).set_index("Member")["cluster"] for x in (earlier, export(visitor)))
    assert after.drop(["c13", "c14"]).equals(before.drop("c10"))
    assert (after["c13"], after["c14"]) == (before.max() + 1, before["c11"])

    visitor.keyed("entities").get_by_text("Zed").first.click()
    visitor.see("<u>Zed</u> Quist", within="aligned")
    expect(visitor.page.get_by_test_id("stMain").locator(INJECTED)).to_have_count(0)
    visitor.keyed("entities").get_by_text("Odile Varnholt").first.click()
    visitor.see("rows disagree", within="aligned")
    visitor.press("Pick another value")
    visitor.choose("pick-column", "street")
    visitor.keyed("picked-value").get_by_text("90 Quay Street").click()
    visitor.see("your pick", within="aligned")
    visitor.page.keyboard.press("Escape")
    merged = read(export(visitor, "merged")).set_index("cluster")
    assert merged["street"][before["c01"]] == "90 Quay Street"


def test_the_map_opens_an_entity_and_the_desk_is_worked_by_keys_on_one_screen(visitor):
    visitor.page.set_viewport_size({"width": 1280, "height": 800})
    visitor.open("/resolve")
    name = re.search("<b>(.*)</b>", visitor.traces("map")[0]["hovertext"][3])[1]
    visitor.click_point("map", 3)
    visitor.see(name, within="entity")
    expect(visitor.keyed("entity")).to_be_in_viewport()

    visitor.press("Review the doubts")
    visitor.see("0 answered")
    main = visitor.page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollHeight <= main.clientHeight")
    for key, said in (("n", "1 answered"), ("s", "1 skipped"), ("u", "0 skipped"), ("b", "Rows")):
        visitor.page.keyboard.press(key)
        visitor.see(said)
