import io

import openpyxl
import pandas as pd
import pytest

import erviz
from erviz.io.review_sheet import review_sheet, review_sheet_bytes
from erviz.io.source import File
from erviz.upkeep.answers import read_answers

ROWS = pd.DataFrame(
    [
        ("007", "Ann Oake", "Ely", "1"),
        ("7", "Anne Oake", "ELY", "1"),
        ("=x", "=Bo Veld", "", "2"),
        ("1234567890123456789", "Cy Marsh", "Rye", "3"),
        ("1:12", "Di Quill", "Rye", "4"),
        ("0042", "Ed Quill", "Rye", "5"),
    ],
    columns=["record_id", "name", "town", "entity"],
)
SCENARIO = erviz.read_scenario(ROWS)


def sheet(*pairs):
    return review_sheet(SCENARIO, pd.DataFrame(pairs, columns=["a", "b"]).assign(probability=0.5))


def answers(*texts):
    files = [File(f"sheet{k}.csv", text.encode()) for k, text in enumerate(texts, 1)]
    return read_answers(files, SCENARIO)


def said(found):
    return [(x.kind, x.a, x.b) for x in found.places]


def test_a_sheet_sets_the_cells_side_by_side_and_hides_the_truth():
    assert sheet(("007", "7")).iloc[0].to_dict() == {
        **{"a": "007", "b": "7", "probability": 0.5, "answer": "", "note": ""},
        **{"a_name": "Ann Oake", "b_name": "Anne Oake", "a_town": "Ely", "b_town": "ELY"},
    }


def test_a_workbook_marks_differences_offers_answers_and_comes_back():
    data = review_sheet_bytes(sheet(("007", "7"), ("=x", "7")), "sheet.xlsx")
    book = openpyxl.load_workbook(io.BytesIO(data))
    page = book.active
    marked = [c.coordinate for row in page["F2:I3"] for c in row if c.fill.fill_type]
    assert marked == ["F2", "G2", "F3", "G3"]
    assert {page["A3"].data_type, page["F3"].data_type} == {"s"}
    [choices] = page.data_validations.dataValidation
    assert (str(choices.sqref), choices.formula1) == ("D2:D3", '"yes,no"')
    page["D3"], page["E3"] = "No", "Rang them"
    book.save(saved := io.BytesIO())
    [answer] = read_answers([File("sheet.xlsx", saved.getvalue())], SCENARIO).places
    assert answer == erviz.Assumption("different", "=x", "7", "Rang them")


@pytest.mark.parametrize(
    ("kind", "words"), [("same", "yes Y SAME s Yes."), ("different", "no N Different d diff")]
)
def test_an_answer_is_read_in_any_case_or_by_its_first_letter(kind, words):
    for word in words.split():
        assert said(answers(f"Answer;B;A\n{word};7;007\n ;7;gone")) == [(kind, "007", "7")]


@pytest.mark.parametrize("word", ["not sure", "skip", "don't know", "?", "."])
def test_a_doubt_is_skipped_and_counted(word):
    with pytest.warns(UserWarning, match=r"sheet1\.csv: answers skipped as not sure: 1"):
        assert said(answers(f"a,b,answer\n7,007,{word}\n7,42,n")) == [("different", "7", "0042")]


def test_any_other_word_is_refused():
    with pytest.raises(erviz.InputError, match=r"sheet1\.csv, line 2: the answer is"):
        answers("a,b,answer\n7,007,twins")


@pytest.mark.parametrize(
    ("record", "saved"),
    [
        ("007", "7,Ann Oake,Ely"),
        ("7", "7,Anne Oake,ELY"),
        ("0042", "42.0,,"),
        ("=x", "'=x,,"),
        ("1234567890123456789", "1.23457E+18,Cy Marsh,Rye"),
        ("1:12", "01:12:00,Di Quill,Rye"),
    ],
)
def test_an_id_that_a_spreadsheet_rewrote_still_finds_its_row(record, saved):
    assert said(answers(f"a,a_name,a_town,b,answer\n{saved},0042,y")) == [("same", record, "0042")]


def test_an_unknown_row_is_named():
    with pytest.raises(erviz.InputError, match="line 3: no row has the record id 'r9'"):
        answers("a,a_name,b,answer\n7,,42,n\nr9,,7,y")


def test_contradictions_are_named_by_their_rows_across_sheets():
    found = answers("a,b,answer\n007,7,y\n1:12,7,n\n7,42,y", "a,b,answer\n42,007,n")
    with pytest.raises(erviz.InputError) as refusal:
        found.check()
    assert str(refusal.value).startswith(
        "sheet2.csv, line 2 says that '0042' and '007' are different, "
        "but they are the same by sheet1.csv, line 4; sheet1.csv, line 2. Correct"
    )
