import gc
import unicodedata
import weakref
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import erviz
from erviz.association.answers.review import overview
from erviz.io.formats.scenario_file import scenario_bytes
from erviz.io.source import File
from erviz.text import lexicon
from tests import households
from tests.association.tables import HEADER, among_others, f1, resolved, table
from tests.association.things import full_range

VERSION_2 = Path(__file__).parents[2] / "io" / "formats" / "scenario_v2_records.json"
CASES = """\
twin1,Nora,Pellow,1991-05-06,nora.p@example.org,404-555-0101,8 Alder Road,30961
twin2,Edith,Pellow,1991-05-06,,404-555-0101,8 Alder Road,30961
wife,Joyce,Varnham,1960-02-11,varnhams@example.org,404-555-0102,71 Kiln Lane,30962
husband,Peter,Varnham,1958-09-30,varnhams@example.org,404-555-0102,71 Kiln Lane,30962
father,Keith,Oske,1950-07-21,k.oske@example.org,404-555-0103,3 Ridge Way,30963
son,Keith,Oske,1984-01-15,keith84@example.org,404-555-0103,3 Ridge Way,30963
namesake1,Mary,Smith,1972-03-09,ms72@example.org,212-555-0104,19 Canal Street,10012
namesake2,Mary,Smith,1988-12-24,marys@example.org,617-555-0105,240 Elm Avenue,02139
before,Diana,Quarrel,1981-06-12,diana.q@example.org,503-555-0106,231 Linden Avenue,98352
after,Diana,Mossop,12 June 1981,diana.q@example.org,+1 503 555 0106,6 Tanner Court,27532
straight,Gloria,Kowalski,1968-01-23,,312-555-0107,207 Birch Street,80622
turned,Kowalski,Gloria,1968-01-23,gk@example.org,(312) 555-0107,207 BIRCH ST,80622
known,Vincent,Ashlar,1970-12-03,v.ashlar@example.org,312-555-0108,152 Meadow Drive,30962
stand-in,Vincent,Ashlar,1900-01-01,v.ashlar@example.org,000-0000,n/a,
clerk,Ida,Quoin,,info@kiln.example,404-555-0109,2 Works Road,30961
clerk3,Tom,Sill,1966-03-02,info@kiln.example,404-555-0109,2 Works Road,30961
stand-in2,Clara,Dunmow,1900-01-01,,000-0000,n/a,
"""
DOUBTFUL = """\
a,Ann,Lee,,,,4 Mill Road,1010
b,A.,Lee,,,,,1010
c,Ann,Lee,1980-02-03,,,,
d,Anne,Lee,,,,,
e,Bo,Lee,,,,4 Mill Road,1010
f,B,Lee,1977-01-05,,,,
g,Ann,Lea,1980-03-02,,,9 Hill Way,2020
"""


@pytest.fixture(scope="module")
def cases():
    return resolved(among_others(CASES))


@pytest.fixture(scope="module")
def people():
    return erviz.simulate_records(1500, seed=5)


@pytest.fixture(scope="module")
def town(people):
    return resolved(people)


@pytest.mark.parametrize(
    "pair",
    [
        "twin1 twin2",
        "wife husband",
        "father son",
        "clerk clerk3",
        "namesake1 namesake2",
        "stand-in stand-in2",
    ],
)
def test_kin_and_namesakes_stay_apart(cases, pair):
    assert cases.pair(*pair.split()) < 0.4


@pytest.mark.parametrize("pair", ["before after", "straight turned", "known stand-in"])
def test_one_person_stays_one_through_changes(cases, pair):
    assert cases.pair(*pair.split()) > 0.95


@pytest.mark.parametrize(("born", "third"), [("1991-05-06", "N."), ("", "N."), ("1991-05-06", "")])
def test_a_row_that_could_be_either_of_two_relatives_does_not_join_them(born, third):
    rows = "".join(
        f"x{k},{given},Pellow,{born},,404-555-0101,8 Alder Road,30961\n"
        for k, given in enumerate(["Nora", "Nancy", third])
    )
    posterior = resolved(among_others(rows))
    assert posterior.pair("x0", "x1") < 0.4
    assert posterior.pair("x0", "x2") == pytest.approx(posterior.pair("x1", "x2"), abs=0.05)


