"""The what-if options of `erviz resolve`. Its files and formats are in test_commands.py."""

import json
from pathlib import Path

import numpy as np
import pytest

import erviz
from tests.minutes import BRAM, INITIAL, JONAS, JULIA, MINUTES


@pytest.fixture
def resolve(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    erviz.write_scenario(erviz.example(), "paper.json")
    Path("minutes.csv").write_text(MINUTES, "utf-8")

    def run(*arguments):
        finished = command("resolve", *arguments)
        assert finished.status == 0, finished.err
        if "--json" in arguments:
            return json.loads(finished.out, parse_constant=pytest.fail)
        return finished.out

    return run


def chances(pairs, key="probability"):
    return {frozenset((pair["a"], pair["b"])): pair[key] for pair in pairs}


def test_an_added_or_removed_transaction_acts_as_if_the_data_had_it(resolve):
    paper = erviz.example()
    links = [link for link in paper.transactions if link[:2] != ("3", "4")] + [("2", "9", 1)]
    expected = erviz.resolve(paper.replace(transactions=links)).pair_table().to_dict("records")
    found = resolve("paper.json", "--linked", 2, 9, "--unlinked", 3, 4, "--json")
    assert chances(found["pairs"]) == pytest.approx(chances(expected))


def test_assumptions_are_compared_with_the_result_that_has_none(resolve):
    plain = resolve("paper.json", "--json")
    changes = resolve("paper.json", "--different", 2, 9, "--json")["changes"]
    assert "changes" not in plain
    largest = changes["pairs"][0]
    assert (largest["before"], largest["after"]) == (chances(plain["pairs"])[frozenset("29")], 0)
    assert [["2"], ["9"]] in changes["split"]


def test_a_saved_session_serves_as_the_baseline(resolve):
    resolve("paper.json", "--same", 2, 9, "--save", "pinned.json")
    summary = resolve("paper.json", "--sigma", 0.8, "--baseline", "pinned.json")
    assert "No longer assumed that 2 and 9 are the same" in summary
    assert "Position noise (σ): 0.5 → 0.8" in summary
    assert f"1.000   {erviz.resolve(erviz.example(), sigma=0.8).pair('2', '9'):.3f}" in summary


def test_a_contrast_adds_up_to_the_ratio_of_two_associations(resolve):
    found = resolve("paper.json", "--contrast", 1, 3, "--json")
    first, _, third = (listed["probability"] for listed in found["associations"][:3])
    assert sum(found["contrasts"][0]["parts"].values()) == pytest.approx(np.log(first / third))


def test_an_explanation_names_the_partners_and_what_would_flip_it(resolve):
    assert f"Both deal with {BRAM}" in resolve("minutes.csv", "--explain", INITIAL, JONAS)
    assert "The conclusion flips if" in resolve("paper.json", "--explain", 2, 9)
    [why] = resolve("paper.json", "--explain", 2, 9, "--json")["explanations"]
    assert why["partners"][0]["partner_a"] == "3"
    assert any(point["flips"] for point in why["sensitivity"])


def test_a_question_says_what_each_answer_would_change(resolve):
    [question] = resolve("paper.json", "--questions", 1, "--json")["questions"]
    answered = erviz.resolve(erviz.example(), same=[(question["a"], question["b"])])
    move = question["if_same"][0]
    assert move["after"] == pytest.approx(answered.pair(move["a"], move["b"]), abs=0.02)
    assert "If yes, " in resolve("paper.json", "--questions", 1)


def test_record_ids_name_rows_under_namesakes(resolve):
    found = resolve("minutes.csv", "--namesakes", "--same", "05", "03", "--json")
    assert chances(found["pairs"])[frozenset((INITIAL, JULIA))] == pytest.approx(1)


def test_an_assumption_given_again_is_saved_once(resolve):
    resolve("minutes.csv", "--same", INITIAL, JONAS, "--save", "saved.json")
    resolve("saved.json", "--same", INITIAL, JONAS, "--save", "saved.json", "--report", "r.html")
    assert len(erviz.read_scenario("saved.json").assumptions) == 1
    assert "<h1>minutes.csv</h1>" in Path("r.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--same 2 9 --same 9 8 --different 2 8 --same 4 5", ["'2' and '9'", "'2' and '8'"]),
        ("--contrast 0 1", ["rank 0"]),
        ("--contrast 1 6000", ["rank 6,000", "5,017"]),
        ("--linked 2 zed", ["'zed'"]),
        ("--baseline missing.json", ["missing.json"]),
    ],
)
def test_a_refusal_names_the_fault_and_writes_nothing(command, resolve, arguments, words):
    finished = command("resolve", "paper.json", *arguments.split(), "--report", "r.html")
    assert (finished.status, finished.out) == (2, "")
    assert all(word in finished.err for word in words)
    assert "'4'" not in finished.err
    assert not Path("r.html").exists()
