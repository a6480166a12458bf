import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import erviz
from erviz.plot.report import html_report
from erviz.plot.style import percent
from tests.browser.driver import CHART
from tests.minutes import INITIAL, JONAS, JULIA, MARKUP, MINUTES, TAG, scenario_of

INJECTED = "img[src=x], u, s, a[href^=mailto], .katex, b:text-is('Ann'), i:text-is('note')"


def resolve(visitor, file, text):
    file.write_text(text, "utf-8")
    visitor.open("/resolve").upload("resolve-upload", file)
    visitor.see("Confirm the columns")
    visitor.keyed("confirm-columns").get_by_role("button").click()
    visitor.see("Back to the example")


def would_warn_on_leaving(visitor, expected):
    visitor.page.wait_for_function(
        "wanted => Boolean(window.onbeforeunload) === wanted", arg=expected
    )


def test_a_cold_link_opens_on_customers_and_the_authors_send_a_neighbourhood_on(visitor):
    visitor.open("/resolve")
    visitor.see("Invented customers")
    expect(visitor.keyed("by-column").locator("mark").first).to_be_visible()
    for chart in ("waterfall", "agreement", "weights"):
        visitor.keyed(chart).locator(CHART).first.wait_for()

    # The answer to a click on the heatmap stays in sight.
    cells = visitor.traces("heatmap")[-1]["customdata"]
    expect(visitor.keyed("answer")).not_to_be_in_viewport()
    visitor.click_point("heatmap", next(k for k, (a, b) in enumerate(cells) if a != b))
    visitor.see("the same? About", within="answer")
    visitor.keyed("opener").scroll_into_view_if_needed()
    expect(visitor.keyed("answer")).to_be_in_viewport(ratio=0.9)

    visitor.press("Example: authors on papers")
    visitor.see("Simulated authors")
    visitor.see("estimates")
    visitor.see("By pairs", within="scores")
    for chart in ("neighbourhood", "heatmap", "waterfall", "reliability"):
        visitor.keyed(chart).locator(CHART).first.wait_for()

    visitor.keyed("entity-search").get_by_role("searchbox").fill("okafor sr")
    visitor.see("match")
    visitor.keyed("entities").get_by_text("Robert Okafor Sr").first.click()
    visitor.see("Robert Okafor Sr", within="entity")
    visitor.press("Explore in")
    visitor.page.get_by_role("menuitem", name="Associations").click()
    visitor.see(re.compile("Around .*Okafor"))
    assert "Okafor" not in visitor.page.url


def test_a_whole_session_from_upload_to_export(visitor, other, tmp_path):
    plain = erviz.resolve(scenario_of())
    analyst, colleague = visitor, other
    resolve(analyst, tmp_path / "minutes.csv", MINUTES)

    # Find a doubtful pair, and read why.
    analyst.see(re.compile(r"Marsh #\d+ \d+% doubt"), within="entities")
    cells = [set(pair) for pair in analyst.traces("heatmap")[-1]["customdata"]]
    analyst.click_point("heatmap", cells.index({INITIAL, JULIA}))
    analyst.see(plain.explain(INITIAL, JULIA).sentence.partition(" are ")[2], within="asked")
    analyst.see("Ines Quillfeather: ", within="asked")

    # Assume, and see a related pair move.
    analyst.press("Assume same")
    analyst.see("Assumed that", within="changes")
    assumed = plain.given(same=[(INITIAL, JULIA)])
    before, after = (percent(result.pair(INITIAL, JONAS)) for result in (plain, assumed))
    analyst.see(f"{before} → {after}", within="moves")
    would_warn_on_leaving(analyst, True)

    # Undo, and answer the best question in its place.
    analyst.press("Undo")
    analyst.see("No longer assumed", within="changes")
    analyst.press("What to check next")
    question = plain.questions(1).iloc[0]
    analyst.see(f"Are {question.a} and {question.b} the same?", within="question")
    analyst.press("No, different")
    analyst.see("are different", within="assumptions")
    note = analyst.keyed("assumption-note-0").get_by_role("textbox")
    note.fill("Asked the clerk")
    note.press("Enter")
    analyst.press("Pin this as the baseline")  # runs follow in order, so the note is in by then
    analyst.see("since the baseline", within="changes")

    saved = tmp_path / "session.json"
    saved.write_bytes(analyst.download("Save").read_bytes())
    would_warn_on_leaving(analyst, False)
    assert "?" not in analyst.page.url

    # Another browser opens the file, and exports the same numbers.
    colleague.open("/resolve").upload("resolve-upload", saved)
    colleague.see("are different", within="assumptions")
    expect(colleague.keyed("assumption-note-0").get_by_role("textbox")).to_have_value(
        "Asked the clerk"
    )
    expected = plain.given(different=[(question.a, question.b)]).table()
    colleague.press("Export")
    for label, read in ((re.compile("CSV$"), pd.read_csv), ("Excel", pd.read_excel)):
        with colleague.download(label).open("rb") as file:
            table = read(file, dtype={"record_id": str})
        assert table["record_id"].tolist() == expected["record_id"].tolist()
        assert table["cluster"].tolist() == expected["cluster"].tolist()
        assert table["confidence"].tolist() == pytest.approx(list(expected["confidence"]), abs=1e-4)
    assert "Asked the clerk" in colleague.download("Report").read_text("utf-8")


