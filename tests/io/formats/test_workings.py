import io
import json

import numpy as np
import pytest

import erviz
from erviz.io.formats.scenario_file import scenario_bytes

PEOPLE = erviz.simulate_records(300, seed=6).assign(job=lambda x: x["town"] + " " + x["surname"])
SLOW_STEPS = (
    "erviz.association.build.records.candidates",
    "erviz.association.build.records.compare",
    "erviz.columns.addresses._divide",
    "erviz.upkeep.merging.merge",
)


@pytest.fixture
def first(monkeypatch):
    monkeypatch.setattr("erviz.data.mentions.FEWEST_ROWS", 10)
    return erviz.resolve(erviz.read_scenario(PEOPLE, column={"job": "text"}, notify=str))


def opened(data):
    return erviz.read_scenario(io.BytesIO(data))


def test_a_session_opens_with_the_same_numbers_and_without_its_slow_steps(first, monkeypatch):
    saved = opened(scenario_bytes(first.session()))
    for step in SLOW_STEPS:
        monkeypatch.setattr(step, None)
    kept = dict(saved.mentions.workings.steps)
    again = erviz.resolve(saved)
    assert again.table().equals(first.table())
    assert again.pair_table().equals(first.pair_table())
    assert all(saved.mentions.workings.steps[step] is entry for step, entry in kept.items())


def test_workings_are_ignored_once_the_file_has_been_edited(first):
    document = json.loads(scenario_bytes(first.session()))
    damaged = document | {"workings": document["workings"][:-9]}
    assert not opened(json.dumps(damaged).encode()).mentions.workings.steps
    document["mentions"]["table"][1]["cells"][0] = "Zed"
    assert not opened(json.dumps(document).encode()).mentions.workings.steps


@pytest.mark.parametrize("spoil", [lambda x: x + 10**6, lambda x: x[1:]], ids=["range", "length"])
def test_workings_that_do_not_fit_the_table_are_worked_out_again(first, spoil):
    expected, steps = first.table(), first.scenario.mentions.workings.steps
    for step, (about, arrays) in steps.items():
        steps[step] = (
            about,
            tuple(spoil(x) if x.dtype in (np.int32, np.int64) else x for x in arrays),
        )
    assert erviz.resolve(opened(scenario_bytes(first.session()))).table().equals(expected)
