"""`erviz resolve` on tables of records, and `erviz link`."""

import json
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import erviz
from erviz.examples.records import two_lists

PEOPLE = erviz.simulate_records(120, seed=5, duplicates=0.4)


def read(path):
    return pd.read_csv(path, dtype="str", keep_default_na=False)


def ids(path):
    return read(path).set_index("record_id")["cluster"].astype(int)


@pytest.fixture
def run(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    PEOPLE.to_csv("people.csv", index=False)
    for table, path in zip(two_lists(), ("members.csv", "donors.csv"), strict=True):
        table[table["entity"] < "P100"].to_csv(path, index=False)

    def run(line, status=0):
        finished = command(*line.split())
        assert finished.status == status, finished.err
        return json.loads(finished.out) if "--json" in line else finished.out + finished.err

    return run


def test_columns_are_listed_and_can_be_changed(run):
    found = run("resolve people.csv --ignore Phone --column town=text --column updated --json")
    columns = {column.pop("header"): column for column in found["columns"]}
    assert list(columns) == list(PEOPLE)
    assert columns["birth_date"] == columns["updated"] == {"kind": "date", "used": True}
    assert columns["town"] == {"kind": "text", "used": True}
    assert not (columns["phone"]["used"] or columns["entity"]["used"])
    assert "birth_date date yes" in " ".join(run("resolve people.csv --workers 1").split())
    alone = run("resolve people.csv --names-only --json")["columns"]
    assert [column["header"] for column in alone if column["used"]] == ["given_name", "surname"]


def test_several_files_give_what_one_would(run):
    PEOPLE[:50].to_csv("a.csv", index=False)
    PEOPLE[50:].to_csv("b.csv", index=False)
    run("resolve a.csv b.csv -o two.csv")
    run("resolve people.csv -o one.csv")
    assert read("two.csv")["file"].tolist() == ["a.csv"] * 50 + ["b.csv"] * 70
    assert ids("two.csv").equals(ids("one.csv"))


@pytest.mark.parametrize("earlier", ["may.csv", "may.json"])
def test_ids_last_from_month_to_month_and_a_gone_one_is_never_given_again(run, earlier):
    # With no errors, since a doubtful row may fairly change its entity when others come and go.
    people = erviz.simulate_records(120, seed=5, duplicates=0.4, errors=0)
    newcomers = people["entity"] > "P65"
    people[~newcomers].to_csv("export.csv", index=False)
    run("resolve export.csv -o may.csv --save may.json")
    may = ids("may.csv")
    staying = people[~people["record_id"].isin(may.index[may == may.max()])]
    staying[~newcomers[staying.index]][::-1].to_csv("june-export.csv", index=False)
    run(f"resolve june-export.csv --previous {earlier} -o june.csv --changes changes.csv")
    assert ids("june.csv").equals(may[ids("june.csv").index])
    name = read("may.csv").set_index("cluster")["canonical"][[str(may.max())]].iloc[0]
    assert read("changes.csv").to_numpy().tolist() == [["gone", "", str(may.max()), name]]
    assert set(read("june.csv")["highest_id"]) == {str(may.max())}

    staying.to_csv("export.csv", index=False)
    said = run("resolve export.csv --previous june.csv -o june.csv --changes changes.csv")
    assert "7 new" in said
    assert ids("june.csv")[people["record_id"][newcomers]].min() == may.max() + 1
    assert set(read("changes.csv")["change"]) == {"new"}


def test_a_session_gives_its_own_result_again_with_its_choice_of_columns(run):
    flags = "--ignore email --column town=text --same R001 R002"
    run(f"resolve people.csv {flags} -o first.csv --save saved.json")
    run("resolve saved.json -o opened.csv")
    run("resolve people.csv --assumptions saved.json -o applied.csv")
    assert len({Path(f"{x}.csv").read_bytes() for x in ("first", "opened", "applied")}) == 1
    run("resolve people.csv --previous saved.json -o next.csv")
    assert ids("next.csv")["R001"] == ids("next.csv")["R002"]


def test_a_review_sheet_comes_back_as_assumptions_that_are_not_asked_again(run):
    run("resolve people.csv --review-sheet sheet.xlsx --questions 4")
    book = openpyxl.load_workbook("sheet.xlsx")
    assert book.active.max_row == 5
    a, b = (cell.value for cell in book.active[2][:2])
    book.active["D2"] = "Y"
    book.save("sheet.xlsx")
    run("resolve people.csv --answers sheet.xlsx -o out.csv --review-sheet next.csv --save s.json")
    assert ids("out.csv")[a] == ids("out.csv")[b]
    assert {a, b} not in [set(pair) for pair in read("next.csv")[["a", "b"]].to_numpy()]
    saved = erviz.read_scenario("s.json")
    assert saved.assumptions == (erviz.Assumption("same", a, b),)
    assert saved.learnt != erviz.resolve(saved.replace(learnt=None)).scenario.learnt


def test_an_answer_that_contradicts_a_flag_is_named_by_its_row(run):
    Path("sheet.csv").write_text("a,b,answer\nR003,R004,\nR001,R002,no\n")
    said = run("resolve people.csv --answers sheet.csv --same R001 R002 -o out.csv", status=2)
    assert "sheet.csv, line 3" in said
    assert not Path("out.csv").exists()


def test_entities_has_a_row_for_each_cluster(run):
    run("resolve people.csv -o out.csv --entities merged.csv --latest Updated")
    merged = read("merged.csv")
    assert list(merged) == ["cluster", "rows", *PEOPLE, "conflicts"]
    sizes = read("out.csv")["cluster"].value_counts()
    assert merged.set_index("cluster")["rows"].astype(int).to_dict() == sizes.to_dict()


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("resolve people.csv --changes c.csv", "needs an earlier result"),
        ("resolve people.csv --latest updated", "--entities"),
        ("resolve people.csv --entities e.csv --latest town", "holds no dates"),
        ("resolve people.csv --entities people.csv", "would destroy"),
        ("resolve people.csv --answers donors.csv --review-sheet donors.csv", "would destroy"),
        ("resolve people.csv --entities x.csv -o x.csv", "two outputs"),
        ("resolve people.csv --previous donors.csv", "no column 'cluster'"),
        ("resolve people.csv --column town=colour", "colour"),
        ("link members.csv donors.csv --pair town", "LEFT_HEADER=RIGHT_HEADER"),
        ("link members.csv donors.csv -o members.csv", "would destroy"),
    ],
)
def test_options_that_cannot_work_are_refused(run, line, said):
    assert said in run(line, status=2)