@pytest.mark.parametrize("left_out", [(), ("c02", "c03", "c05", "c08")])
def test_namesakes_stay_apart_in_a_table_too_short_to_learn_from(left_out):
    posterior = resolved(households.without(households.CUSTOMERS, *left_out))
    assert posterior.pair("c04", "c06") < 0.2


def test_invented_people_are_resolved_with_no_options_and_honest_confidence(town):
    result = town.table()
    mates = result.groupby(["cluster", "entity"])["entity"].transform("size") - 1
    others = result.groupby("cluster")["entity"].transform("size") - 1
    right = np.where(others > 0, mates / others.clip(1), ~result["entity"].duplicated(keep=False))
    assert f1(result) > 0.96
    assert right[result["confidence"] >= 0.99].mean() > 0.99


def test_the_order_of_the_rows_changes_nothing(people, town):
    shuffled = resolved(people.sample(frac=1, random_state=0)).table()
    assert shuffled.sort_values("record_id", ignore_index=True).equals(town.table())


@pytest.mark.parametrize("written", [str.upper, partial(unicodedata.normalize, "NFD")])
def test_letter_case_and_decomposed_accents_change_no_cluster_id(people, written):
    clean = people[:150].assign(given_name=people["given_name"].str.replace("a", "á"))
    before, after = resolved(clean).table(), resolved(clean.map(written)).table()
    assert after["cluster"].equals(before["cluster"])


def test_sampled_blocks_follow_neither_letter_case_nor_the_order_of_the_columns(people):
    vague = people[["given_name", "town", "postcode"]]
    before, after = resolved(vague), resolved(vague.map(str.upper).iloc[:, ::-1])
    assert before.standard_error > 0
    assert after.table()["cluster"].equals(before.table()["cluster"])
    assert np.allclose(after.table()["confidence"], before.table()["confidence"], atol=1e-9, rtol=0)


def test_idle_columns_do_no_harm(people, town):
    random, n = np.random.default_rng(0), len(people)
    idle = people.assign(
        line=np.arange(n) + 1000,
        imported="2024-03-0" + pd.Series(random.integers(1, 4, n)).astype(str),
        country="US",
        surname_again=people["surname"],
        colour=random.choice(["red", "green", "blue"], n),
        weight=random.normal(70, 9, n).round(1),
    )
    posterior = resolved(idle)
    assert f1(posterior.table()) > f1(town.table()) - 0.01
    used = posterior.columns().set_index("header")["used"]
    assert not used[["imported", "country", "surname_again", "record_id", "entity"]].any()


def test_many_idle_columns_do_not_veto_every_match(people):
    noise = pd.DataFrame(np.random.default_rng(0).integers(30, size=(len(people), 40)))
    assert f1(resolved(pd.concat([people, noise.add_prefix("q")], axis=1)).table()) > 0.95


def test_names_beside_idle_columns_are_resolved_as_names():
    posterior = resolved("name,invoice\nTarn Tooling Ltd,A-101\nTarn Tooling Ltd,A-102\nKelp,A-103")
    assert posterior.learnt().empty and posterior.table()["cluster"].nunique() == 2


def test_columns_can_be_switched_off_and_the_truth_is_never_evidence(people, town):
    assert "phone" not in resolved(people[:200], ignore=["PHONE"]).learnt()["column"].tolist()
    assert resolved(people[:200], names_only=True).learnt().empty
    assert (
        resolved(people.drop(columns="entity")).table()["cluster"].equals(town.table()["cluster"])
    )


def test_the_columns_of_a_merged_table_are_no_evidence_next_time(town):
    used = resolved(town.merged()).columns().set_index("header")["used"]
    assert used["phone"] and not used[["cluster", "rows", "conflicts"]].any()


