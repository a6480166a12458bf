import io
import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import erviz
from erviz.association.answers import audit_sample, auditing
from erviz.data.audit import Audit, AuditedPair, Stratum
from erviz.upkeep.accuracy import accuracy
from tests.households import CUSTOMERS, DONORS, MEMBERS

ROWS = erviz.simulate_records(400, seed=4, errors=4, duplicates=0.7)
ENTITY = ROWS.set_index("record_id")["entity"]


@pytest.fixture(scope="module")
def people():
    return erviz.resolve(erviz.read_scenario(ROWS.drop(columns="entity"), notify=str))


def filled(sheet):
    same = sheet["a"].map(ENTITY) == sheet["b"].map(ENTITY)
    return sheet.assign(answer=np.where(same, "yes", "no"))


def joined_pairs(posterior):
    clusters = posterior.table().groupby("cluster")["record_id"]
    return {frozenset(pair) for _, ids in clusters for pair in combinations(ids, 2)}


def test_a_sample_long_enough_holds_every_joined_pair_once_and_gives_the_true_precision(people):
    sheet = people.audit_sheet(5000)
    asked = [*map(frozenset, sheet[["a", "b"]].to_numpy())]
    assert len(set(asked)) == len(asked)
    assert joined_pairs(people) < set(asked)
    assert list(sheet) == list(people.review_sheet(1))
    true = erviz.score(people.table().assign(entity=ROWS["entity"]))
    found = people.audit(filled(sheet))
    assert [*found["precision"].values()] == pytest.approx([true.pairwise_precision] * 3)
    assert found["recall"]["estimate"] >= true.pairwise_recall - 1e-9


def test_each_joined_pair_of_a_stratum_is_as_likely_to_be_drawn(people, monkeypatch):
    whole, drawn = audit_sample.audit_sample(people._solution, people._fitted, 5000), []
    for seed in range(20):
        monkeypatch.setattr(audit_sample, "grouping_digest", lambda _, seed=seed: f"{seed:x}")
        drawn += audit_sample.audit_sample(people._solution, people._fitted, 200).pairs
    size = people.table().set_index("record_id")["cluster"].pipe(lambda c: c.map(c.value_counts()))
    sizes = [size[[x.a for x in pairs if x.stratum == 2]] for pairs in (whole.pairs, drawn)]
    assert sizes[1].mean() == pytest.approx(sizes[0].mean(), rel=0.06)


@pytest.mark.parametrize("shares", [(0.5, 0.9, 0.99, 0.3, 0.02), (0.9, 0.6, 0.7, 0.05, 0.0)])
def test_intervals_hold_the_truth_nine_times_in_ten(shares, monkeypatch):
    monkeypatch.setattr("erviz.upkeep.accuracy.DRAWS", 1000)
    sizes, asked, rng = np.array([300, 900, 9000, 800, 9000]), 40, np.random.default_rng(0)
    strata = tuple(Stratum(k < 3, size) for k, size in enumerate(sizes))
    true = sizes * shares
    truth = {"precision": true[:3].sum() / sizes[:3].sum(), "recall": true[:3].sum() / true.sum()}
    held = []
    for _ in range(200):
        answers = rng.random((asked, len(sizes))) < shares
        pairs = tuple(AuditedPair("a", "b", k, bool(x)) for (_, k), x in np.ndenumerate(answers))
        found = accuracy(Audit("", strata, pairs))
        held.append([found[k]["low"] <= truth[k] <= found[k]["high"] for k in truth])
    assert np.mean(held, axis=0).min() >= 0.9


def test_a_sheet_counts_in_any_order_with_gaps_and_after_later_assumptions(people):
    sheet = filled(people.audit_sheet(60))
    sheet.loc[::3, "answer"] = ""
    found = people.audit(sheet)
    assert people.audit(sheet[["a", "b", "answer"]].sample(frac=1, random_state=0)) == found
    parted = people.given(different=[min(map(sorted, joined_pairs(people)))])
    assert parted.audit(sheet) == found
    assert people.audited(sheet).audit() == found


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_matches_at_the_edge_of_the_sample_bring_a_warning_about_recall(people, answer):
    audit = people.audited(people.audit_sheet(60).assign(answer=answer)).scenario.audit
    assert ("much lower" in auditing.unseen(audit)) == (answer == "yes")


def test_a_review_sheet_or_an_empty_one_is_no_audit(people):
    with pytest.raises(erviz.InputError, match="not an audit of this result"):
        people.audit(filled(people.review_sheet(30)))
    with pytest.raises(erviz.InputError, match="no answer yet"):
        people.audit(people.audit_sheet(5))


def test_a_link_is_audited_across_its_files():
    sheet = erviz.link(io.StringIO(MEMBERS), io.StringIO(DONORS)).audit_sheet()
    assert (set(sheet["a"].str[0]), set(sheet["b"].str[0])) == ({"c"}, {"d"})
    assert "a_name b_First name b_Surname a_born b_born" in " ".join(sheet)
    assert not {"b_street", "a_Gift"} & set(sheet)


def test_the_command_audits_without_changing_a_cluster(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text(CUSTOMERS)
    command("resolve", "in.csv", "--audit-sheet", "a.csv", "--questions", 9, "-o", "before.csv")
    pd.read_csv("a.csv").assign(answer="no").to_csv("a.csv", index=False)
    run = command(
        *["resolve", "in.csv", "--audit", "a.csv", "--json", "-o", "after.csv", "--save", "s.json"]
    )
    found = json.loads(run.out)["audit"]
    assert found["precision"]["estimate"] == 0
    assert erviz.resolve(erviz.read_scenario("s.json")).audit() == found
    assert (tmp_path / "after.csv").read_bytes() == (tmp_path / "before.csv").read_bytes()
