import json
import os
import socket
import sys
from functools import partial
from unittest.mock import Mock

import pandas as pd
import pytest
import typer

import erviz
from erviz.cli.console import progress_bar
from erviz.cli.main import main
from erviz.data.version import VERSION
from erviz.kernels.compiler import compiled

MENTIONS = """record_id,paper,Author,entity,cluster
01,p1,Ottoline Marsh,a,=1+1
02,p1,Bram Veld,b,
03,p2,"Marsh, O.",a,
04,p2,Bram Veld,b,
05,p3,Ines Quill,c,
"""
COLUMNS = ["--name-column", "author", "--group-column", "paper"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    erviz.write_scenario(erviz.example(), "paper.json")
    (tmp_path / "mentions.csv").write_text(MENTIONS)
    return tmp_path


def printed(finished):
    assert finished.status == 0, finished.err
    return json.loads(finished.out, parse_constant=pytest.fail)


def test_json_gives_the_papers_figures(command):
    found = printed(command("resolve", "paper.json", "--json", "--top", 2))
    assert (found["method"], found["n_aliases"], found["n_compatible"]) == ("exact", 9, 5017)
    best, _ = found["associations"]
    assert best["probability"] == pytest.approx(0.25, abs=1e-3)
    assert best["clusters"] == [["1"], ["2", "9"], ["3"], ["4", "5"], ["6", "7", "8"]]
    assert (found["pairs"][0]["a"], found["pairs"][0]["b"]) == ("6", "7")
    assert found["pairs"][0]["probability"] == erviz.resolve(erviz.example()).pair("6", "7")


def test_flags_and_repeated_pairs_reach_the_model(command):
    flags = "--sigma 0.8 --network known --same 2 9 --different 6 8 --same 4 5 --json"
    found = printed(command("resolve", "paper.json", *flags.split()))
    expected = erviz.resolve(erviz.example(), sigma=0.8, network="known").given(
        same=[("2", "9"), ("4", "5")], different=[("6", "8")]
    )
    assert found["entropy_bits"] == pytest.approx(expected.entropy_bits)


def test_an_impossible_pair_is_explained_in_valid_json(command):
    flags = ["--explain", 1, 6, "--explain", 6, 8, "--questions", 2, "--json"]
    found = printed(command("resolve", "paper.json", *flags))
    impossible, doubtful = found["explanations"]
    assert (impossible["probability"], impossible["log_odds"]) == (0, None)
    assert sum(doubtful["parts"].values()) == pytest.approx(doubtful["log_odds"])
    assert len(found["questions"]) == 2


def test_the_summary_marks_the_truth(command):
    summary = command("resolve", "paper.json", "--questions", 1, "--explain", 6, 8).out
    assert "0.048  {1} {2} {3} {4, 5} {6, 7, 8} {9}  (the truth)" in summary


@pytest.mark.parametrize("output", ["out.csv", "out.xlsx"])
def test_a_result_keeps_the_users_columns_and_can_be_scored(command, output):
    assert "Ottoline" in command("resolve", "mentions.csv", *COLUMNS, "-o", output).out
    read = pd.read_csv if output == "out.csv" else partial(pd.read_excel, engine="openpyxl")
    table = read(output, dtype=str)
    assert table["record_id"].tolist() == ["01", "02", "03", "04", "05"]
    assert table["cluster"][0] == ("'=1+1" if output == "out.csv" else "=1+1")
    assert list(table)[-3:] == ["erviz_cluster", "erviz_canonical", "erviz_confidence"]
    assert printed(command("score", output, "--json"))["pairwise_f1"] == 1


def test_positions_in_metres_are_noticed_and_their_table_passes_through(command, folder):
    (folder / "links.csv").write_text("source,target\na,c\nb,c\n")
    (folder / "places.csv").write_text("alias;x;site\na;1000,5;007\nb;1010;\nc;4000;\n")
    files = ["links.csv", "--aliases", "places.csv"]
    assert "--standardise" in command("resolve", *files).err
    assert "Note" not in command("resolve", *files, "--standardise", "--save", "s.json").err
    command("resolve", "s.json", "-o", "out.csv")
    table = pd.read_csv("out.csv", dtype=str)
    assert table.loc[0, ["x", "site"]].tolist() == ["1000,5", "007"]
    assert table["cluster"][0] == table["cluster"][1]


def test_a_saved_session_gives_the_same_numbers(command):
    flags = ["--concentration", 2, "--same", 2, 9, "--json", "--save", "saved.json"]
    first = printed(command("resolve", "paper.json", *flags))
    assert printed(command("resolve", "saved.json", "--json")) == first


def test_assumptions_carry_over_to_a_newer_export(command, folder):
    assumed = ["--different", "Ottoline Marsh", "Marsh, O.", "--same", "05", "02"]
    command("resolve", "mentions.csv", *COLUMNS, *assumed, "--save", "saved.json")
    (folder / "newer.csv").write_text(MENTIONS.replace("05,p3,Ines Quill", "06,p4,Zed Orr"))
    finished = command("resolve", "newer.csv", "--assumptions", "saved.json", "--json")
    assert all("Marsh, O." not in (pair["a"], pair["b"]) for pair in printed(finished)["pairs"])
    [note] = [line for line in finished.err.splitlines() if "No longer" in line]
    assert "'Ines Quill (05)' and 'Bram Veld (02)' are the same" in note


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.csv", "Cannot read missing.csv"),
        ("paper.json --sigma 0", "positive"),
        ("paper.json --network best", "Choose from paper"),
        ("paper.json --same 1 6", "contradicts"),
        ("paper.json --explain 1 [red]", "'[red]'"),
        ("paper.json --save nowhere/s.json", "no such folder"),
        ("paper.json --report r.pdf", "End its name with .html"),
        ("mentions.csv --name-column who", "mentions.csv has no column 'who'"),
    ],
)
def test_bad_input_exits_2_and_leaves_the_old_output(command, folder, arguments, message):
    (folder / "out.csv").write_text("old")
    finished = command("resolve", *arguments.split(), "-o", "out.csv")
    assert (finished.status, finished.out) == (2, "")
    assert message in finished.err
    assert (folder / "out.csv").read_text() == "old"


