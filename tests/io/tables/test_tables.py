import datetime
import io
import zipfile

import openpyxl
import pandas as pd
import pytest

from erviz.data import InputError
from erviz.io.source import File
from erviz.io.tables.reader import read_table, sheet_names

PEOPLE = [["id", "name"], ["007", "Lee, Ann"], ["08", "José Peña"]]


def text_table(text, encoding="utf-8", **options):
    return read_table(File("in.csv", text.encode(encoding)), **options)


def rows(table):
    return [list(table.frame.columns), *table.frame.to_numpy().tolist()]


def workbook(edit=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, lines in sheets.items():
        sheet = book.create_sheet(title)
        for line in lines:
            sheet.append(line)
    if edit:
        edit(sheet)
    stream = io.BytesIO()
    book.save(stream)
    return File("in.xlsx", stream.getvalue())


FORMS = {
    "commas": 'id,name\n007,"Lee, Ann"\n08,José Peña',
    "semicolons": "id;name\r\n007;Lee, Ann\r\n08;José Peña\r\n",
    "tabs and old Mac line ends": "id\tname\r007\tLee, Ann\r08\tJosé Peña\r",
    "bars with a rule": "id|name\n---|---\n007|Lee, Ann\n08|José Peña\n",
    "spaces after commas": 'id, name\n007, "Lee, Ann"\n08, José Peña\n',
    "a space after a closing quote": 'id,name\n007,"Lee, Ann" \n08,José Peña\n',
    "a sep line": "sep=~\nid~name\n007~Lee, Ann\n08~José Peña\n",
    "a title": "Members, 2019 to 2022\n\nid;name\n007;Lee, Ann\n08;José Peña\n",
    "a title with separators": "Members;\n;\nid;name\n007;Lee, Ann\n08;José Peña\n",
    "a title that is a header word": "Name\nid;name\n007;Lee, Ann\n08;José Peña\n",
    "export details": "Source;Registry\nDate;2021-03-01\nid;name\n007;Lee, Ann\n08;José Peña\n",
    "comments": "# Exported: today\nid;name\n007;Lee, Ann\n08;José Peña\n",
    "empty rows": "\nid;name\n\n007;Lee, Ann\n;\n  \n08;José Peña\n;\n\n",
    "trailing separators": "id;name;;\n007;Lee, Ann;;\n08;José Peña\n",
    "trailing separators below the header": "id;name\n007;Lee, Ann;\n08;José Peña;\n",
    "an empty first column": ";id;name\n;007;Lee, Ann\n;08;José Peña\n",
    "two files joined": "id;name\n007;Lee, Ann\n\ufeffid;name\n08;José Peña\n",
    "a footnote": "id;name\n007;Lee, Ann\n08;José Peña\n\nSource: the registry\n",
    "a code fence": "```csv\nid;name\n007;Lee, Ann\n08;José Peña\n```\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_is_the_same_however_it_was_saved(form):
    assert rows(text_table(FORMS[form])) == PEOPLE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings_need_no_option(encoding):
    assert rows(text_table(FORMS["semicolons"], encoding)) == PEOPLE


def test_short_utf8_that_could_pass_for_windows_1252_is_read_once_its_encoding_is_named():
    text = "alias,x,y,entity\nA,1234.5,−0.25,p\nB,2.125,1.5,q\nC,−3.75,0.5,p\nD,0.5,2.25,r\n"
    assert read_table(File("in.csv", text.encode()), encoding="utf-8").frame["x"][2] == "−3.75"


def test_taking_a_file_for_windows_1252_is_noted():
    [note] = text_table(FORMS["semicolons"], "cp1252").notes
    assert "read as Windows-1252" in note and "--encoding" in note
    assert not text_table(FORMS["semicolons"]).notes


def test_another_encoding_is_refused_until_it_is_named():
    file = File("in.csv", "name\nИван Петров\nАнна Смирнова\n".encode("cp1251"))
    with pytest.raises(InputError, match="--encoding"):
        read_table(file)
    assert read_table(file, encoding="cp1251").frame["name"][0] == "Иван Петров"


@pytest.mark.parametrize("header", ["", "name\n", "Our members\n\nName\n", '"name"\n'])
def test_in_one_column_the_whole_line_is_the_name(header):
    table = text_table(header + 'Lee, Ann\n"Wu, Bo"\n"Dee" Moss\nNA\nTarn; North, Ltd\n')
    assert table.cells(table.find("name")) == [
        "Lee, Ann",
        "Wu, Bo",
        '"Dee" Moss',
        "NA",
        "Tarn; North, Ltd",
    ]


@pytest.mark.parametrize("first", ["Lee, Ann", "Case, Steve", "Last, James", "Count", "X"])
def test_a_list_with_no_header_keeps_its_first_line(first):
    table = text_table(f"{first}\nWu, Bo\n")
    assert rows(table) == [["name"], [first], ["Wu, Bo"]]
    assert "no header" in table.notes[0]


def test_a_quoted_blank_is_a_row_of_a_list():
    assert text_table('name\nAnn\n""\n\nBo\n').cells("name") == ["Ann", "", "Bo"]


def test_a_header_word_among_the_data_is_not_the_header():
    assert rows(text_table("who,role\nAnn,Editor\nBo,Author\nCy,Editor\n"))[0] == ["who", "role"]


def test_blank_and_repeated_headers_keep_their_columns():
    assert rows(text_table(",name,note,note\n0,Ann,a,b\n"))[0] == [
        "column 1",
        "name",
        "note",
        "note (2)",
    ]


def test_places_are_the_files_own_lines():
    table = text_table('Title\n\nname,note\nAnn,"two\nlines"\n\nBo,\n')
    assert [table.place(0), table.place(1)] == ["in.csv, line 4", "in.csv, line 7"]


def test_a_total_is_dropped_only_if_it_adds_up():
    assert text_table("name,n\nShell,2\nEni,3\nTotal,5\n").cells("name") == ["Shell", "Eni"]
    assert text_table("name,n\nShell,2\nEni,3\nTotal,4\n").cells("name")[-1] == "Total"


@pytest.mark.parametrize("name", ["Printed Circuits Ltd", "*NSYNC", "Source Foods"])
def test_a_last_row_with_only_a_name_is_not_a_footnote(name):
    assert text_table(f"name,city\nAnn,Oslo\n\n{name},\n").cells("name") == ["Ann", name]


def test_whatever_is_skipped_or_padded_is_noted():
    notes = text_table("Title\nid,name,city\n1,Ann\nid,name,city\n2,Bo,Oslo\nNote: draft\n").notes
    for note, place in zip(notes, ["line 2", "line 4", "line 3", "line 6"], strict=True):
        assert place in note


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"id,name\n", "otherwise empty"),
        (b"id,name\n1,Ann\n2,Lee, Bo\n", "line 3 has 3 cells"),
        (b"id,name,note\n1,Ann,x\n2,Lee, Bo,\n", "line 3 has 4 cells"),
        (b'id,name\n1,"Ann\n2,Bo\n3,"Wu, Cy"\n', "line 2: a quotation mark"),
        (b'id,name\n1,Ann\n2,"Bo\n', "line 3: a quotation mark"),
        (b'"id,name"\n"1,Ann"\n', "all in one cell"),
        (b"source target\na b\n", "all in one cell"),
        ("name\nAnn\n".encode("utf-16-le"), "--encoding"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), r"\.xls"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"<html><table>", "web page"),
    ],
)
def test_an_unusable_file_gets_its_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_table(File("in.csv", data))


