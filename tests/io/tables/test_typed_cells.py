"""A cell that came as a number or a date goes back as one, and text stays text."""

import datetime as dt
import io
import json
from decimal import Decimal
from pathlib import Path

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import erviz
from erviz.data import InputError, limits
from erviz.data.result_table import with_results
from erviz.io.formats.scenario_file import scenario_bytes
from erviz.io.names import read_names
from erviz.io.output import table_bytes
from erviz.io.source import File
from erviz.io.stacking import stack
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


def parquet(table, **options):
    stream = io.BytesIO()
    pq.write_table(table, stream, **options)
    return File("in.parquet", stream.getvalue())


def workbook(*rows):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(stream)
    return File("in.xlsx", stream.getvalue())


def typed(source):
    table = read_table(source)
    return table.originals.restored(table.frame)


def in_xlsx(frame):
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes(frame, "out.xlsx"))).active
    return {header: cells for header, *cells in sheet.iter_cols(values_only=True)}


def in_parquet(frame):
    return pq.read_table(io.BytesIO(table_bytes(frame, "out.parquet")))


def test_parquet_is_read_as_text_and_written_as_it_was():
    frame = read_table(parquet(TYPED)).frame
    assert frame.to_dict("list") == {header: texts for header, (_, texts) in COLUMNS.items()}
    written = in_parquet(with_results(typed(parquet(TYPED)), {"cluster": [1, 2, 2]}))
    assert written.equals(TYPED.append_column("cluster", pa.array([1, 2, 2])))


def test_in_xlsx_only_what_a_spreadsheet_would_alter_becomes_text():
    written = in_xlsx(typed(parquet(TYPED)))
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
    written = in_xlsx(typed(file))
    assert [(type(v), v) for v in written["mixed"]] == [(type(v), v) for v in mixed]


def test_a_workbooks_column_is_typed_in_parquet_if_one_type_holds_it():
    headers = ["whole", "part", "day", "moment", "mixed"]
    file = workbook(headers, [1, 1, DAY, DAY, 1], [None, 0.5, None, MOMENT, "x"])
    assert in_parquet(typed(file)).equals(
        pa.table([[1, None], [1, 0.5], [DAY.date(), None], [DAY, MOMENT], ["1", "x"]], headers)
    )


def test_a_data_frames_types_reach_a_file():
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
    frame = typed(given)
    assert in_xlsx(frame) == {
        "name": ["Ann", "Bo"],
        "year": [2019, None],
        "joined": [DAY, None],
        "mixed": [5, "5"],
        "size": [3, 4],
        "month": ["2021-01", "2021-02"],
    }
    assert in_parquet(frame)["year"].type == pa.int32()


def test_text_from_a_csv_file_stays_text():
    frame = read_table(File("in.csv", b"id,day\n7,2021-03-01\n")).frame
    assert in_xlsx(frame) == in_parquet(frame).to_pydict() == {"id": ["7"], "day": ["2021-03-01"]}


def test_types_follow_rows_that_are_split_or_sorted():
    file = workbook(["name", "n"], ["Ann; Bo", 1], ["Cy; Di", "2"], ["Ed", 3])
    names = read_names(file, split=";")
    frame = names.originals.restored(names.table)
    assert in_xlsx(frame.iloc[::-1])["n"] == [3, "2", "2", 1, 1]


def test_types_follow_rows_that_are_stacked():
    sources = File("in.csv", b"id,city\n7,Oslo\n"), workbook(["id", "day"], [7, DAY], ["7", DAY])
    table, file, _ = stack(list(map(read_table, sources)))
    assert in_xlsx(table.originals.restored(table.frame).drop(columns=file)) == {
        "id": ["7", 7, "7"],
        "city": ["Oslo", None, None],
        "day": [None, DAY, DAY],
    }


CUSTOMERS = pd.DataFrame(
    {
        "name": ["Ann Oake", "Ann Oake", "Bo Tarn"],
        "town": ["Ely", None, "Rye"],
        "orders": [2**60 + 1, 5, 7],
        "card": pd.array([2**63 + 1, None, 3], "UInt64"),
        "size": pd.Categorical(["S", "S", "L"], ["S", "M", "L"], ordered=True),
        "seen": pd.to_datetime([DAY, None, MOMENT], utc=True),
        "month": pd.period_range("2020-01", periods=3, freq="M"),
    }
)


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(101, 104, name="record_id"),
        pd.Index(["C-17", "C-18", "C-17"]),
        pd.Index([9, 2, 5]),
        pd.MultiIndex.from_arrays([list("aab"), [1, 2, 1]], names=["shop", "till"]),
    ],
)
def test_a_data_frame_and_its_parquet_file_keep_their_index_and_types(index, command, tmp_path):
    given, path = CUSTOMERS.set_axis(index), tmp_path / "x.parquet"
    pd.testing.assert_frame_equal(erviz.resolve(given, notify=len).table()[list(given)], given)
    given.to_parquet(path)
    assert read_table(path).cells("month")[0] == in_xlsx(typed(path))["month"][0] == "2020-01"
    assert command("resolve", path, "-o", path).status == 0
    pd.testing.assert_frame_equal(pd.read_parquet(path)[list(given)], given)
    header = table_bytes(typed(given), "out.csv").decode("utf-8-sig").split("name,")[0]
    assert header == ("" if index[0] == 9 else ",".join(x or "index" for x in index.names) + ",")


