"""Rows that name two parties, resolved in one pool and with the network."""

import io

import numpy as np
import pandas as pd
import pytest

import erviz
from erviz.association.answers import record_rows, side_by_side
from erviz.examples.shipments import shipments
from erviz.io.formats.scenario_file import scenario_bytes

ROLES = ("shipper", "consignee")
HEADERS = [f"{role}_{trait}" for role in ROLES for trait in ("name", "address")]
METALS, TIMBER = (
    ("Stokes Metals Ltd", "4 Dock Road, Hull"),
    ("Stokes Timber Ltd", "9 Mill Lane, Ayr"),
)
FOODS, GLASS = ("Reyes Foods Ltd", "1 Quay Street, Dover"), ("Okafor Glass Ltd", "7 Fen Way, Ely")


def read(table, **options):
    return erviz.read_scenario(table, notify=lambda _: None, **options)


def both(table, pattern):
    return np.concatenate([table[pattern.format(role)] for role in ROLES])


@pytest.fixture(scope="module")
def trade():
    rows = shipments()
    rows.loc[len(rows)] = ["last", *METALS, *FOODS, "", "m", "f"]
    for k, (a, b) in enumerate([(METALS, FOODS)] * 2 + [(TIMBER, GLASS)] * 3):
        rows.loc[len(rows)] = [f"x{k}", *a, *b, "", a[0][7].lower(), b[0][0].lower()]
    rows.loc[len(rows)] = ["short", "Stokes", "", *FOODS, "", "m", "f"]
    return rows, erviz.resolve(read(rows))


def test_both_parties_draw_on_one_pool_of_ids(trade):
    rows, posterior = trade
    table = posterior.table()
    added = [f"{role}_{x}" for role in ROLES for x in ("cluster", "canonical", "confidence")]
    assert list(table) == [*rows, *added]
    assert erviz.score(both(table, "{}_cluster"), both(rows, "entity_{}")).pairwise_f1 > 0.85
    assert posterior.columns().query("used")["header"].tolist() == HEADERS


def test_only_its_partner_places_a_shortened_name(trade):
    rows, posterior = trade
    assert posterior.pair("short:shipper", "last:shipper") > 0.9
    assert posterior.pair("short:shipper", "x2:shipper") < 0.1
    why = posterior.explain("short:shipper", "x0:shipper")
    assert why.parts["network"] > 1 and "both deal with Reyes Foods Ltd" in why.sentence
    assert sum(why.parts.values()) == pytest.approx(why.log_odds)
    alone = erviz.resolve(read(rows), network="none")
    assert alone.pair("short:shipper", "last:shipper") < 0.7


def test_an_assumption_about_a_party_holds(trade):
    posterior = trade[1].given(same=[("short:shipper", "x2:shipper")])
    assert posterior.pair("short:shipper", "x3:shipper") > 0.9
    parted = trade[1].given(different=[("x0:shipper", "x1:shipper")])
    assert parted.pair("x0:shipper", "x1:shipper") == 0


def test_parties_are_merged_matched_and_shown_one_a_row(trade):
    posterior = trade[1]
    assert METALS[1] in posterior.merged()["address"].tolist()
    found = posterior.match({"name": "Stokes Timber", "address": TIMBER[1]})
    assert found["canonical"].tolist() == [TIMBER[0]]
    shown = record_rows.aligned(posterior, posterior.neighbourhood("x2:consignee"), 9)
    assert {*shown.table["name"][shown.rows["own"]]} == {GLASS[0]}
    assert side_by_side.side_by_side(posterior, [0, len(trade[0])], None)


def test_ids_last_through_a_session_and_an_earlier_result():
    rows = shipments(40, 8)
    posterior = erviz.resolve(read(rows))
    table = posterior.table()
    saved = read(io.BytesIO(scenario_bytes(posterior.session())))
    assert saved.mentions.columns == posterior.scenario.mentions.columns
    table["shipper_cluster"] += 100
    table["consignee_cluster"] += 100
    again = erviz.resolve(read(rows[::-1]), previous=table).table().sort_index()
    assert (both(again, "{}_cluster") == both(table, "{}_cluster")).all()


def test_a_firm_that_ships_to_itself_is_one_firm():
    rows = pd.DataFrame([[*METALS, *METALS]] + [[*METALS, *FOODS]] * 5, columns=HEADERS)
    table = erviz.resolve(read(rows)).table()
    assert {*table["shipper_cluster"]} == {table["consignee_cluster"][0]}


@pytest.mark.parametrize(
    ("headers", "roles"),
    [
        ("Seller,Seller Address,Buyer,Buyer Address", ("seller", "buyer")),
        ("Absendername,Absenderadresse,Empfängername,Empfängeradresse", ("absender", "empfänger")),
        ("name_owner,address_owner,name_carrier,address_carrier", ("owner", "carrier")),
        ("payer,street,payee,town", ("source", "target")),
        ("Billing Name,Billing Address,Shipping Name,Shipping Address", ()),
        ("first_name,first_visit,last_name,last_visit", ()),
    ],
)
def test_parties_are_told_from_the_columns_of_one_entity(headers, roles):
    rows = shipments(30, 8)[HEADERS].set_axis(headers.split(","), axis=1)
    assert read(rows).mentions.columns.roles == roles


def test_the_option_party_may_be_repeated(command, tmp_path):
    file, out = tmp_path / "in.csv", tmp_path / "out.csv"
    rows = [[*METALS, *FOODS], [*FOODS, *GLASS], [*TIMBER, *METALS]]
    pd.DataFrame(rows, columns=["Von", "Ort", "An", "Ziel"]).to_csv(file, index=False)
    command(
        "resolve", str(file), "--party", "Src=Von,Ort", "--party", "dst=An,Ziel", "-o", str(out)
    )
    table = pd.read_csv(out)
    assert table["src_cluster"][:2].tolist() == table["dst_cluster"][[2, 0]].tolist()
    clash = command("resolve", str(file), "--party", "a=Von", "--party", "b=Von")
    assert "no other party has" in clash.err
