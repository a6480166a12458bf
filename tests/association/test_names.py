"""Who is who, from names and groups."""

import random

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import erviz
from erviz.evaluation.truth import truth_scores
from erviz.examples.mentions import authors
from tests.association.scenarios import clusters_of, resolve_groups, table_of

ONE_ENTITY = [
    ["Ambrose Kettlewright", "A. Kettlewright", "Kettlewright, Ambrose", "KETTLEWRIGHT A."],
    ["Ambrose J. Kettlewright", "Dr. Ambrose Kettlewright", "Ambrose John Kettlewright, PhD"],
    ["Ambrose Kettlewright", "Ambrose Ketlewright", "Ambrose Kettlewrihgt"],
    ["Ambrose Kettlewright", "Kettlewright Ambrose"],
    ["Robert Thistlewood", "Bob Thistlewood", "Rob Thistlewood"],
    ["Zoë Müllerhof", "Zoe Muellerhof", "ZOE MULLERHOF"],
    ["Kai-Hung Tsao", "Kai Hung Tsao", "Kaihung Tsao"],
    ["Аглая Кремнёвская", "А. Кремневская", "Aglaya Kremnevskaya"],
    ["欧阳岚溪", "欧阳 岚溪"],
    ["Tarnwick Corp", "Tarnwick Corporation", "TARNWICK CORP.", "The Tarnwick Corporation"],
    ["Mohammed Thistlewood", "Muhammad Thistlewood"],
    ["Ana Garcia Rubio", "Ana Garcia"],
    ["Hewitt-Pollard Co", "Hewitt Pollard Company"],
    ["Tarnmart", "Tarn-Mart Stores Inc"],
    ["Brindlecote Logistics Ltd", "Brindelcote Ltd"],
    ["Moss & Tarn Mfg. Co.", "Moss and Tarn Manufacturing Company"],
    ["Brindlecote Logistics Ltd", "Brindelcote Logistics Limited"],
]
TWO_ENTITIES = [
    ["John Smith", "Jane Smith"],
    ["John Brown", "John Smith"],
    ["Hal Thistlewood Jr.", "Hal Thistlewood Sr."],
    ["Mr. A. Thistlewood", "Mrs. A. Thistlewood"],
    ["Maria Garcia", "Mario Garcia"],
    ["Daniel Brown", "Danielle Brown"],
    ["Jia Chen", "Jianping Chen"],
    ["University of Tarnwick", "Tarnwick Chain University"],
    ["欧阳岚溪", "诸葛砚舟"],
    ["Tarnwick Logistics Ltd", "Brindlecote Logistics Ltd"],
    ["Tarnwick Fund 1 LLC", "Tarnwick Fund 2 LLC"],
    ["Tarnwick Partners XII LP", "Tarnwick Partners XIII LP"],
    ["First National Bank", "Second National Bank"],
]


@pytest.mark.parametrize("names", ONE_ENTITY, ids=lambda names: names[1])
def test_ways_to_write_one_name_are_one_entity(names):
    assert clusters_of(resolve_groups(names)) == [set(names)]


@pytest.mark.parametrize("names", TWO_ENTITIES, ids=lambda names: names[1])
def test_names_that_only_look_alike_stay_apart(names):
    assert len(clusters_of(resolve_groups(names))) == 2


def test_an_initial_does_not_chain_two_given_names():
    posterior = resolve_groups(["John Thistlewood", "J. Thistlewood", "Jane Thistlewood"])
    assert posterior.pair("John Thistlewood", "Jane Thistlewood") < 0.01
    assert 0.3 < posterior.pair("J. Thistlewood", "Jane Thistlewood") < 0.7


def test_an_initial_leans_to_the_name_that_has_more_rows():
    posterior = resolve_groups(
        ["John Thistlewood"] * 9 + ["J. Thistlewood"] * 5 + ["Jane Thistlewood"]
    )
    assert posterior.pair("J. Thistlewood", "John Thistlewood") > 0.65