def test_a_cell_too_long_for_a_workbook_is_named_and_parquet_takes_it(visitor, tmp_path):
    resolve(visitor, tmp_path / "long.tab", f"name\tnote\nAnn Oake\t\nBo Tarn\t{'x' * 40_000}\n")
    visitor.press("Export")
    assert pd.read_parquet(visitor.download("Parquet"))["note"].str.len().tolist() == [0, 40_000]
    visitor.press("Excel")
    expect(visitor.page.get_by_test_id("stToast")).to_contain_text("Row 2 below the header")


def test_markup_in_names_stays_text_on_the_page(visitor, tmp_path):
    resolve(visitor, tmp_path / "markup.csv", MARKUP)
    main = visitor.page.get_by_test_id("stMain")

    def shows(text, within):
        visitor.see(text, within=within)
        expect(main.locator(INJECTED)).to_have_count(0)

    for name in (TAG, "**Bo** :red[Wu] $x$", "</script>[Cy](mailto:cy)"):
        shows(name, "entities")
    shows(TAG, "neighbourhood")
    dots = visitor.traces("neighbourhood")[-1]["customdata"]
    visitor.click_point("neighbourhood", dots.index([TAG]))
    shows(TAG, "entity")
    shows("group '", "asked")

    dot = visitor.keyed("neighbourhood").locator(".scatterlayer .trace").last.locator(".point")
    dot.first.hover(force=True)
    expect(visitor.keyed("neighbourhood").locator(".hovertext")).to_have_text(TAG)

    visitor.press("Assume different")
    shows(TAG, "assumptions")
    visitor.press("Rows")
    shows("“<i>note</i>”", "browser")
    expect(visitor.keyed("browser").locator("td", has_text=TAG).first).to_be_attached()

    # The table's own download would hand a spreadsheet the user's formulas.
    visitor.keyed("browser").get_by_test_id("stDataFrame").hover()
    expect(visitor.keyed("browser").locator("button[aria-label^=Search]")).to_be_visible()
    download = visitor.keyed("browser").locator("button[aria-label^='Download as CSV']")
    expect(download).to_be_attached()
    expect(download).to_be_hidden()


def test_the_report_opens_offline_with_its_charts_and_fits_a_printed_page(new_visitor, tmp_path):
    posterior = erviz.resolve(scenario_of(MARKUP, notes=TAG), different=[(JONAS, JULIA)])
    file = tmp_path / "report.html"
    file.write_text(html_report(posterior), "utf-8")
    reader, errors = new_visitor(offline=True, width=688), []  # A4 less its margins
    page = reader.page
    page.on("pageerror", errors.append)
    page.emulate_media(media="print")
    page.goto(file.as_uri())
    reader.hosts.discard("")  # the file itself

    charts = page.locator("figure").count()
    assert charts >= 5
    expect(page.locator(f"figure:has({CHART})")).to_have_count(charts)
    expect(page.locator("#entities")).to_contain_text(TAG)
    expect(page.locator(".ytick", has_text=TAG).first).to_be_visible()
    expect(page.locator(INJECTED)).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 688
    assert not errors


def type_alias(visitor, key, text):
    box = visitor.keyed(key).get_by_role("combobox")
    box.click()
    box.fill(text)
    box.press("Enter")


def test_no_step_from_upload_to_save_is_lost_or_misread(visitor, tmp_path):
    file = tmp_path / "minutes.csv"
    file.write_text(MINUTES, "utf-8")
    visitor.open("/resolve").upload("resolve-upload", file)
    visitor.choose("column-entity", "room")
    visitor.see("Confirm the columns")
    visitor.go_to("Lessons")
    visitor.back()
    visitor.reload()
    expect(visitor.keyed("column-entity").get_by_role("combobox")).to_have_value("room")
    visitor.press("Resolve 10 rows")
    visitor.see("Back to the example")

    type_alias(visitor, "pair-first", "Veldkamp, Bram")
    visitor.see("Bram Veldkamp and", within="answer")
    visitor.choose("pair-second", "Bram Veldkamp")
    visitor.press("Assume different")
    visitor.see("These are read as one name: Veldkamp, Bram and Bram Veldkamp", within="asked")
    visitor.see("None yet")
    visitor.press("Part Veldkamp")
    visitor.see("Veldkamp, Bram (08) and Bram Veldkamp (02) are different", within="assumptions")

    # Neither note is entered before the click.
    visitor.keyed("assumption-note-0").get_by_role("textbox").fill("Father and son")
    saved = erviz.read_scenario(visitor.download("Save"))
    assert saved.assumptions[0].note == "Father and son"
    would_warn_on_leaving(visitor, False)
    visitor.keyed("notes").get_by_role("textbox").fill("For the board")
    assert "For the board" in visitor.download("Report").read_text("utf-8")