def test_options_overrule_what_would_be_found():
    assert rows(text_table("a b\n1 2\n", separator="space")) == [["a", "b"], ["1", "2"]]
    assert rows(text_table("Lee,Ann\nWu,Bo\n", header_line=0))[1] == ["Lee,Ann"]
    assert rows(text_table("p,q\na,b\n1,2\n", header_line=2)) == [["a", "b"], ["1", "2"]]


def test_a_file_object_can_be_read_twice():
    stream = io.StringIO(FORMS["commas"])
    assert rows(read_table(stream)) == rows(read_table(stream)) == PEOPLE


def test_a_data_frame_becomes_text():
    frame = pd.DataFrame({"name": ["Ann", None], "year": [2019, None]}, index=[5, 3])
    assert rows(read_table(frame)) == [["name", "year"], ["Ann", "2019"], ["", ""]]


def test_workbook_cells_read_as_they_were_typed():
    def pad_with_zeros(sheet):
        sheet["B2"].number_format = "000"

    cells = ["Ann", 7, 2019.0, 0.25, True, datetime.datetime(2021, 3, 1), "=A2"]
    table = read_table(workbook(pad_with_zeros, list=[["name", *"abcdef"], cells]))
    assert rows(table)[1] == ["Ann", "007", "2019", "0.25", "TRUE", "2021-03-01", "=A2"]


def test_a_merged_cell_belongs_to_each_of_its_rows():
    lines = [["group_id", "name"], ["p1", "Ann"], [None, "Bo"], [None, "Cy"]]
    table = read_table(workbook(lambda sheet: sheet.merge_cells("A2:A3"), list=lines))
    assert table.cells("group_id") == ["p1", "p1", ""]


def test_the_sheet_with_the_table_is_chosen_unless_another_is_named():
    file = workbook(blank=[], about=[["Exported today"], ["by us"]], people=[[], *PEOPLE])
    assert sheet_names(file) == ["blank", "about", "people"]
    assert rows(read_table(file)) == PEOPLE
    assert read_table(file).place(0) == "in.xlsx, sheet 'people', row 3"
    assert read_table(file, sheet="About").sheet == read_table(file, sheet="2").sheet == "about"
    with pytest.raises(InputError, match="Choose from 'blank'"):
        read_table(file, sheet="staff")


def test_a_zip_that_is_no_workbook_is_refused():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("names.csv", "name\nAnn\n")
    with pytest.raises(InputError, match="not an xlsx workbook"):
        read_table(File("in.zip", stream.getvalue()))