def test_one_letter_between_two_syllabic_names_is_less_likely_a_slip():
    posterior = resolve_groups(["Dong-Su Kim", "Dong-Yu Kim", "Bertrand Lee", "Bertrend Lee"])
    assert posterior.pair("Dong-Su Kim", "Dong-Yu Kim") < 0.6
    assert posterior.pair("Bertrand Lee", "Bertrend Lee") > 0.8


def test_a_rare_name_counts_for_more_than_a_common_one():
    posterior = resolve_groups(["J. Smith", "John Smith", "J. Thistlewood", "John Thistlewood"])
    common = posterior.pair("J. Smith", "John Smith")
    assert common < posterior.pair("J. Thistlewood", "John Thistlewood")


def test_a_shared_rare_partner_says_more_than_a_shared_hub():
    pair = ["J. Smith; Ida Hub", "John Smith; Ida Hub"]
    crowd = [f"Ida Hub; Firm {k} Ltd" for k in range(40)]
    rare, hub = (
        resolve_groups(groups).explain("J. Smith", "John Smith").parts["network"]
        for groups in (pair + [name.replace("Ida Hub", "Bo Tarn") for name in crowd], pair + crowd)
    )
    assert rare > hub + 2


def test_two_rows_of_a_group_are_never_one_entity():
    posterior = resolve_groups(["Ivo Zhuwen; Ivo Zhuwen; I. Zhuwen", "Ivo Zhuwen"])
    assert posterior.table()["cluster"][:3].nunique() == 3
    either, other, initial = (posterior.pair("r3", row) for row in ("r0", "r1", "r2"))
    assert min(either, other) > 0.25
    assert either >= initial and either + other + initial > 0.99


def test_the_canonical_name_is_the_fullest_in_reading_order():
    table = resolve_groups(["A. KETTLEWRIGHT", "Kettlewright, Ambrose", "Ambrose Kettlewright"])
    assert set(table.table()["canonical"]) == {"Ambrose Kettlewright"}


def test_confidence_is_the_expected_share_of_true_cluster_mates():
    posterior = resolve_groups(
        ["John Smith", "John Smith", "J. Smith; Al Oake", "John Smith; Al Oake"], namesakes=False
    )
    p, table = posterior.pair("J. Smith", "John Smith"), posterior.table()
    assert 0.5 < p < 1
    assert table["confidence"][:3].tolist() == pytest.approx([(2 + p) / 3, (2 + p) / 3, p])


@pytest.mark.parametrize("names", [["Ann Oake"], ["", "Ann Oake", ""], ["?", "!"]])
def test_names_with_nothing_to_join_stay_alone(names):
    table = resolve_groups(names).table()
    assert table["cluster"].is_unique
    assert table["name"].tolist() == names


def components_of(name, n_components):
    return [f"{name}; Partner {k} Ltd" for k in range(n_components) for _ in range(2)]


def test_namesakes_part_a_common_name_and_keep_a_rare_one_whole():
    groups = components_of("Wei Wang", 3) + [
        f"Ambrose Kettlewright; Other {k} Ltd" for k in (1, 1, 2, 2, 3, 3)
    ]
    for namesakes, n_wangs in ((False, 1), (True, 3)):
        found = resolve_groups(groups, namesakes=namesakes).table().groupby("name")["cluster"]
        assert found.nunique()[["Wei Wang", "Ambrose Kettlewright"]].tolist() == [n_wangs, 1]


def test_a_name_of_one_word_stays_whole_among_any_partners():
    table = resolve_groups(components_of("Zorvex", 3)).table()
    assert table.query("name == 'Zorvex'")["cluster"].nunique() == 1


def test_a_small_population_has_no_namesakes():
    posterior = resolve_groups(components_of("Wei Wang", 3), population=10)
    assert posterior.table().query("name == 'Wei Wang'")["cluster"].nunique() == 1


def test_namesakes_need_no_switch():
    plain, split = erviz.resolve(authors(), namesakes=False), erviz.resolve(authors())
    assert truth_scores(split).pairwise_f1 > truth_scores(plain).pairwise_f1 + 0.05


def of_two(a, b, **options):
    table = pd.DataFrame({"record_id": ["a", "b"], "name": [a, b]})
    return erviz.resolve(table, **options)


