from dataclasses import replace

import erviz
from erviz.association.answers.credit import credited
from erviz.examples.mentions import authors


def test_an_assumption_gets_no_credit_for_what_another_sample_changed_far_away():
    scenario = authors()
    rough = scenario.parameters.updated(effort=0.02)
    assumption = erviz.Assumption("different", "E. Lombardi", "Emeka Lombardi")
    before = erviz.resolve(scenario.replace(parameters=rough))
    # A second assumption, which is not asked about, stands in for chance.
    chance = erviz.Assumption("different", "Okafor, R.", "Robert Okafor Sr")
    after = erviz.resolve(
        scenario.replace(parameters=replace(rough, seed=1), assumptions=[assumption, chance])
    )
    assert "Okafor" in str(after.changes(before).split)
    changes = credited(before, after, [assumption])
    assert "Emeka Lombardi" in str(changes.split)
    assert "Okafor" not in str(changes.split)
