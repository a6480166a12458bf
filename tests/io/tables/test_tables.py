import datetime
import io
import re
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from erviz.data import InputError
from erviz.io.source import File
from erviz.io.tables.reader import read_table, sheet_names
from erviz.io.tables.workbook_writer import xlsx_bytes

SAMPLES = Path(__file__).parents[1] / "samples"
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
    table = text_table(FORMS["semicolons"] + "9;Jürgen Müller\r\n10;François Côté", encoding)
    assert rows(table)[:3] == PEOPLE


@pytest.mark.parametrize("name", ["Ansa Höök", "−3.75", "Zoë", "한솔", "Ã©"])
def test_valid_utf8_is_read_as_utf8_however_few_its_accents(name):
    table = text_table(f"id,name\n1,Gwen Askerby\n2,{name}\n")
    assert (table.cells("name")[1], table.notes) == (name, ())


def test_windows_1252_that_is_mostly_accents_is_text():
    assert rows(text_table("name;n\nÉ. É.;1\n", "cp1252"))[1] == ["É. É.", "1"]


def test_taking_a_file_for_windows_1252_is_noted():
    [note] = text_table("name\nJürgen Müller\n", "cp1252").notes
    assert "read as Windows-1252" in note and "--encoding" in note
    assert not text_table(FORMS["semicolons"]).notes


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Иван Петров", "Анна Смирнова"]),
        ("cp932", ["山田 太郎", "髙橋 さくら"]),
        ("gb18030", ["王伟", "李娜", "张秀英"]),
        ("cp949", ["김민수", "박서연"]),
    ],
)
def test_the_windows_encodings_of_other_scripts_need_no_option(encoding, names):
    table = text_table("\r\n".join(["name", *names]), encoding)
    assert table.cells("name") == names and "--encoding" in table.notes[0]


def test_any_other_encoding_can_be_named():
    table = read_table(File("in", "name\rZoë\r".encode("mac_roman")), encoding="mac_roman")
    assert (table.cells("name"), table.notes) == (["Zoë"], ())


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"], ids=ascii)
def test_a_line_break_in_a_header_invents_no_row(ending):
    table = text_table('"Customer\nID",name\n1,Ann\n2,Bo\n'.replace("\n", ending))
    assert rows(table) == [[f"Customer{ending}ID", "name"], ["1", "Ann"], ["2", "Bo"]]
    assert table.lines.tolist() == [3, 4]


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


@pytest.mark.parametrize("cell", ["```", "```python", "one\n```\ntwo\n```", "a\n\ufeffb"])
def test_backticks_in_a_cell_are_text(cell):
    written = f'"{cell}"' if "\n" in cell else cell
    table = text_table(f"note,name\n{written},Ann\n{written},Bo\n")
    assert rows(table)[1:] == [[cell, "Ann"], [cell, "Bo"]]


def test_a_list_may_end_in_backticks():
    assert text_table("name\nAnn\n```\n").cells("name") == ["Ann", "```"]


@pytest.mark.parametrize("n_rows", [1, 3, 40])
@pytest.mark.parametrize("ending", ["\t\n", "\t\r\n\r\n"])
def test_rows_that_end_in_a_tab_keep_their_header(n_rows, ending):
    lines = [["J", f"Lee, A{k}; Wu, B", "Article", " x" * (k % 2), "2019"] for k in range(n_rows)]
    text = "PT\tAU\tDT\tTI\tPY\n" + "".join("\t".join(line) + ending for line in lines)
    assert rows(text_table(text)) == [["PT", "AU", "DT", "TI", "PY"], *lines]


def test_a_cell_of_several_lines_does_not_start_a_new_table():
    assert rows(text_table('who,role\nAnn,"chief\neditor"\nBo,Author\n'))[0] == ["who", "role"]


