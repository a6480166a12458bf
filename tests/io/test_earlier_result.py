import io

import pandas as pd
import pytest

import erviz
from erviz.data import Columns, Mentions, Scenario
from erviz.io.output import table_bytes
from erviz.io.results import read_earlier_result
from erviz.upkeep.previous import following


def frame(text):
    return pd.read_csv(io.StringIO(text.replace(" / ", "\n")), dtype="str", keep_default_na=False)


def ids(earlier, present):
    table = frame(present)
    columns = Columns(("name",), record="record_id" if "record_id" in table else None)
    scenario = Scenario.from_mentions(Mentions(table, columns))
    return kept(frame(earlier) if isinstance(earlier, str) else earlier, scenario)


def kept(earlier, scenario):
    found = following(scenario, earlier, lambda _: None, str).ids
    return found.clusters.tolist(), tuple(dict(found.last_time.departed)), found.highest


def test_an_id_is_trusted_only_where_the_rows_under_it_are_alike():
    earlier = "Record_ID,name,cluster / 1,Ann,5 / 2,Bo,6 / 3,Cy,7"
    assert ids(earlier, "record_id,name / 2,Ed / 3,Cy / 1,Anne") == ([-1, 7, 5], (6,), 7)


def test_without_ids_a_row_is_found_by_the_cells_that_both_tables_have():
    earlier = "file,name,town,cluster / may.csv,Ann,Ely,1 / may.csv,Ann,Rye,2 / may.csv,Ann,Rye,3"
    present = "town,new,name,file / Rye,x,Ann,june.csv / Ely,y,Ann,june.csv / Ely,z,Bo,june.csv"
    assert ids(earlier, present) == ([2, 1, -1], (3,), 3)


def test_a_row_whose_id_was_rewritten_is_found_by_its_cells():
    assert ids("record_id,name,cluster / 7,Ann,4", "record_id,name / 007,Ann")[0] == [4]


def test_files_that_number_their_own_rows_are_told_apart_under_any_name_and_order():
    earlier = "record_id,name,file,cluster / 1,Ann,a,1 / 2,Bo,a,2 / 3,Cy,a,3 / 1,Di,b,4 / 2,Ed,b,5"
    present = "record_id,name,file / 1,Di,y / 2,Eddy,y / 3,Flo,y / 1,Ann,x / 2,Bob,x"
    assert ids(earlier, present) == ([4, 5, -1, 1, 2], (3,), 5)


@pytest.mark.parametrize("path", ["result.csv", "result.xlsx"])
def test_cells_that_look_like_formulas_are_found_again(path):
    written = table_bytes(frame("name,=tel,cluster / Ann,+1 555,1 / Ann,@home,2"), path)
    assert ids(io.BytesIO(written), "name,=tel / Ann,@home / Ann,+1 555")[0] == [2, 1]


def test_the_latest_run_and_its_highest_id_are_read():
    earlier = "name,cluster,highest_id,erviz_cluster,erviz_highest_id / Ann,north,x,2.0,40"
    assert ids(earlier, "name / Ann") == ([2], (), 40)


def test_named_transactions_have_an_id_at_each_end():
    earlier = frame("source,target,source_cluster,target_cluster / Ann,Bo,1,2 / Bo,Cy,2,3")
    scenario = erviz.read_scenario(frame("source,target / Bo,Cy / Di,Bo"))
    assert kept(earlier, scenario)[:2] == ([2, -1, 3, -1], (1, 2))


@pytest.mark.parametrize(
    ("earlier", "said"),
    [
        ("name,town / Ann,Ely", "no column 'cluster'"),
        ("name,cluster / Ann,1 / Bo,north", "row 2: 'cluster' is 'north'"),
        ("cluster,rows,name,conflicts / 1,2,Ann,", "holds merged records"),
        ("title,cluster / Emma,1", "other columns"),
    ],
)
def test_what_is_not_an_earlier_result_is_refused(earlier, said):
    with pytest.raises(erviz.InputError, match=said):
        ids(earlier, "name / Ann")


@pytest.mark.parametrize("written", ["1,200", "1.200", "1\xa0200", "1,200.00", "1.200,0"])
def test_an_id_that_a_spreadsheet_gave_thousands_marks_is_read(written):
    earlier = pd.DataFrame({"name": ["Ann", "Bo"], "cluster": [written, "7"]})
    assert read_earlier_result(earlier).clusters.tolist() == [1200, 7]