def test_equal_spellings_are_evidence_weighed_by_their_rarity():
    common, rare = (of_two(x, x).pair("a", "b") for x in ("John Smith", "Ottilie Brankweather"))
    assert 0.5 < common < 0.995 < rare
    assert of_two("John Smith", "John Smith", namesakes=False).pair("a", "b") == 1
    assert of_two("John Smith", "John Smith").knows("John Smith")


@pytest.mark.parametrize("surname", ["Tanaka", "Brankweather"])
@pytest.mark.parametrize("given", [("Ottilie A.", "Ottilie R."), ("Yuki", "Yuko")])
def test_likely_relatives_are_not_surely_one(given, surname):
    assert of_two(*(f"{x} {surname}" for x in given)).pair("a", "b") < 0.95


def test_an_option_that_does_not_apply_is_reported():
    [said] = of_two("Ann Lee", "Bo Wu", sigma=3, concentration=2).warnings
    assert "--sigma does not apply" in said
    table = pd.DataFrame({"name": ["Ann Lee", "Ann Lee"], "city": ["Hull", "Leeds"]})
    found = erviz.resolve(table, namesakes=False, concentration=9, network="paper").warnings
    assert [x.split()[0] for x in found[:2]] == ["--no-namesakes", "--network"]


def test_a_result_knows_whether_blocking_left_groupings_out():
    assert resolve_groups(["Ann Lee", "Bo Wu"] * 6).is_blocked
    assert not (of_two("Ann Lee", "Bo Wu").is_blocked or erviz.resolve(erviz.example()).is_blocked)


@pytest.mark.parametrize("namesakes", [False, True])
def test_shuffling_the_rows_changes_no_cluster(namesakes):
    table = authors().mentions.table.rename(columns={"paper": "group_id"})
    first, second = (
        erviz.resolve(erviz.read_scenario(rows), namesakes=namesakes, effort=0.02).table()
        for rows in (table, table.sample(frac=1, random_state=1))
    )
    pd.testing.assert_frame_equal(first, second.sort_values("record_id", ignore_index=True))


def test_the_truth_column_never_reaches_inference():
    table = table_of(["J. Smith", "John Smith", "Jane Smith"])
    first, second = (
        erviz.resolve(erviz.read_scenario(table.assign(entity=labels))).pairs()
        for labels in (["a", "a", "b"], ["b", "a", "b"])
    )
    pd.testing.assert_frame_equal(first, second)


WORDS = st.sampled_from(["J.", "John", "Jane", "Smith", "Smyth", "Jr", "Sr", "Ltd", ",", "李", "7"])
NAMES = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)


@given(st.lists(st.lists(NAMES, min_size=1, max_size=3), min_size=1, max_size=4), st.booleans())
def test_any_groups_give_probabilities_and_keep_their_rows_apart(groups, namesakes):
    groups = [";".join(group) for group in groups]
    posterior = resolve_groups(groups, namesakes=namesakes, effort=0.001)
    table, pairs = posterior.table(), posterior.pairs().to_numpy()
    assert ((pairs >= 0) & (pairs <= 1) & (pairs == pairs.T)).all()
    assert table["confidence"].between(0, 1).all()
    assert not table.duplicated(["group_id", "cluster"]).any()


@given(st.integers(0, 10**6))
def test_renaming_and_reordering_aliases_changes_no_probability(seed):
    scenario = erviz.simulate(objects=4, rate=1.5, seed=seed)
    order = random.Random(seed).sample(range(len(scenario.aliases)), len(scenario.aliases))
    renamed = erviz.Scenario(
        [f"new {scenario.aliases[k]}" for k in order],
        [(f"new {b}", f"new {a}", times) for a, b, times in scenario.transactions[::-1]],
        scenario.positions[order],
        parameters=scenario.parameters,
    )
    expected = erviz.resolve(scenario).pairs().to_numpy()[order][:, order]
    assert erviz.resolve(renamed).pairs().to_numpy() == pytest.approx(expected, abs=1e-9)