@pytest.mark.parametrize("units", [",m,m", "-,[km],[km]", "(text),(µm),°", "units,ft,", ",-,-"])
def test_a_row_of_units_is_skipped_and_noted(units):
    table = text_table(f"alias,x,y\n{units}\na,1,2\nb,3,4.5\n")
    assert table.cells("alias") == ["a", "b"]
    assert table.notes == ("in.csv, line 2: skipped a row of units.",)


@pytest.mark.parametrize("first", [",n/a", "Al,m", ",", "-,-"])
def test_a_first_row_with_no_number_is_not_a_row_of_units(first):
    assert len(text_table(f"id,name,age\n7,{first}\n8,Ann,30\n9,Bo,41\n").frame) == 3


def test_counts_may_have_marks_between_thousands():
    table = text_table("name\tcount\nA\t1,234\nB\t2.000\nC\t1,23,456\nD\t1'000\nE\t3.0\n")
    assert table.counts("count").tolist() == [1234, 2000, 123456, 1000, 3]


def test_decimals_are_not_taken_for_thousands_in_a_count():
    with pytest.raises(InputError, match="may be 1 or 1000"):
        text_table("name,count\nA,1.000\nB,2.000\n").counts("count")
    with pytest.raises(InputError, match=r"row 3: the count is 1\.234"):
        read_table(workbook(list=[["name", "count"], ["A", 2], ["B", 1.234]])).counts("count")


def test_a_file_whose_name_starts_with_a_tilde_is_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "~names.csv").write_text(FORMS["commas"], "utf-8")
    assert rows(read_table("~names.csv")) == PEOPLE


def test_a_long_cell_is_read_whatever_separators_it_holds():
    assert text_table(f"id\tname\n1\t{'x,' * 100_000}\n").cells("name") == ["x," * 100_000]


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
        (b"\xd0\xcf\x11\xe0" + bytes(100), "not an xls workbook"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"<html><table>", "web page"),
    ],
)
def test_an_unusable_file_gets_its_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_table(File("in.csv", data))


def test_options_overrule_what_would_be_found():
    assert rows(text_table("a b\n1 2\n", separator="space")) == [["a", "b"], ["1", "2"]]
    assert rows(text_table('a§b\n1§"2§3"\n', separator="§")) == [["a", "b"], ["1", "2§3"]]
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


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (1.23456789012345e18, "General", "1234567890123450000"),
        (21340001, "00000-0000", "02134-0001"),
        (21340001, r"00000\-0000", "02134-0001"),
        (2134, r"[<=99999]00000;00000\-0000", "02134"),
        (21340001, r"[<=99999]00000;00000\-0000", "02134-0001"),
        (7, "000;@", "007"),
        (7, '[Blue]"ID "000_)', "ID 007"),
        (12345, "000", "12345"),
        (-7, "000", "-7"),
        (7, "0.00", "7"),
        (7000, "#,##0", "7000"),
        (7, "00%", "7"),
    ],
)
def test_a_number_has_the_digits_that_its_workbook_shows(value, number_format, text):
    def formatted(sheet):
        sheet["B2"].number_format = number_format

    table = read_table(workbook(formatted, list=[["name", "code"], ["Ann", value]]))
    assert table.cells("code") == [text]
    cell = openpyxl.load_workbook(
        io.BytesIO(xlsx_bytes(table.originals.typed(table.frame)))
    ).active["B2"]
    assert (float(cell.value), cell.data_type, cell.number_format) == (value, "n", number_format)


def test_a_number_too_large_for_its_date_format_is_kept():
    def as_date(sheet):
        sheet["B2"].number_format = "yyyy-mm-dd"

    table = read_table(workbook(as_date, list=[["name", "phone"], ["Ann", 4155550123]]))
    assert table.cells("phone") == ["4155550123"]


def rewritten(file, edit, added=()):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(file.data)) as old, zipfile.ZipFile(stream, "w") as new:
        for name, text in ({n: old.read(n).decode() for n in old.namelist()} | dict(added)).items():
            new.writestr(name, edit(text))
    return File(file.name, stream.getvalue())