def test_half_a_pair_is_refused(command):
    assert command("resolve", "paper.json", "--same", 2, "--json").status == 2


def test_simulate_saves_what_python_simulates(command):
    command("simulate", "--objects", 5, "--rate", 1, "--sigma", 0.2, "--seed", 4, "-o", "s.json")
    saved, drawn = erviz.read_scenario("s.json"), erviz.simulate(5, rate=1, sigma=0.2, seed=4)
    assert (saved.world, saved.truth) == (drawn.world, drawn.truth)


def test_dendrogram_lists_merges_in_order(command):
    merges = printed(command("dendrogram", "paper.json", "--json"))["merges"]
    assert merges[0] == {"cluster": ["2", "9"], "cost": pytest.approx(0.2008, abs=1e-4)}
    assert "0.1451  0.1451  8 | 9" in command("dendrogram", "paper.json", "--alpha", 0.1).out


def test_a_port_in_use_is_named(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        finished = command("app", "--no-browser", "--port", taken.getsockname()[1])
    assert finished.status == 2
    assert "--port" in finished.err


def test_compiling_is_announced_only_when_it_happens(capsys):
    kernel = compiled()(lambda x: x + 1)
    for announcements in (1, 0):
        with progress_bar():
            kernel(1)
        assert capsys.readouterr().err.count("Compiling") == announcements


def test_the_report_shows_markup_in_a_name_as_text(command, folder):
    (folder / "names.csv").write_text("name\n<b>Ann</b>\nBo Wu\n")
    assert command("resolve", "names.csv", "--report", "report.html").status == 0
    report = (folder / "report.html").read_text("utf-8")
    assert "&lt;b&gt;Ann&lt;/b&gt;" in report
    assert "<b>Ann" not in report


def test_the_version_needs_no_installed_metadata(command):
    assert command("--version").out == f"erviz {VERSION}\n"


def test_windows_does_not_take_a_star_for_file_names(folder, monkeypatch, capsys):
    (folder / "papers.csv").write_text("name\nAnn Oake*Bo Wu\n")
    monkeypatch.setattr(typer.core, "os", Mock(wraps=os, environ=os.environ))
    typer.core.os.name = "nt"
    monkeypatch.setattr(sys, "argv", ["erviz", "resolve", "papers.csv", "--split", "*", "--json"])
    monkeypatch.setattr("erviz.cli.main._start_and_end_quickly", Mock())
    with pytest.raises(SystemExit) as ending:
        main()
    assert (ending.value.code, json.loads(capsys.readouterr().out)["n_aliases"]) == (0, 2)