def test_a_table_needs_no_name():
    posterior = resolved(
        "title,year\nThe salt marsh in winter,1998\nThe salt marsh in wniter.,1998\nKilns,2004"
    )
    assert posterior.table()["cluster"].tolist() == [2, 2, 1]
    assert posterior.table()["canonical"][2] == "Kilns"


def test_one_column_of_free_text_is_enough():
    random, words = np.random.default_rng(0), np.array(sorted(lexicon.shares("ordinary_words")))
    texts = [" ".join(random.choice(words, 7)) for _ in range(200)]
    rows = [(text, k) for k, text in enumerate(texts)]
    rows += [(text[:9] + text[10:], k) for text, k in rows[:60]] + rows[:20]
    assert f1(resolved(pd.DataFrame(rows, columns=["description", "entity"])).table()) > 0.95


def test_a_row_with_no_name_joins_by_its_other_cells():
    rows = CASES + "nameless,,,1970-12-03,v.ashlar@example.org,312-555-0108,,\nempty,,,,,,,\n"
    result = resolved(among_others(rows)).table().set_index("record_id")
    assert result["canonical"]["nameless"] == "Vincent Ashlar"
    assert (result["cluster"] == result["cluster"]["empty"]).sum() == 1


def test_groups_count_beside_the_columns():
    rows = [("Wei Lark", "p1", "Leeds"), ("Wei Lark", "p2", "Leeds"), ("Wei Lark", "p3", "Leeds")]
    rows += [("Ida Quoin", "p1", "York"), ("Ida Quoin", "p2", "York"), ("Tom Ferrule", "p3", "")]
    rows += [("Wei Lark", "p3", "Leeds")]
    frame = pd.DataFrame(rows, columns=["name", "group_id", "city"]).assign(
        record_id=list("abcdefg")
    )
    posterior = resolved(frame)
    assert posterior.pair("c", "g") == 0 and "group 'p3'" in posterior.explain("c", "g").sentence
    said = [posterior.explain("a", other).parts["network"] for other in "bc"]
    assert said[0] > 0.5 > said[1] and "group_id" not in posterior.learnt()["column"].tolist()
    assert "network" not in resolved(frame, network="none").explain("a", "b").parts


def test_a_spelling_means_its_largest_entity_and_the_others_are_listed():
    posterior = resolved(among_others(CASES + "again,Mary,Smith,1988-12-24,marys@example.org,,,\n"))
    with pytest.warns(UserWarning, match="2 entities.*'namesake1'"):
        assert posterior.pair("Mary Smith", "namesake2") > 0.95
    assumed = posterior.given(same=[("Mary Smith", "Clara Dunmow")])
    assert assumed.pair("namesake2", "stand-in2") == 1 and assumed.pair("namesake1", "again") < 0.1
    assert any("'namesake1'" in warning for warning in assumed.warnings)


def test_why_adds_up_column_by_column_and_reads_like_a_colleague(cases):
    why = cases.explain("before", "after")
    assert sum(why.parts.values()) == pytest.approx(why.log_odds)
    assert why.probability == pytest.approx(cases.pair("before", "after"), abs=0.01)
    assert why.parts["email"] > 0 > why.parts["last_name"]
    assert "outweigh a different" in why.sentence
    assert why.cells.set_index("column").loc["birth_date"].tolist()[:3] == [
        "1981-06-12",
        "12 June 1981",
        "the same",
    ]
    assert cases.explain("twin1", "twin2").parts["could be kin"] < -1


def test_what_was_learnt_follows_the_file():
    clean, messy = (
        resolved(erviz.simulate_records(800, seed=1, errors=errors)).learnt().set_index("column")
        for errors in (0.02, 0.3)
    )
    assert messy["altered"]["given_name"] > 2 * clean["altered"]["given_name"]
    assert clean["if_same"]["email"] > 5 and clean["follows"]["town"] == "postcode"


