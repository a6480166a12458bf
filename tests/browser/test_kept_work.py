from urllib.parse import urlsplit

from playwright.sync_api import expect

import erviz
from erviz.data.parameters import RANGES
from erviz.examples.mentions import authors
from tests.browser import driver
from tests.browser.drawing import click_pair
from tests.browser.test_resolve import resolve
from tests.households import CUSTOMERS, scenario_of
from tests.minutes import MINUTES


def test_an_upload_outlasts_a_reload_and_back_in_its_own_tab_until_forgotten(visitor, tmp_path):
    resolve(visitor, tmp_path / "minutes.csv", MINUTES)
    visitor.press("Assume same")
    visitor.see("are the same", within="assumptions")
    visitor.reload()
    visitor.see("are the same", within="assumptions")
    key = visitor.page.evaluate("JSON.parse(sessionStorage['erviz-tab']).key")
    assert key not in visitor.page.url + str(visitor.context.cookies())

    visitor.go_to("Scenario")
    for pair in ("29", "67"):
        click_pair(visitor, *pair)
        visitor.page.wait_for_url("**pair={}&pair={}*".format(*pair))
    visitor.back()
    visitor.see("are the same", within="assumptions")

    with visitor.context.expect_page() as opened:  # it gets a copy of the tab's storage
        visitor.page.evaluate("window.open(location.href)")
    expect(opened.value.get_by_text("Invented customers")).to_be_visible()
    opened.value.close()

    visitor.press("Forget my work")
    visitor.press("Forget it all")
    visitor.see("Invented customers")
    expect(visitor.keyed("lost-work")).to_have_count(0)
    assert "erviz-decisions" not in visitor.page.evaluate("JSON.stringify(localStorage)")


def test_decisions_outlast_a_closed_tab_and_a_double_click_removes_one(visitor, tmp_path):
    assumed = [erviz.Assumption("different", "c01", other) for other in ("c04", "c07", "c09")]
    erviz.write_scenario(scenario_of(assumptions=assumed), tmp_path / "work.json")
    visitor.open("/resolve").upload("resolve-upload", tmp_path / "work.json")
    visitor.see("Mogens", within="assumptions")
    remove = visitor.keyed("assumptions").get_by_role("button", name="Remove")
    remove.first.hover()
    for count in (1, 2):  # so slow a double click that the next button is in its place
        visitor.page.mouse.down(click_count=count)
        visitor.page.mouse.up(click_count=count)
        expect(remove).to_have_count(2)
    visitor.page.wait_for_function(r"!/\bc09\b/.test(JSON.stringify(localStorage))")
    assert "Elm Road" not in visitor.page.evaluate("JSON.stringify(localStorage)")

    visitor.page.evaluate("window.onbeforeunload = null")
    visitor.page.goto(f"{visitor.url}/_stcore/health")
    visitor.page.evaluate("sessionStorage.clear()")
    resolve(visitor, tmp_path / "customers.csv", CUSTOMERS)
    visitor.see("2 assumptions", within="earlier-work")
    visitor.press("Restore it")
    visitor.see("Marit Ostrander", within="assumptions")
    expect(visitor.keyed("earlier-work")).to_have_count(0)


def test_a_job_outlasts_a_reload_and_a_restart_names_what_it_lost(browser, tmp_path):
    endless = authors()
    endless = endless.replace(parameters=endless.parameters.updated(effort=RANGES["effort"][3]))
    erviz.write_scenario(endless.replace(title="Endless"), tmp_path / "endless.json")
    with (tmp_path / "log").open("w") as log, driver.serve(log=log) as url:
        analyst = driver.Visitor(browser, url)
        analyst.open("/resolve").upload("resolve-upload", tmp_path / "endless.json")
        analyst.keyed("job-resolve-posterior").wait_for()
        analyst.page.reload()
        analyst.keyed("job-resolve-posterior").get_by_role("button").click()
        analyst.see("cancelled")
        analyst.reload()
        analyst.see("cancelled")  # so it is one job throughout
    assert "Traceback" not in (tmp_path / "log").read_text()

    with driver.serve(urlsplit(url).port):
        analyst.see("Your work in this tab was lost: “Endless”", within="lost-work")
        analyst.press("Dismiss")  # the first click after a new connection
        expect(analyst.keyed("lost-work")).to_have_count(0)
        analyst.context.close()
