from erviz import Scenario
from erviz.ui.canvas.inbox import Inbox
from erviz.ui.core.state import Workspace


def queue(*edits):
    return [
        {"serial": n, "kind": kind, "values": values, "amend": False, "hasPlotly": True}
        for n, (kind, *values) in enumerate(edits, 1)
    ]


def test_a_repeated_edit_is_applied_once():
    space, inbox = Workspace("test", Scenario()), Inbox()
    edits = queue(("add", "a", [0, 0]), ("add", "b", [1, 0]), ("transact", "a", "b"))
    for sent in edits[:1], edits, edits[1:]:
        inbox.receive(space, sent)
    assert space.scenario.transactions == (("a", "b", 1),)
    assert inbox.refusal(space) is None


def test_a_refusal_stands_until_the_scenario_changes():
    space, inbox = Workspace("test", Scenario()), Inbox()
    edits = queue(("add", "a", [0, 0]), ("transact", "a", "a"), ("add", "b", [1, 0]))
    inbox.receive(space, edits[:2])
    assert "deals with itself" in inbox.refusal(space)
    inbox.receive(space, edits)
    assert inbox.refusal(space) is None
    assert space.scenario.aliases == ("a", "b")