def test_the_tree_of_copies_starts_from_the_usual_spelling():
    rows = "".join(
        f"x{k},Vera,{name},1966-04-19,vera@example.org,,,\n"
        for k, name in enumerate(["Holloway", "Hollowya", "Holloway"])
    )
    tree = resolved(among_others(rows)).copies("x1", "last_name")
    assert tree[["cell", "rows", "parent"]].values.tolist() == [
        ["Holloway", 2, ""],
        ["Hollowya", 1, "Holloway"],
    ]


def test_the_sampler_matches_enumeration():
    exact, sampled = (resolved(HEADER + DOUBTFUL, method=m) for m in ("exact", "sampled"))
    assert exact.exact and not sampled.exact
    assert ((exact.pairs() - 0.5).abs() < 0.45).sum().sum() > 6
    assert (exact.pairs() - sampled.pairs()).abs().max().max() < 0.01


def test_an_assumption_moves_only_its_own_block(town):
    doubtful = town.pair_table().query("0.05 < probability < 0.95").iloc[0]
    assumed = town.given(different=[(doubtful["a"], doubtful["b"])])
    assert assumed.pair(doubtful["a"], doubtful["b"]) == 0
    assert assumed.entity_counts().sum() == pytest.approx(1)
    assert 0 < (assumed.table()["confidence"] != town.table()["confidence"]).sum() < 15


def test_a_session_keeps_the_learnt_model_and_gives_the_same_table(town):
    opened = erviz.read_scenario(File("saved.json", scenario_bytes(town.scenario)))
    assert opened.learnt == town.scenario.learnt
    assert erviz.resolve(opened).table().equals(town.table())
    wary = replace(opened.learnt, kin_pairs=1e9)
    assert not erviz.resolve(opened.replace(learnt=wary)).table().equals(town.table())


def test_a_version_2_session_opens_whole():
    scenario = erviz.read_scenario(VERSION_2)
    assert scenario.mentions.table.equals(table(HEADER + DOUBTFUL))
    assert scenario.mentions.columns.kinds == (("zip", "postcode"),) and scenario.learnt
    assert erviz.resolve(scenario).pair("a", "c") == 1


def test_answers_teach_the_rates_only_when_asked_to(cases):
    pairs = [("twin1", "twin2"), ("wife", "husband"), ("father", "son")]
    assert cases.given(same=pairs).scenario.learnt == cases.scenario.learnt
    taught = erviz.resolve(cases.scenario, same=pairs, relearn=True)
    assert taught.learnt()["if_different"][0] > cases.learnt()["if_different"][0] + 0.2


def test_rows_that_only_a_name_could_join_are_not_called_sure():
    rows = "x,John,Smith,1950-01-02,,,,\ny,John,Smith,,,,7 Oak Lane,\nz,John,Smith,1971-08-09,,,,\n"
    posterior = resolved(among_others(rows))
    assert posterior.table()["confidence"].iloc[-2] < 0.9
    assert any("nothing but a name" in warning for warning in posterior.warnings)


def test_a_drift_to_kin_and_unsettled_learning_are_warned_of_by_column(town):
    learnt = town.scenario.learnt
    given, *others = learnt.fields
    loose = replace(given, copies=(*(0.5 * rate for rate in given.copies[:-1]), 0.5))
    drifted = replace(learnt, fields=(loose, *others), unsettled=0.4)
    warnings = " ".join(erviz.resolve(town.scenario.replace(learnt=drifted)).warnings)
    assert "often differ in 'given_name'" in warnings and "did not settle" in warnings
    assert "--review-sheet" in warnings and "--review-sheet" not in " ".join(town.warnings)


def test_one_entity_of_thousands_of_rows_is_found_and_can_be_parted():
    row = table(HEADER + CASES).iloc[[0] * 3000].assign(record_id=[f"n{k}" for k in range(3000)])
    posterior = resolved(pd.concat([among_others(CASES), row], ignore_index=True))
    assert posterior.table()["cluster"].iloc[-3000:].nunique() == 1
    assert posterior.given(different=[("n1", "n2")]).pair("n1", "n2") == 0