def test_merged_and_linked_rows_keep_their_types():
    merged = erviz.resolve(CUSTOMERS, notify=len).merged()
    assert merged[list(CUSTOMERS)].dtypes.equals(CUSTOMERS.dtypes)
    right = pd.DataFrame({"name": ["Ann Oake", "Cy Moss"], "orders": [0.5, 2.0]})
    links = erviz.link(CUSTOMERS[["name", "orders"]], right, notify=len).links()
    assert links["left_orders"].dropna().tolist() == [2**60 + 1, 5, 7]
    assert links["right_orders"].dtype == float and links["left_orders"].hasnans


def test_any_arrow_stream_is_a_table():
    views = pa.array(["Ann Oake", "Ann Oake", "Bo Tarn"], pa.string_view())  # as Polars has
    tags = pa.array([["a"], [], None], pa.list_(pa.string_view()))
    given = pa.table({"name": views, "n": [1, None, 3], "tags": tags})
    query = duckdb.connect().from_arrow(given)
    for source in (given, given.to_reader(), query):
        posterior = erviz.resolve(source, notify=len)
        assert in_parquet(posterior.table()[["name", "n", "tags"]]).to_pydict() == given.to_pydict()
        assert posterior.merged()["n"].iloc[-1] == 3
    with pytest.raises(InputError, match="as a table"):
        read_table(pa.chunked_array([[1]]))


def test_a_cell_edited_since_it_was_read_is_written_as_it_now_is():
    frame = typed(workbook(["n", "m"], [1, 1], [2, 2]))
    frame.loc[0, "n"] = "007"
    assert in_xlsx(frame)["n"] == ["007", 2]
    assert in_parquet(frame).to_pydict() == {"n": ["007", "2"], "m": [1, 2]}


@pytest.mark.parametrize("source", [parquet(TYPED), workbook(["a", "b"], [7, DAY], ["7", 0.5])])
def test_a_saved_session_keeps_the_types(source):
    def given(scenario):
        return scenario.mentions.originals.restored(scenario.mentions.table)

    scenario = erviz.read_scenario(source, name_column=read_table(source).frame.columns[0])
    again = erviz.read_scenario(File("in", scenario_bytes(scenario)))
    assert in_parquet(given(again)).equals(in_parquet(given(scenario)))
    assert in_xlsx(given(again)) == in_xlsx(given(scenario))


@pytest.mark.parametrize("damage", [None, "{", "[]", '{"n": {"types": [], "usual": 4}}'])
def test_the_types_in_a_version_2_session_open_unless_their_record_is_damaged(damage):
    document = json.loads((Path(__file__).parents[1] / "samples/typed_v2.json").read_bytes())
    document["mentions"]["cell_types"] = damage or document["mentions"]["cell_types"]
    mentions = erviz.read_scenario(File("in", json.dumps(document).encode())).mentions
    written = in_xlsx(mentions.originals.restored(mentions.table))
    expected = ["7", "00123", "007"] if damage else [7, 123, "007"]
    assert [written["n"][0], written["zip"][2], written["phone"][3]] == expected


def test_sparks_timestamps_neither_wrap_round_nor_lose_digits():
    far = pa.array([dt.datetime(9999, 12, 31), dt.datetime(1, 1, 1), dt.datetime(1650, 1, 1)])
    given = pa.table({"far": far, "fine": COLUMNS["fine"][0]})
    file = parquet(given, use_deprecated_int96_timestamps=True, store_schema=False)
    assert read_table(file).cells("far") == ["9999-12-31", "0001-01-01", "1650-01-01"]
    assert in_parquet(typed(file)).equals(given)


def test_small_decimals_and_lists_of_dictionaries_are_read():
    tags = pa.array([["a"], ["b"]], pa.list_(pa.dictionary(pa.int32(), pa.string())))
    given = pa.table({"price": pa.array([Decimal("1.50"), None], pa.decimal32(5, 2)), "tags": tags})
    table = read_table(parquet(given, row_group_size=1))
    assert table.frame.to_dict("list") == {"price": ["1.50", ""], "tags": ['["a"]', '["b"]']}


def test_a_changed_byte_in_a_file_with_checksums_is_noticed():
    options = {"write_page_checksum": True, "compression": None, "write_statistics": False}
    data = parquet(pa.table({"name": ["Annabel"]}), **options).data
    with pytest.raises(InputError, match="damaged"):
        read_table(File("in", data.replace(b"Annabel", b"Xnnabel")))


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
    assert in_xlsx(table.originals.typed(table.frame))["until"] == table.cells("until")


def test_decimals_of_different_lengths_share_a_column():
    prices = [Decimal("1.50"), Decimal(2)]
    assert in_parquet(typed(pd.DataFrame({"n": prices})))["n"].to_pylist() == prices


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
