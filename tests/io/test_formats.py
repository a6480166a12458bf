"""Each format goes through the command line, and has a limit that holds once it is unpacked."""

import gzip
import io
import json
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import rispy

from erviz.data import InputError, limits
from erviz.io.output import table_bytes
from erviz.io.source import File
from erviz.io.tables.reader import read_table

SAMPLES = Path(__file__).parent / "samples"
ROWS = pd.DataFrame({"name": ["Zoë Ash", "Lee, Ann"], "zip": ["00123", "90210"]})
CSV = ROWS.to_csv(index=False).encode()
LINES = ROWS.to_json(orient="records", lines=True).encode()
RIS = """Provider: a database

TY  - JOUR
A1  - Müller, Odile
A1  - Renk, Tobias
T1  - Moss cover and soil moisture
  in upland tarns
JF  - Journal of Bog Studies
JA  - J Bog Stud
Y1  - 2019///
KW  - moss
tarns
N1  - one
N1  - two
ER  -
TY - JOUR
AU - Müller, Odile
AU - Renk, Tobias
TI - Moss cover and soil moisture in upland tarns
PY - 2019
DO - 10.5555/jbs.1
TY  - BOOK
AU  - Pell, Sunniva
TI  - Lichen on slate roofs
PY  - 2021"""
BIBTEX = r"""% @article{old, title = {Commented out}}
@String{jbs = "Journal of Bog Studies"}
@Article{m19,
  Author = {M{\"u}ller, Odile and Renk, Tobias},
  title = "Moss cover and soil moisture
           in upland {T}arns",
  journal = JBS, year = 2019, pages = {10--19}, doi = {10.5555/jbs_1~a},
}
@article{m19, author = {Müller, Odile and Renk, Tobias}, journal = jbs # "", year = {2019},
  title = {Moss cover and soil moisture in upland Tarns}}
@book{p, author = {{Pell and Sons}}, title = {Lichen: 50% of \emph{slate} & tin}, year = 2021}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def result(command, source):
    finished = command("resolve", source, "-o", "-")
    assert finished.status == 0, finished.err
    return pd.read_csv(io.StringIO(finished.out), dtype=str, keep_default_na=False)


def save_folder():
    for number, (name, code) in zip((2, 10), ROWS.itertuples(index=False), strict=True):
        Path(f"in/zip={code}").mkdir(parents=True)
        pd.DataFrame({"name": [name]}).to_parquet(f"in/zip={code}/part.{number}.parquet")
    Path("in/_SUCCESS").touch()


FILES = {
    "in.csv": CSV,
    "in.csv.gz": gzip.compress(CSV),
    "in.jsonl": LINES,
    "in.json": LINES,
    "list.json": ROWS.to_json(orient="records", indent=2).encode(),
    "in.jsonl.gz": gzip.compress(LINES),
    "in.parquet": ROWS.to_parquet(),
}


@pytest.mark.parametrize("name", FILES)
def test_a_format_is_read_from_a_path_and_from_standard_input(command, monkeypatch, name):
    Path(name).write_bytes(FILES[name])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FILES[name])))
    for source in (name, "-"):
        assert result(command, source)[list(ROWS)].equals(ROWS)


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_workbook_keeps_its_zeros(command, suffix):
    assert result(command, SAMPLES / f"members.{suffix}")["zip"].tolist() == ["00123", "90210"]


def test_a_folder_of_parquet_files_is_one_table_and_gets_no_result_in_it(command):
    save_folder()
    assert result(command, "in")[list(ROWS)].equals(ROWS)
    assert "would add to the table" in command("resolve", "in", "-o", "in/out.parquet").err
    Path("in/more.csv").write_bytes(CSV)
    assert "more.csv in it is not Parquet" in command("resolve", "in").err


@pytest.mark.parametrize("text", [RIS, BIBTEX], ids=["RIS", "BibTeX"])
def test_citations_come_back_as_ris_one_for_each_entity(command, text):
    Path("in.txt").write_text(text.replace("Pell, Sunniva", "Pell and Sons"), "utf-8")
    rows = read_table("in.txt").frame.assign(record_id=["a", "b", "c"])
    rows.to_csv("in.csv", index=False)
    assert len(result(command, "in.txt")) == 3
    assert command("resolve", "in.csv", "--same", "a", "b", "-o", "out.ris").status == 0
    book, paper = sorted(rispy.load(Path("out.ris"), encoding="utf-8"), key=len)
    assert (book["type_of_reference"], book["authors"]) == ("BOOK", ["Pell and Sons"])
    assert paper["authors"] == ["Müller, Odile", "Renk, Tobias"]
    assert (paper["year"], paper["doi"][:11]) == ("2019", "10.5555/jbs")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"], ids=ascii)
def test_ris_loses_nothing_on_its_way_in_and_out(ending):
    table = read_table(File("in", RIS.replace("\n", ending).encode("utf-16")))
    assert table.frame.iloc[0].to_dict() == {
        "type": "JOUR",
        "title": "Moss cover and soil moisture in upland tarns",
        "authors": "Müller, Odile; Renk, Tobias",
        "year": "2019",
        "journal": "Journal of Bog Studies",
        "doi": "",
        "keywords": "moss; tarns",
        "notes": "one\ntwo",
        "ris_JA": "J Bog Stud",
    }
    assert table.lines.tolist() == [3, 16, 22]
    assert read_table(File("in", table_bytes(table.frame, "out.ris"))).frame.equals(table.frame)


def test_bibtex_is_read_as_plain_text():
    table = read_table(File("in", BIBTEX.encode()))
    assert table.cells("authors") == ["Müller, Odile; Renk, Tobias"] * 2 + ["Pell and Sons"]
    assert table.cells("journal") == ["Journal of Bog Studies"] * 2 + [""]
    assert table.cells("title")[1:] == [table.cells("title")[0], "Lichen: 50% of slate & tin"]
    assert table.cells("doi")[0] == "10.5555/jbs_1~a"


def test_a_citation_in_a_cell_does_not_make_a_file_one_of_citations():
    given = pd.DataFrame({"name": ["Ann", "Bo"], "cite": ["\n@book{a, year = 1}", RIS]})
    assert read_table(File("in", given.to_csv(index=False).encode())).frame.equals(given)


def test_json_lines_may_differ_in_their_keys_and_types():
    rows = [{"name": "Ann", "id": 2**70}, {"id": "007", "at": "2021-03-01T00:00", "tags": ["é"]}]
    table = read_table(File("in", "\r\n\r\n".join(map(json.dumps, rows)).encode()))
    assert table.frame.to_numpy().tolist() == [
        ["Ann", str(2**70), "", ""],
        ["", "007", "2021-03-01T00:00", '["é"]'],
    ]
    assert table.place(1) == "in, line 3"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (gzip.compress(CSV)[:-9], "cut short"),
        (LINES + b'{"name": "B', "line 3 is not a JSON object"),
        (LINES + b'{"name": "\\ud83d"}', "broken text"),
        (BIBTEX.encode() + b"@book{q, title = {Open", "line 12: this entry is not closed"),
        (b"PMID- 1\nTI  - Moss\n", "PubMed"),
    ],
    ids=range(5),
)
def test_a_broken_file_gets_its_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_table(File("in", data))


def test_only_citations_are_written_as_ris(command):
    Path("in.csv").write_bytes(CSV)
    assert "RIS is for citations" in command("resolve", "in.csv", "-o", "out.ris").err


def repeating_ods(attributes, spaces=1):
    stream, prefix = io.BytesIO(), "urn:oasis:names:tc:opendocument:xmlns"
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(
            "content.xml",
            f'<t:table xmlns:t="{prefix}:table:1.0" xmlns:x="{prefix}:text:1.0" t:name="a">'
            f"<t:table-row {attributes}><t:table-cell {attributes}>"
            f'<x:p>a<x:s x:c="{spaces}"/></x:p></t:table-cell></t:table-row></t:table>',
        )
    return stream.getvalue()


DOUBLING = "".join(f"@string{{s{k + 1} = s{k} # s{k}}}\n" for k in range(40))


@pytest.mark.parametrize(
    ("data", "limit", "size"),
    [
        (gzip.compress(CSV * 1000), "FILE_BYTES", 1000),
        (gzip.compress(CSV * 1000), "UPLOAD_BYTES", 1000),
        (LINES, "ROWS", 1),
        (LINES, "COLUMNS", 1),
        (RIS.encode(), "ROWS", 2),
        (BIBTEX.encode(), "BIBTEX_CHARACTERS", 100),
        (DOUBLING.encode(), "LINE_CHARACTERS", 1000),
        ((SAMPLES / "members.xls").read_bytes(), "WORKBOOK_CELLS", 10),
        ((SAMPLES / "members.ods").read_bytes(), "WORKBOOK_BYTES", 15_000),
        (repeating_ods('t:number-rows-repeated="999999999"'), "WORKBOOK_CELLS", 100),
        (repeating_ods('t:number-columns-repeated="999999999"'), "WORKBOOK_CELLS", 100),
        (repeating_ods("", spaces=10**12), "WORKBOOK_BYTES", 1000),
    ],
    ids=range(12),
)
def test_a_limit_holds_after_unpacking(monkeypatch, data, limit, size):
    monkeypatch.setattr(limits, limit, size)
    with pytest.raises(InputError, match=f"past the limit of {size:,}"):
        read_table(File("in", data, uploaded=limit.startswith("UPLOAD")))


@pytest.mark.parametrize(("limit", "size"), [("ROWS", 1), ("PARQUET_BYTES", 20)])
def test_a_limit_holds_for_a_whole_folder(monkeypatch, limit, size):
    save_folder()
    monkeypatch.setattr(limits, limit, size)
    with pytest.raises(InputError, match=f"past the limit of {size}"):
        read_table("in")
