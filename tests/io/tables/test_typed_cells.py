"""A cell that came as a number or a date goes back as one, and text stays text."""

import datetime as dt
import io
import json
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from erviz.data import InputError, limits
from erviz.data.cell_types import ATTRIBUTE, beside, renamed, stacked, taken
from erviz.data.result_table import with_results
from erviz.io.names import read_names
from erviz.io.output import table_bytes
from erviz.io.source import File
from erviz.io.tables.reader import read_table

DAY, MOMENT = dt.datetime(2021, 3, 1), dt.datetime(2021, 3, 1, 12, 30, 5)
COLUMNS = {
    "text": (pa.array(["007", "", None]), ["007", "", ""]),
    "small": (pa.array([1, None, -3], pa.int8()), ["1", "", "-3"]),
    "large": (pa.array([2**64 - 1, None, 0], pa.uint64()), ["18446744073709551615", "", "0"]),
    "float": (pa.array([0.1 + 0.2, 2019.0, None]), ["0.30000000000000004", "2019", ""]),
    "single": (pa.array([0.1, np.inf, None], pa.float32()), ["0.1", "inf", ""]),
    "money": (pa.array([Decimal("1.50"), None, 0], pa.decimal128(9, 2)), ["1.50", "", "0.00"]),
    "flag": (pa.array([True, False, None]), ["TRUE", "FALSE", ""]),
    "day": (pa.array([DAY.date(), dt.date(1850, 1, 2), None]), ["2021-03-01", "1850-01-02", ""]),
    "moment": (pa.array([DAY, MOMENT, None]), ["2021-03-01", "2021-03-01 12:30:05", ""]),
    "fine": (
        pa.array([1, None, None], pa.timestamp("ns")),
        ["1970-01-01 00:00:00.000000001", "", ""],
    ),
    "zoned": (
        pa.array([0, None, None], pa.timestamp("ms", "+01:00")),
        ["1970-01-01 01:00:00+01:00", "", ""],
    ),
    "time": (pa.array([dt.time(9, 5), None, None]), ["09:05:00", "", ""]),
    "span": (pa.array([dt.timedelta(hours=26), None, None]), ["1 day, 2:00:00", "", ""]),
    "none": (pa.array([None] * 3, pa.int32()), ["", "", ""]),
}
TYPED = pa.table({header: array for header, (array, _) in COLUMNS.items()})


def parquet(table):
    stream = io.BytesIO()
    pq.write_table(table, stream)
    return File("in.parquet", stream.getvalue())


def workbook(*rows):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(stream)
    return File("in.xlsx", stream.getvalue())


def in_xlsx(frame):
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes(frame, "out.xlsx"))).active
    return {header: cells for header, *cells in sheet.iter_cols(values_only=True)}


def in_parquet(frame):
    return pq.read_table(io.BytesIO(table_bytes(frame, "out.parquet")))


def test_parquet_is_read_as_text_and_written_as_it_was():
    frame = read_table(parquet(TYPED)).frame
    assert frame.to_dict("list") == {header: texts for header, (_, texts) in COLUMNS.items()}
    written = in_parquet(with_results(frame, {"cluster": [1, 2, 2]}))
    assert written.equals(TYPED.append_column("cluster", pa.array([1, 2, 2])))


def test_in_xlsx_only_what_a_spreadsheet_would_alter_becomes_text():
    written = in_xlsx(read_table(parquet(TYPED)).frame)
    assert written["text"] == ["007", None, None]
    assert written["large"] == ["18446744073709551615", None, 0]
    assert written["float"] == [0.1 + 0.2, 2019, None]
    assert written["single"] == [0.1, "inf", None]
    assert written["money"] == [1.5, None, 0]
    assert written["flag"][0] is True
    assert written["day"] == [DAY, "1850-01-02", None]
    assert written["moment"] == [DAY, MOMENT, None]
    assert written["zoned"][0] == "1970-01-01 01:00:00+01:00"
    assert (written["time"][0], written["span"][0]) == (dt.time(9, 5), dt.timedelta(hours=26))


def test_each_cell_of_a_workbook_keeps_its_own_type():
    mixed = [7, "7", DAY, "2021-03-01", 7, None, True, "TRUE", 1.5, "n/a"]
    file = workbook(["Members"], [], [None, "name", "mixed"], *([None, "Ann", v] for v in mixed))
    written = in_xlsx(with_results(read_names(file, notify=len).table, {"cluster": [1] * 10}))
    assert [(type(v), v) for v in written["mixed"]] == [(type(v), v) for v in mixed]


def test_a_workbooks_column_is_typed_in_parquet_if_one_type_holds_it():
    headers = ["whole", "part", "day", "moment", "mixed"]
    file = workbook(headers, [1, 1, DAY, DAY, 1], [None, 0.5, None, MOMENT, "x"])
    assert in_parquet(read_table(file).frame).equals(
        pa.table([[1, None], [1, 0.5], [DAY.date(), None], [DAY, MOMENT], ["1", "x"]], headers)
    )