def test_two_lists_are_linked_and_keep_their_ids(run):
    said = run("link members.csv donors.csv --one-to-one --pair town=City -o links.csv")
    links = read("links.csv")
    matched = links[(links["left_record_id"] != "") & (links["right_record_id"] != "")]
    true = set(read("members.csv")["entity"]) & set(read("donors.csv")["entity"])
    assert (matched["left_entity"] == matched["right_entity"]).sum() > 0.9 * len(true)
    assert f"donors.csv: {len(matched)} of {len(read('donors.csv'))} rows have a match" in said
    assert "birth_date DOB" in " ".join(said.split())

    alone = links[links["right_record_id"] == ""].iloc[0]
    members = read("members.csv")
    members[members["record_id"] != alone["left_record_id"]].to_csv("fewer.csv", index=False)
    flags = "--previous links.csv --changes c.csv --entities e.csv --review-sheet s.csv -o next.csv"
    run(f"link fewer.csv donors.csv --one-to-one {flags}")
    assert ["gone", "", alone["cluster"]] in read("c.csv").iloc[:, :3].to_numpy().tolist()
    sure = matched[matched["probability"].astype(float) > 0.99][["right_record_id", "cluster"]]
    assert len(sure.merge(read("next.csv"))) == len(sure) > 20
    assert set(read("e.csv")["cluster"]) == set(read("next.csv")["cluster"])
    assert set(read("s.csv")["a"].str[0] + read("s.csv")["b"].str[0]) == {"MD"}


def test_new_rows_are_matched_against_a_session_that_stays_as_it_was(run):
    run("resolve people.csv -o out.csv --save saved.json")
    saved = Path("saved.json").read_bytes()
    PEOPLE[:9].rename(columns={"birth_date": "DOB"}).to_csv("new.csv", index=False)
    assert "9 rows: 9 matched" in run("match new.csv --against saved.json -o matched.csv")
    assert ids("matched.csv").equals(ids("out.csv")[:9])
    assert Path("saved.json").read_bytes() == saved
    assert "would destroy" in run("match new.csv --against saved.json -o new.csv", status=2)
    assert "not a scenario file" in run("match new.csv --against out.csv -o x.csv", status=2)
