"""No command destroys what its result does not carry, and each refuses before the long work."""

import datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import erviz
from erviz.data import InputError, limits
from erviz.io.in_place import check_inputs_survive
from erviz.io.output import write_table
from erviz.io.tables.reader import read_table
from erviz.io.targets import check_target

NAMES = [["name", "year"], ["Ann Oake", 2019], ["Bo Tarn", 2020]]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save_workbook(path, *sheets):
    book = openpyxl.Workbook(write_only=True)
    for lines in sheets:
        sheet = book.create_sheet()
        for line in lines:
            sheet.append(line)
    book.save(path)


def refusal(command, *arguments):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    finished = command(*arguments)
    assert finished.status == 2
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    return finished.err


@pytest.mark.parametrize("name", ["resolve", "phylogeny"])
@pytest.mark.parametrize(
    ("sheets", "reason"),
    [
        ([NAMES, [["budget"]]], "its sheets"),
        ([[*NAMES, ["Cy Moss", "=B2+2"]]], "formulas"),
        ([[["Members, 2020"], [], *NAMES]], "Members, 2020"),
        ([[*NAMES, ["Source: the register"]]], "Source"),
    ],
)
def test_a_workbook_is_not_replaced_by_less_than_it_holds(command, name, sheets, reason):
    save_workbook("book.xlsx", *sheets)
    assert reason in refusal(command, name, "book.xlsx", "-o", "./book.xlsx")


@pytest.mark.parametrize(
    "arguments",
    [
        "resolve links.csv --aliases places.csv -o links.csv",
        "resolve names.csv --split ; -o names.csv",
        "phylogeny links.csv --train names.csv -o names.csv",
        "phylogeny names.nwk -o names.nwk",
    ],
)
def test_an_input_that_the_result_does_not_repeat_is_not_replaced(command, arguments):
    Path("links.csv").write_text("source,target\na,b\n")
    Path("places.csv").write_text("alias,x\na,0\nb,1\n")
    for name in ("names.csv", "names.nwk"):
        Path(name).write_text("name,entity\nAnn Oake; Bo Tarn,1\n")
    assert "would destroy" in refusal(command, *arguments.split())


def test_a_table_that_the_result_repeats_may_be_replaced_by_it():
    save_workbook("book.xlsx", NAMES)
    check_target("book.xlsx")
    check_inputs_survive(["book.xlsx"], ["book.xlsx"], ("book.xlsx", "book.xlsx"))
    with pytest.raises(InputError, match="two outputs"):
        check_inputs_survive(["out.csv", None, "./out.csv"], [])


@pytest.mark.parametrize(
    ("text", "reason", "cure"),
    [
        ("name,phone\nAnn Oake,+44 20 7946 0001\n", "gets an apostrophe", ["--raw"]),
        ("name\nZoë Ash\n", "encoding is a guess", ["--encoding", "cp1252"]),
        ("name,note,note\nAnn Oake,a,b\n", "becomes 'note (2)'", None),
    ],
)
def test_an_input_is_replaced_only_if_every_cell_comes_back(command, text, reason, cure):
    Path("in.csv").write_text(text, "cp1252")
    assert reason in refusal(command, "resolve", "in.csv", "-o", "in.csv")
    if cure:
        assert command("resolve", "in.csv", "-o", "in.csv", *cure).status == 0
        assert text.splitlines()[1] + "," in Path("in.csv").read_text("utf-8").replace("'", "?")


def test_a_read_only_file_is_not_replaced():
    Path("out.csv").touch(0o444)
    with pytest.raises(InputError, match="read-only"):
        check_target("out.csv")


def test_a_loop_of_links_is_refused():
    Path("a.csv").symlink_to("b.csv")
    Path("b.csv").symlink_to("a.csv")
    with pytest.raises(InputError, match=r"Cannot write a\.csv"):
        check_target("a.csv")