def test_a_strict_open_xml_workbook_is_read():
    def strict(xml):
        usual = r"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006"
        xml = xml.replace("<workbook ", '<workbook conformance="strict" ')
        return re.sub(usual, r"purl.oclc.org/ooxml/\1", xml)

    assert rows(read_table(rewritten(workbook(list=PEOPLE), strict))) == PEOPLE


@pytest.mark.parametrize(
    ("stored", "text"),
    [
        ("_x005F_x0041_", "_x0041_"),
        ("a_x000D_b", "a\rb"),
        ("box005F_1", "box005F_1"),
        ("_xD83D__xDE00_", "😀"),
    ],
)
def test_a_shared_string_is_unescaped_once(stored, text):
    def shared(xml):
        return xml.replace('t="inlineStr"><is><t>?</t></is>', 't="s"><v>0</v>').replace(
            "</Types>",
            f'<Override PartName="/xl/sharedStrings.xml" ContentType="{SHARED_STRINGS}"/></Types>',
        )

    strings = {
        "xl/sharedStrings.xml": f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>{stored}</t></si></sst>'
    }
    file = rewritten(workbook(list=[["name"], ["?"]]), shared, strings)
    assert rows(read_table(file))[1] == [text]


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


def test_a_byte_order_mark_is_dropped_though_a_later_byte_is_not_utf8():
    table = read_table(File("in", b"\xef\xbb\xbfrecord_id,name\n1,Zo\xeb\n"))
    assert table.frame.to_dict("list") == {"record_id": ["1"], "name": ["Zoë"]}


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_workbook_that_libreoffice_saved_reads_the_same_in_each_format(suffix):
    table = read_table(SAMPLES / f"members.{suffix}")
    assert sheet_names(SAMPLES / f"members.{suffix}") == ["about", "people", "old"]
    assert table.lines.tolist() == [4, 5]
    assert table.frame.drop(columns="sum").to_dict("list") == {
        "group_id": ["p1", "p1"],
        "name": ["Zoë  Ash", "Lee,\nAnn"],
        "zip": ["00123", "90210"],
        "phone": ["212-555-0187", "007"],
        "born": ["1980-03-04", "2021-03-01 12:30:05"],
        "seen": ["09:05:00", ""],
        "paid": ["1234.5", "-2"],
        "member": ["TRUE", "FALSE"],
    }
    assert table.cells("sum") == ["3", "#N/A"]
    again = xlsx_bytes(table.originals.restored(table.frame))
    assert read_table(File("in", again)).frame.equals(table.frame)


@pytest.mark.parametrize(
    "edit",
    [
        lambda xml: re.sub(r' r="\w+"', "", xml),
        lambda xml: re.sub(r'(r="\w+") (s="\d+") (t="n")', r"\3 \2 \1", xml),
        lambda xml: re.sub("(</?)", r"\1x:", xml).replace("xmlns=", "xmlns:x="),
    ],
    ids=["no places", "another order", "a prefix"],
)
def test_dates_and_long_numbers_are_read_however_a_program_spells_its_xml(edit):
    file = workbook(list=[["name", "born", "card"], ["Ann", datetime.date(1980, 3, 4), 777]])
    file = rewritten(file, lambda xml: edit(xml) if "<sheetData" in xml else xml)
    file = rewritten(file, lambda xml: xml.replace(">777<", ">12345678901234567891<"))
    assert rows(read_table(file))[1] == ["Ann", "1980-03-04", "12345678901234567891"]


def test_a_cell_in_a_sheets_far_corner_is_refused_before_room_is_made_for_it():
    with pytest.raises(InputError, match="cells or more is past the limit"):
        read_table(workbook(lambda sheet: sheet.cell(1_000_000, 16_000, "x"), list=PEOPLE))


def test_a_row_of_units_may_stand_over_an_empty_column():
    assert read_table(File("in", b"alias,x,y\n,m,m\na,1,\nb,2,\n")).cells("x") == ["1", "2"]
