import pytest

import erviz
from erviz.association.answers import user_rows
from tests.minutes import BRAM, INES, INITIAL, JONAS, JULIA, MINUTES, scenario_of


@pytest.fixture(scope="module")
def posterior():
    return erviz.resolve(scenario_of())


@pytest.mark.parametrize(
    ("query", "found"),
    [("bram veld", [BRAM]), ("VELDKAMP, b", [BRAM]), ("akerl", ["Søren Åkerlind"]), ("zed", [])],
)
def test_search_finds_parts_of_words_in_any_order_case_or_accent(posterior, query, found):
    index = user_rows.SpellingIndex(posterior.scenario.aliases)
    assert index.search(posterior.entities(), query)["canonical"].tolist() == found


def test_an_entitys_own_rows_come_before_its_rivals(posterior):
    rows = user_rows.rows_around(posterior, posterior.neighbourhood(JULIA))
    assert (rows.canonical, rows.table["name"].iloc[0]) == (JULIA, JULIA)
    assert (rows.table["cluster"][: rows.own] == rows.cluster).all()
    assert (rows.table["cluster"][rows.own :] != rows.cluster).all()
    assert INITIAL in rows.spellings


def test_results_are_found_beside_a_users_own_cluster_column():
    posterior = erviz.resolve(scenario_of(MINUTES.replace("room", "cluster")))
    found = user_rows.mention_results(posterior)["cluster"]
    assert found.tolist() == posterior.table()["erviz_cluster"].tolist()


def test_a_named_transaction_lends_no_spelling_from_its_other_side():
    posterior = erviz.resolve(scenario_of(f"source,target\n{JONAS},{BRAM}\n{INES},{JONAS}\n"))
    rows = user_rows.rows_around(posterior, posterior.neighbourhood(JONAS))
    assert (rows.own, rows.spellings, len(rows.table)) == (2, (JONAS,), 2)


def test_company_lists_the_other_names_of_a_group_but_no_blank(posterior):
    rows = user_rows.with_co_mentions(posterior, posterior.scenario.mentions.table.iloc[[4, 8]])
    assert list(rows)[2:4] == ["name", "appears with"]
    assert rows["appears with"].tolist() == [f"{BRAM}; {INES}", "Veldkamp, Bram"]
