import csv
import errno
import io
import os
import signal
import subprocess
import sys
import zipfile

import dendropy
import openpyxl
import pandas as pd
import pytest
from Bio import Phylo

from erviz.data import InputError
from erviz.io.formats.newick import newick
from erviz.io.output import csv_bytes, table_bytes, write_bytes
from erviz.io.source import File
from erviz.io.tables.reader import read_table
from erviz.io.tables.workbook_writer import xlsx_bytes

FORMULAS = ["=2+3", "+A1*2", "-A1+1", "@SUM(A1)", "\t=1", "-1+1", "\xa0=1", "\u3000 @A1"]
HARMLESS = ["-12.50", "-1.204,00", "-2E5", "-", "a = b", "007", "#N/A", "one\ntwo"]


def csv_cells(data):
    return [row[0] for row in csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))]


def test_in_csv_a_formula_gets_an_apostrophe_and_a_number_does_not():
    table = pd.DataFrame({"=head": FORMULAS + HARMLESS})
    assert csv_bytes(table).startswith(b"\xef\xbb\xbf")
    assert csv_cells(csv_bytes(table)) == ["'" + text for text in ["=head", *FORMULAS]] + HARMLESS
    assert csv_cells(csv_bytes(table, raw=True)) == ["=head", *FORMULAS, *HARMLESS]


def test_in_xlsx_text_is_text_and_results_are_numbers():
    table = pd.DataFrame({"=head": FORMULAS + HARMLESS, "confidence": 0.5})
    texts, numbers = openpyxl.load_workbook(io.BytesIO(xlsx_bytes(table))).active.columns
    assert [cell.value for cell in texts] == ["=head", *FORMULAS, *HARMLESS]
    assert {cell.data_type for cell in texts} == {"s"}
    assert numbers[1].value == 0.5


def test_in_xlsx_escapes_and_carriage_returns_come_back_as_written():
    texts = ["_x0041_", "_x005F_x0041_", "_x0041_x0042_", "a\r\nb\rc", "_x0041\x07", "\uffff😀"]
    data = xlsx_bytes(pd.DataFrame({"name": texts}))
    assert read_table(File("in", data)).frame["name"].tolist() == texts
    stored = [cell.value for cell in openpyxl.load_workbook(io.BytesIO(data)).active["A"]]
    assert (stored[1], stored[4]) == ("_x005F_x0041_", "a_x000D_\nb_x000D_c")


def test_in_xlsx_a_cell_of_spaces_keeps_them():
    archive = zipfile.ZipFile(io.BytesIO(xlsx_bytes(pd.DataFrame({"name": ["  "]}))))
    assert b'<t xml:space="preserve">  </t>' in archive.read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize("text", ["x" * 40_000, "\x07" * 5_000, "😀" * 20_000], ids=range(3))
def test_a_cell_too_long_for_xlsx_is_refused_not_cut(text):
    with pytest.raises(InputError, match=r"Row 2 below the header, column 'note'.*Write CSV"):
        xlsx_bytes(pd.DataFrame({"note": ["short", text]}))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_a_long_export_reports_progress_and_loses_no_row(suffix, monkeypatch):
    monkeypatch.setattr("erviz.io.output._CELLS_AT_ONCE", 6)
    monkeypatch.setattr("erviz.io.tables.workbook_writer._CELLS_AT_ONCE", 6)
    table, heard = pd.DataFrame({"name": list("abcdefg"), "id": list("1234567")}), []
    data = table_bytes(table, f"out{suffix}", progress=lambda done, stage: heard.append(done))
    assert len(set(heard)) > 1 and heard == sorted(heard)
    read = read_table(File("in", data))
    assert read.frame.equals(table) and not read.notes


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without telling it.")
def test_sigterm_in_the_middle_of_a_write_leaves_the_old_file_and_nothing_else(tmp_path):
    program = """
import os, signal, sys, pandas, erviz
os.fsync = lambda *_: signal.raise_signal(signal.SIGTERM)
erviz.write_table(pandas.DataFrame([["Ann"]]), sys.argv[1])
"""
    (path := tmp_path / "out.xlsx").write_bytes(b"old")
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    ended = subprocess.run([sys.executable, "-c", program, path], env=environment, check=False)
    assert ended.returncode == -signal.SIGTERM
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), InputError), (KeyboardInterrupt, KeyboardInterrupt)],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, fault, raised):
    def fail(_):
        raise fault

    (tmp_path / "out.csv").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        write_bytes(b"new", tmp_path / "out.csv")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "out.csv"
    path.touch(0o600)
    before = path.stat().st_mode
    write_bytes(b"new", path)
    assert (path.read_bytes(), path.stat().st_mode) == (b"new", before)


def test_biopython_reads_every_name_and_parent():
    names = [
        "O'Dea",
        "Moss & Tarn (UK); North",
        "[Kelp]: 4",
        'A "B"',
        "a_b",
        "欧阳",
        "x\\",
        "a\\ b",
    ]
    parents = {name: names[k // 2 - 1] if k > 1 else None for k, name in enumerate(names)}
    tree = Phylo.read(io.StringIO(newick(parents)), "newick")
    assert {c.name: node.name for node in tree.find_clades() for c in node.clades} == parents


def test_dendropy_reads_every_name_and_parent():
    names = ['"Dee"', "a=b", "{x}", "a\\b", "O'Dea", "'t Hooft", "a_b", "[&c]", "欧阳"]
    parents = {name: names[k // 2 - 1] if k > 1 else None for k, name in enumerate(names)}
    tree = dendropy.Tree.get(data=newick(parents), schema="newick", suppress_leaf_node_taxa=True)
    assert {c.label: node.label for node in tree for c in node.child_nodes()} == parents


@pytest.mark.parametrize("name", ["Nan", "Infinity", "1984", "1e3", "1_000"])
def test_a_parent_that_reads_as_a_number_keeps_its_name(name):
    tree = Phylo.read(io.StringIO(newick({name: None, "Nann": name, "Bo": None})), "newick")
    [family] = (clade for clade in tree.root if clade.clades)
    assert [(c.name, c.branch_length) for c in family] == [(name, 0), ("Nann", None)]


def test_a_chain_deeper_than_python_recurses_is_written():
    parents = {f"n{k}": f"n{k - 1}" if k else None for k in range(5000)}
    assert newick(parents).endswith(")n1)n0);\n")
