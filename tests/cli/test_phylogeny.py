import json

import pandas as pd
import pytest
from Bio import Phylo

from erviz.examples.name_lists import train_and_test

AWKWARD = [
    "O'Brien, Pat",
    "Pat O'Brien (Jr.)",
    "a_b; c:d [e]",
    "Пётр Ильич",
    "=SUM(A1)",
    "007",
    "NA",
]


@pytest.fixture
def names(tmp_path):
    rows = ["Barack Obama", "Barrack Obama", "", "Mitt Romney", "M. Romney", "Barack Obama"]
    table = pd.DataFrame({"count": [50, 1, 1, 1, 1, 50], "name": rows})
    table.to_csv(tmp_path / "names.csv", index=False)
    return tmp_path / "names.csv"


@pytest.mark.parametrize("model", ["extended", "paper"])
@pytest.mark.parametrize(("suffix", "read"), [("csv", pd.read_csv), ("xlsx", pd.read_excel)])
def test_the_table_is_the_users_rows_with_three_more_columns(command, names, model, suffix, read):
    out = names.with_name(f"out.{suffix}")
    done = command("phylogeny", names, "--model", model, "--seed", 1, "-o", out)
    assert done.status == 0
    assert f"Model: {model}" in done.out
    table = read(out)
    assert list(table.columns) == ["count", "name", "cluster", "parent", "parent_probability"]
    cluster = table["cluster"]
    assert cluster[0] == cluster[1] == cluster[5] != cluster[3]
    assert table.at[1, "parent"] == "Barack Obama"


def test_biopython_reads_every_name_back_from_newick(command, tmp_path):
    pd.DataFrame({"name": AWKWARD}).to_csv(tmp_path / "in.csv", index=False)
    assert command("phylogeny", tmp_path / "in.csv", "-o", tmp_path / "out.nwk").status == 0
    with (tmp_path / "out.nwk").open(encoding="utf-8") as stream:
        root, *clades = Phylo.read(stream, "newick").find_clades()
    assert root.name is None
    assert sorted(clade.name for clade in clades) == sorted(AWKWARD)


def test_with_no_output_file_the_trees_are_printed(command, names):
    lines = command("phylogeny", names, "--top", 1).out.splitlines()
    root, child = lines[lines.index("Tree 1") + 1 :][:2]
    assert root.endswith("%  Barack Obama (×100)")
    assert child.endswith("%    Barrack Obama")
    assert lines[-1].startswith("And 1 more")


def test_a_saved_model_takes_new_names_and_aligns_any_two(command, names, tmp_path):
    model, new, out = tmp_path / "model.json", tmp_path / "new.csv", tmp_path / "out.csv"
    fitted = json.loads(command("phylogeny", names, "--save", model, "--json").out)
    assert json.loads(command("phylogeny", model, "--json").out) == fitted

    new.write_text("name\nMitt Rommney\nJoe Biden\n")
    done = command("phylogeny", new, "--attach-to", model, "-o", out, "--top", 1)
    assert "Mitt Rommney: from Mitt Romney" in done.out
    assert pd.read_csv(out)["parent"].fillna("").tolist() == ["Mitt Romney", ""]
    assert "insert" in command("phylogeny", model, "--align", "Obama", "Obamma").out
    assert "Leave out --mu" in command("phylogeny", model, "--mu", 0.2).err


def test_training_names_change_what_is_learnt(command, names, tmp_path):
    train_and_test("people", 20)[0].table.to_csv(tmp_path / "train.csv", index=False)
    plain = command("phylogeny", names, "--json")
    trained = command("phylogeny", names, "--json", "--train", tmp_path / "train.csv")
    assert json.loads(trained.out)["names"] != json.loads(plain.out)["names"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--model", "other"], "Choose extended or paper"),
        (["--alpha", "0"], "(α)"),
        (["--train", "names.csv"], "names.csv has no labels"),
        (["--attach-to", "names.csv"], "names.csv"),
        (["--align", " ", "Obama"], "blank"),
        (["--save", "model.txt"], ".json"),
    ],
)
def test_bad_input_gets_a_sentence_and_leaves_the_old_output(
    command, names, monkeypatch, arguments, said
):
    monkeypatch.chdir(names.parent)
    out = names.with_name("out.csv")
    out.write_text("old")
    done = command("phylogeny", names, "-o", out, *arguments)
    assert (done.status, done.out, out.read_text()) == (2, "", "old")
    assert said in done.err


@pytest.mark.parametrize(
    ("name", "measure"),
    [("likelihood", "log_likelihood"), ("ranking", "mrr"), ("attachment", "precision")],
)
def test_an_experiment_writes_a_table_and_a_chart(command, tmp_path, name, measure):
    files = tmp_path / "train.csv", tmp_path / "test.csv"
    for rows, file in zip(train_and_test("people", 8), files, strict=True):
        rows.table.to_csv(file, index=False)
    done = command("experiment", name, *files, "--model", "extended", "-o", tmp_path / "out.csv")
    assert done.status == 0
    assert "extended" in done.out
    assert "paper" not in done.out
    last = pd.read_csv(tmp_path / "out.csv", dtype=str)[measure].iloc[-1]
    chart = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert last in chart[chart.rindex("Plotly.newPlot") :]
    assert "<script src=" not in chart[:2000]


def test_an_experiment_needs_two_labelled_files(command, names):
    assert "a train and a test file" in command("experiment", "ranking", names).err
    assert "has no labels" in command("experiment", "ranking", names, names).err