def test_a_data_frames_types_survive_and_its_result_still_saves_with_pandas():
    given = pd.DataFrame(
        {
            "name": ["Ann", "Bo"],
            "year": pd.array([2019, None], "Int32"),
            "joined": [DAY, pd.NaT],
            "mixed": [5, "5"],
            "size": pd.Categorical([3, 4]),
            "month": pd.period_range("2021-01", periods=2, freq="M"),
        },
        index=[8, 3],
    )
    frame = read_table(given).frame
    assert in_xlsx(frame) == {
        "name": ["Ann", "Bo"],
        "year": [2019, None],
        "joined": [DAY, None],
        "mixed": [5, "5"],
        "size": [3, 4],
        "month": ["2021-01", "2021-02"],
    }
    assert in_parquet(frame)["year"].type == pa.int32()
    assert pd.read_parquet(io.BytesIO(frame.to_parquet())).equals(frame)
    assert not given.attrs


def test_text_from_a_csv_file_stays_text():
    frame = read_table(File("in.csv", b"id,day\n7,2021-03-01\n")).frame
    assert in_xlsx(frame) == in_parquet(frame).to_pydict() == {"id": ["7"], "day": ["2021-03-01"]}


def test_types_follow_rows_that_are_split_or_sorted():
    file = workbook(["name", "n"], ["Ann; Bo", 1], ["Cy; Di", "2"], ["Ed", 3])
    frame = read_names(file, split=";").table
    assert in_xlsx(frame.iloc[::-1])["n"] == [3, "2", "2", 1, 1]


def test_types_follow_rows_that_are_stacked_and_linked():
    left = read_table(workbook(["id", "day"], [7, DAY], ["7", DAY])).frame
    right = read_table(File("in.csv", b"id,city\n7,Oslo\n")).frame
    assert in_xlsx(stacked([right, renamed(left, {"day": "seen"})])) == {
        "id": ["7", 7, "7"],
        "city": ["Oslo", None, None],
        "seen": [None, DAY, DAY],
    }
    linked = beside([taken(left, [1, 0, -1], "left_"), taken(right, [-1, 0, 0], "right_")])
    assert in_xlsx(linked) == {
        "left_id": ["7", 7, None],
        "left_day": [DAY, DAY, None],
        "right_id": [None, "7", "7"],
        "right_city": [None, "Oslo", "Oslo"],
    }


def test_a_cell_edited_since_it_was_read_is_written_as_it_now_is():
    frame = read_table(parquet(pa.table({"n": [1, 2, 3]}))).frame
    frame.loc[0, "n"] = "007"
    assert in_xlsx(frame)["n"] == ["007", 2, 3]
    frame.loc[1, "n"] = "two"
    assert in_parquet(frame)["n"].to_pylist() == ["007", "two", "3"]


@pytest.mark.parametrize("record", ["{", "[]", {"n": {"types": [], "usual": 4, "others": {}}}])
def test_a_damaged_record_of_types_leaves_text(record):
    frame = pd.DataFrame({"n": ["1"]})
    frame.attrs[ATTRIBUTE] = record if isinstance(record, str) else json.dumps(record)
    assert in_xlsx(frame) == {"n": ["1"]}


def test_parquets_other_types_become_text_and_pandas_row_numbers_no_column():
    given = pd.DataFrame(
        {
            "name": pd.Categorical(["Zoë", "Bo"]),
            "tags": [["a", "é"], None],
            "utf8": [b"caf\xc3\xa9", b""],
            "bytes": [b"\xff\x00", None],
        },
        index=[9, 2],
    ).iloc[[0, 1, 0]]
    table = read_table(File("in", given.to_parquet()))
    assert table.frame.iloc[0].tolist() == ["Zoë", '["a", "é"]', "café", "ff00"]
    assert "'tags'" in table.notes[0]


def test_a_time_past_the_year_9999_is_read():
    table = read_table(parquet(pa.table({"until": pa.array([0, 10**15], pa.timestamp("ms"))})))
    assert table.cells("until")[0].startswith("1970-01-01") and table.cells("until")[1]


def test_decimals_of_different_lengths_share_a_column():
    prices = [Decimal("1.50"), Decimal(2)]
    assert in_parquet(read_table(pd.DataFrame({"n": prices})).frame)["n"].to_pylist() == prices


def test_parquet_strings_that_are_not_utf8_are_refused():
    with pytest.raises(InputError, match="damaged"):
        read_table(parquet(pa.table({"name": pa.array([b"\xff"]).view(pa.string())})))


def test_a_parquet_file_that_is_cut_short_empty_or_too_large_is_refused(monkeypatch):
    with pytest.raises(InputError, match="cut short"):
        read_table(File("in", parquet(TYPED).data[:-20]))
    with pytest.raises(InputError, match="empty"):
        read_table(parquet(TYPED.slice(0, 0)))
    file = parquet(pa.table({"name": ["x" * 1000] * 1000}))
    monkeypatch.setattr(limits, "PARQUET_BYTES", 100_000)
    with pytest.raises(InputError, match="unpacked"):
        read_table(file)
    monkeypatch.setattr(limits, "ROWS", 999)
    with pytest.raises(InputError, match="1,000 rows"):
        read_table(file)
