import io

import pandas as pd
import pytest

import erviz
from erviz.columns.reading import read_columns
from erviz.data.mentions import earlier_results
from erviz.upkeep.households import households
from tests.households import DONORS, MEMBERS, scenario_of

PEOPLE = """First name,Surname,Phone,Office street,Street,Address 2,Postcode,entity
Ann,Oake,555-201-3344,1 Works Road,12 Elm Road,,LS1 4AB,spouses
Bo,Oake,,,12 Elm Rd,,,spouses
Cy,Oakke,,,12 Elmm Road,,LS1 4AB,spouses
Di,Veld,555-774-0192,1 Works Road,7 Mill Lane,Flat 1,LS2 9ZZ,partners
Ed,Quist,,,7 Mill Lane,Flat 1,LS2 9ZZ,partners
Flo,Veld,,1 Works Road,7 Mill Lane,Flat 2,LS2 9ZZ,next door
Gus,Oake,,,12 Elm Road,,YO7 1QQ,another town
Hal,Renk,555-630-8871,,3 Kiln Way,,HU5 2PP,by phone
Ivy,Renk,(555) 630 8871,,,,,by phone
Jo,Pell,555-630-8871,1 Works Road,9 Fen Drove,,HU9 3RR,a colleague
"""


def test_a_household_is_those_who_share_a_home_or_a_name_and_a_phone():
    kinds = dict.fromkeys(["Office street", "Street", "Address 2"], "address")
    mentions = erviz.read_scenario(io.StringIO(PEOPLE), column=kinds, notify=str).mentions
    found = households(mentions, read_columns(mentions), mentions.rows + 1)
    assert found.tolist() == [1, 1, 1, 4, 4, 6, 7, 8, 8, 10]


def test_every_table_of_a_result_has_the_household_of_each_entity():
    posterior = erviz.resolve(scenario_of(), households=True)
    table = posterior.table()
    assert table["household"][6:9].nunique() == 1
    assert table["household"].nunique() == 7
    assert "household" in earlier_results(table)
    assert "household" not in earlier_results(["household", "cluster", "canonical", "confidence"])
    homes = table.groupby("cluster")["household"].agg(lambda ids: ids.unique().item())
    assert posterior.merged().set_index("cluster")["household"].tolist() == homes.tolist()
    assert "household" in erviz.link(*map(io.StringIO, (MEMBERS, DONORS)), households=True).links()


def test_households_are_refused_where_nothing_tells_them():
    with pytest.raises(erviz.InputError, match="Households need"):
        erviz.resolve(erviz.read_scenario(pd.DataFrame({"name": ["Ann Oake"]})), households=True)
