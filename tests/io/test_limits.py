import io
import zipfile

import pandas as pd
import pytest

from erviz.data import InputError, limits
from erviz.io.names import read_names
from erviz.io.scenarios import read_scenario
from erviz.io.source import File
from erviz.io.tables.workbook_writer import xlsx_bytes

TABLE = "name,group_id,year\nAnn,p,1\nBo,p,1\nCy,p,1\n"


@pytest.mark.parametrize(
    ("limit", "size"),
    [
        ("FILE_BYTES", len(TABLE)),
        ("ROWS", 3),
        ("LINES", 4),
        ("LINE_CHARACTERS", 19),
        ("COLUMNS", 3),
        ("CELLS", 9),
        ("GROUP_ROWS", 3),
        ("GROUP_PAIRS", 3),
    ],
)
def test_a_file_at_a_limit_is_read_and_one_past_it_is_refused(monkeypatch, limit, size):
    monkeypatch.setattr(limits, limit, size)
    assert len(read_scenario(io.StringIO(TABLE)).aliases) == 3
    monkeypatch.setattr(limits, limit, size - 1)
    with pytest.raises(InputError, match=f"past the limit of {size - 1}"):
        read_scenario(io.StringIO(TABLE))


def test_empty_lines_do_not_count_as_rows(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 10)
    assert len(read_scenario(io.StringIO(TABLE + ",,\n" * 200)).aliases) == 3
    with pytest.raises(InputError, match="rows is past the limit of 10"):
        read_scenario(io.StringIO(TABLE + "Di,,\n" * 200))


@pytest.mark.parametrize(
    "row", ["Di,q,1\n", '"Di\nWu",q,1\r\n', "Di,q,1,\n\n", "Дина,q,1\r"], ids=ascii
)
def test_rows_are_counted_however_they_end(monkeypatch, row):
    text = "name,group_id,year" + row[-1] + row * 300
    monkeypatch.setattr(limits, "ROWS", 300)
    assert len(read_scenario(io.StringIO(text), notify=[].append).mentions) == 300
    monkeypatch.setattr(limits, "ROWS", 299)
    with pytest.raises(InputError, match="300 rows is past the limit of 299"):
        read_scenario(io.StringIO(text))


def test_repeated_headers_do_not_count_as_rows(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 9)
    joined = io.StringIO(("\ufeff" + TABLE) * 3)
    assert len(read_scenario(joined, notify=[].append).mentions) == 9


@pytest.mark.parametrize(("limit", "size"), [("UPLOAD_ROWS", 3), ("UPLOAD_CELLS", 9)])
def test_the_app_has_lower_limits(monkeypatch, limit, size):
    upload = File("in.csv", TABLE.encode(), uploaded=True)
    monkeypatch.setattr(limits, limit, size)
    assert len(read_scenario(upload).aliases) == 3
    monkeypatch.setattr(limits, limit, size - 1)
    assert len(read_scenario(io.StringIO(TABLE)).aliases) == 3
    with pytest.raises(InputError, match=f"in the app is past the limit of {size - 1}"):
        read_scenario(upload)


def test_a_data_frame_has_the_same_limits():
    with pytest.raises(InputError, match="row 2: 501 characters in a name"):
        read_scenario(pd.DataFrame({"name": ["Ann", "x" * 501]}), names_only=True)


def test_a_phylogeny_is_limited_by_distinct_names(monkeypatch):
    monkeypatch.setattr(limits, "PHYLOGENY_NAMES", 2)
    assert len(read_names(["Ann", "Bo", "Ann"])) == 3
    with pytest.raises(InputError, match="3 distinct names"):
        read_names(["Ann", "Bo", "Cy"])


def test_a_workbook_is_measured_unpacked(monkeypatch):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 100_000)
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 10_000)
    with pytest.raises(InputError, match="100,000 bytes, unpacked"):
        read_scenario(File("in.xlsx", stream.getvalue()))


def test_a_workbooks_rows_are_counted_before_they_are_parsed(monkeypatch):
    file = File("in.xlsx", xlsx_bytes(pd.DataFrame({"name": ["Ann"] * 3000})))
    monkeypatch.setattr(limits, "ROWS", 2999)
    monkeypatch.setattr("erviz.io.tables.xlsx.CalamineWorkbook", None)
    with pytest.raises(InputError, match="3,000 rows is past the limit of 2,999"):
        read_scenario(file)