def drawn_from_the_model(random, entities=120, new=(0.04, 0.25, 0.25, 0.25)):
    """Four columns of equally likely values. A cell is new, or a copy of one before it."""
    rows = []
    for entity in range(entities):
        own = []
        for _ in range(random.choice([1, 2, 3], p=[0.7, 0.2, 0.1])):
            fresh = random.integers(60, size=4)
            copied = [own[random.integers(len(own))][k] for k in range(4)] if own else fresh
            own.append(np.where(random.random(4) < new, fresh, copied))
        rows += [(*(f"{v * 7919 % 1000:03}x" * 3 for v in cells), entity) for cells in own]
    return pd.DataFrame(rows, columns=[*"abcd", "entity"])


def test_on_tables_drawn_from_the_model_the_expected_number_is_near_the_truth():
    random, errors = np.random.default_rng(0), []
    for _ in range(12):
        posterior = resolved(drawn_from_the_model(random), column=dict.fromkeys("abcd", "category"))
        errors.append(overview(posterior, posterior.entities()).expected - 120)
    assert abs(np.mean(errors)) < 4 and np.abs(errors).max() < 12


@pytest.mark.parametrize("written", ["{} Shoe - {} - {}", "Shoe by {} ({}/{})"])
def test_each_colour_and_size_of_a_short_catalogue_is_a_product(written):
    kinds = [(colour, size) for colour in ("Grey", "Navy", "White") for size in (8, 9, 10, 11)]
    rows = [(written.format("Tarn Trail", *kind), *kind, "59.90") for kind in kinds]
    rows.append(("TARN TRAIL Shoe, Navy, Size 10", "Navy", 10, "54.90"))
    frame = pd.DataFrame(rows, columns=["title", "colour", "size", "price"]).astype(str)
    clusters = resolved(frame).table()["cluster"]
    assert clusters[:12].is_unique and clusters[12] == clusters[6]


@pytest.mark.parametrize("left_out", [[], ["category"]])
def test_a_full_range_of_products_neither_hides_a_duplicate_nor_merges(left_out):
    assert f1(resolved(full_range(6, 4).drop(columns=left_out)).table()) > 0.98


def test_a_dropped_posterior_frees_its_memory_at_once(people):
    gc.disable()
    try:
        posterior = resolved(people[:100])
        held = [weakref.ref(own) for own in (posterior._fitted, posterior.scenario.mentions)]
        del posterior
        assert [own() for own in held] == [None, None]
    finally:
        gc.enable()


def test_two_given_names_and_two_surnames_are_one_persons_and_no_two_parties(people):
    first, second = (people[["given_name", "surname"]][k : k + 200].to_numpy() for k in (0, 20))
    frame = pd.DataFrame(
        np.hstack([first, second]), columns=["fname_1st", "lname_1st", "fname_2nd", "lname_2nd"]
    )
    assert "cluster" in resolved(frame).table()


@pytest.mark.parametrize(
    "common", [["Hospital"], ["Medical Center", "General Hospital", "Day Unit"]]
)
def test_two_lists_of_bare_titles_are_linked_through_added_words(people, common):
    names = people["surname"][people["surname"].str.isalpha()].str.title().unique()[:150]
    own = [f"{a} {b}" for a, b in zip(names, names[::-1][1:], strict=False)]
    own = own if len(common) == 1 else names[:120]
    left = pd.DataFrame({"title": [f"{x} {common[k % len(common)]}" for k, x in enumerate(own)]})
    endings = [" Trust", " Clinics", " Annex"]
    right = pd.DataFrame({"title": [left["title"][k] + endings[k // 3 % 3] for k in range(30)]})
    sides = [
        x.assign(record_id=[f"{s}{k}" for k in x.index])
        for s, x in zip("ab", (left, right), strict=True)
    ]
    posterior = erviz.link(*sides, notify=str)
    assert sum(posterior.pair(f"a{k}", f"b{k}") > 0.5 for k in range(30)) >= 27
