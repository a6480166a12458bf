import pandas as pd
import pytest

import erviz
from erviz.examples.records import two_lists
from erviz.io.formats.scenario_file import scenario_bytes
from erviz.io.source import File
from tests.association.tables import table

LEFT = table("record_id,name,born,town\n1,Ann Lee,1980-02-03,Leeds\n2,Bo Wu,1975-06-07,York")
RIGHT = table(
    "record_id,Surname,First name,Year of birth,Shoe size\n"
    "1,Lee,Ann,1980,38\n7,Lee,Ann,1980,39\n8,Oske,Keith,1950,44"
)


def cross_f1(posterior):
    links, rows = posterior.links(), posterior.table()
    both = links[(links["left_entity"] != "") & (links["right_entity"] != "")]
    sides = [part["entity"] for _, part in rows.groupby("file")]
    true = sides[0].map(sides[1].value_counts()).sum()
    return 2 * (both["left_entity"] == both["right_entity"]).sum() / (len(both) + true)


@pytest.mark.parametrize("one_to_one", [True, False])
def test_two_lists_with_other_headers_and_formats_are_linked(one_to_one):
    assert cross_f1(erviz.link(*two_lists(), one_to_one=one_to_one)) > 0.93


def test_columns_are_paired_by_their_contents_alone():
    left, right = two_lists()
    blind = {h: f"c{k}" for k, h in enumerate(right.columns) if h not in ("record_id", "entity")}
    renamed = right.rename(columns=blind).iloc[:, ::-1]
    named, unnamed = (erviz.link(left, other, one_to_one=True) for other in (right, renamed))
    assert cross_f1(unnamed) > cross_f1(named) - 0.01


def test_a_whole_name_pairs_with_its_parts_and_a_date_with_a_year():
    assert erviz.link(LEFT, RIGHT).pairing().values.tolist() == [
        [("name",), ("First name", "Surname")],
        [("born",), ("Year of birth",)],
        [("town",), ()],
        [(), ("Shoe size",)],
    ]


def test_the_pairing_can_be_changed():
    pairs = erviz.link(LEFT, RIGHT, pair={"born": None}).pairing().values.tolist()
    assert [("born",), ()] in pairs
    with pytest.raises(erviz.InputError, match="no column 'age'"):
        erviz.link(LEFT, RIGHT, pair={"born": "age"})


def test_an_age_with_its_date_stands_for_a_date_of_birth():
    visits = table("name,visit_date,age\nAnn Lee,2020-05-01,40\nAnn Lee,2020-05-01,71")
    posterior = erviz.link(LEFT, visits, one_to_one=True)
    assert [("born",), ("visit_date", "age")] in posterior.pairing().values.tolist()
    assert posterior.links()["right_age"][0] == "40"


def test_rivals_compete_for_a_row():
    rivals, alone = (erviz.link(LEFT, right, one_to_one=True) for right in (RIGHT, RIGHT.drop(1)))
    assert rivals.pair("1:1", "2:1") + rivals.pair("1:1", "7") <= 1
    assert rivals.pair("1:1", "2:1") < 0.51 < 0.8 < alone.pair("1:1", "2:1")
    assert rivals.pair("2:1", "7") == 0 and "no entity twice" in rivals.explain("2:1", "7").sentence
    assert rivals.explain("1:1", "7").parts["born"] > 0
    with pytest.raises(erviz.InputError, match="holds none twice"):
        rivals.given(same=[("1:1", "2:1"), ("1:1", "7")])


def test_the_sampler_lets_rivals_trade_places():
    left = table("name,town\nAnn Lee,Leeds\nAnn Lee,Leeds\nA Lee,Leeds\nAnne Lee,York")
    scenario = erviz.link(left, left[1:], one_to_one=True).scenario
    exact, sampled = (erviz.resolve(scenario, method=m).pairs() for m in ("exact", "sampled"))
    assert (exact - sampled).abs().max().max() < 0.01


def test_every_row_is_in_the_result_with_its_cells_as_written():
    posterior = erviz.link(LEFT, RIGHT.drop(1), one_to_one=True)
    links = posterior.links()
    assert list(links) == [
        *("left_" + header for header in LEFT),
        *("right_" + header for header in RIGHT),
        "cluster",
        "probability",
    ]
    assert links[["left_record_id", "right_record_id"]].values.tolist() == [
        ["1", "1"],
        ["2", ""],
        ["", "8"],
    ]
    assert links["probability"].min() > 0.8
    opened = erviz.read_scenario(File("link.json", scenario_bytes(posterior.scenario)))
    assert erviz.resolve(opened).links().equals(links)


def test_tables_with_nothing_in_common_are_refused_with_the_cure():
    other = pd.DataFrame(
        {"title": [f"A long report on the kilns of district {k}" for k in range(9)]}
    )
    with pytest.raises(erviz.InputError, match="--pair"):
        erviz.link(LEFT[["name", "born"]], other)


def test_several_files_are_stacked_and_a_shared_id_gets_its_files_place():
    later = LEFT.rename(columns=str.upper).assign(TOWN=["Leeds", "Hull"])
    posterior = erviz.resolve(erviz.read_scenario([LEFT, later]))
    result = posterior.table()
    assert list(result)[:5] == [*LEFT, "file"] and result["file"].nunique() == 2
    assert (
        result["record_id"].tolist() == ["1", "2", "1", "2"] and posterior.pair("1:1", "2:1") > 0.9
    )