@pytest.mark.parametrize(
    ("name", "work"),
    [
        ("resolve", "erviz.association.answers.resolving.resolve"),
        ("phylogeny", "erviz.phylogeny.fitting.fit_phylogeny"),
    ],
)
def test_a_cell_too_long_for_xlsx_is_refused_before_the_work(command, monkeypatch, name, work):
    monkeypatch.setattr(work, lambda *_, **__: pytest.fail("The work began."))
    Path("in.csv").write_text(f"name,note\nAnn,\nBo,{'x' * 40_000}\n")
    assert "Row 2 below the header" in refusal(command, name, "in.csv", "-o", "out.xlsx")


@pytest.mark.parametrize("name", ["resolve", "phylogeny"])
def test_parquet_goes_through_a_command_with_its_types(command, name):
    day = datetime.date(2021, 3, 1)
    given = pd.DataFrame({"name": ["Ann Oake", "Bo Tarn"], "entity": [1, 2], "seen": [day, None]})
    given.to_parquet("in.parquet")
    assert command(name, "in.parquet", "-o", "out.parquet").status == 0
    result = pd.read_parquet("out.parquet")
    assert result[list(given)].equals(given) and result["cluster"].nunique() == 2
    assert "2 labelled rows" in command("score", "out.parquet").out


def test_rows_too_many_for_a_session_are_refused_before_the_work(command, monkeypatch):
    work = "erviz.association.answers.resolving.resolve"
    monkeypatch.setattr(work, lambda *_, **__: pytest.fail("The work began."))
    monkeypatch.setattr(limits, "JSON_VALUES", 5)
    Path("in.csv").write_text("name,town\nAnn Lee,Ely\nBo Wu,Rye\n")
    said = refusal(command, "resolve", "in.csv", "--save", "s.json")
    assert "s.json: 6 values or more is past the limit of 5" in said


def test_a_cell_too_long_for_merged_rows_in_xlsx_is_refused_before_the_work(command, monkeypatch):
    work = "erviz.association.answers.resolving.resolve"
    monkeypatch.setattr(work, lambda *_, **__: pytest.fail("The work began."))
    Path("in.csv").write_text(f"name,note\nAnn,\nBo,{'x' * 40_000}\n")
    assert "Row 2 below the header" in refusal(command, "resolve", "in.csv", "--entities", "e.xlsx")


def test_a_review_sheet_shows_the_beginning_of_a_cell_too_long_for_xlsx(command):
    Path("in.csv").write_text(f"name,note\nAnn Oake,y\nA. Oake,{'x' * 40_000}\n")
    assert command("resolve", "in.csv", "--names-only", "--review-sheet", "q.xlsx").status == 0
    shown = pd.read_excel("q.xlsx", engine="openpyxl").loc[0, ["a_note", "b_note"]]
    assert set(shown) == {"y", "x" * 4680 + "…"}


@pytest.mark.parametrize("sheet", ["q.csv", "q.parquet"])
def test_a_filled_review_sheet_is_not_replaced_by_a_blank_one(command, sheet):
    Path("in.csv").write_text("name\nAnn Oake\nA. Oake\n")
    for _ in ("new", "still blank"):
        assert command("resolve", "in.csv", "--review-sheet", sheet).status == 0
    write_table(read_table(sheet).frame.assign(answer=False), sheet)
    assert "destroy the answers" in refusal(command, "resolve", "in.csv", "--review-sheet", sheet)
    with pytest.raises(InputError, match="destroy the answers"):
        erviz.resolve(erviz.read_scenario("in.csv")).write_review_sheet(sheet)
    assert "2 reported" in command("resolve", "in.csv", "--answers", sheet).out


@pytest.mark.parametrize(
    "words", ["resolve --save a.json", "resolve --report a.html", "phylogeny --save a.json"]
)
def test_no_session_or_report_replaces_a_table_through_a_link(command, words):
    name, option, path = words.split()
    Path("in.csv").write_text("name\nAnn Oake\n")
    Path(path).symlink_to("in.csv")
    assert "destroy part of an input" in refusal(command, name, "in.csv", option, path)


def test_a_tilde_is_the_home_folder_in_writing_as_in_reading(monkeypatch, tmp_path):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    write_table(pd.DataFrame({"name": ["Ann"]}), "~/out.csv")
    assert read_table(tmp_path / "out.csv").cells("name") == ["Ann"]
