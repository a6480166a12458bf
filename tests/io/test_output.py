import csv
import errno
import io
import os

import openpyxl
import pandas as pd
import pytest
from Bio import Phylo

from erviz.data import InputError
from erviz.io.formats.newick import newick
from erviz.io.output import csv_bytes, write_bytes, xlsx_bytes

FORMULAS = ["=2+3", "+A1*2", "-A1+1", "@SUM(A1)", "\t=1", "-1+1"]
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


def test_a_cell_too_long_for_xlsx_is_refused_not_cut():
    with pytest.raises(InputError, match="Write CSV"):
        xlsx_bytes(pd.DataFrame({"note": ["x" * 40_000]}))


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


def test_a_chain_deeper_than_python_recurses_is_written():
    parents = {f"n{k}": f"n{k - 1}" if k else None for k in range(5000)}
    assert newick(parents).endswith(")n1)n0);\n")
