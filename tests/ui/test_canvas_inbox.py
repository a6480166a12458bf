from erviz import Scenario
from erviz.ui.canvas.inbox import Inbox
from erviz.ui.core.state import Workspace


def queue(inbox, *edits):
    return [
        {"inbox": inbox.name, "serial": n, "kind": kind, "values": values, "amend": False}
        for n, (kind, *values) in enumerate(edits, 1)
    ]


def test_a_repeated_edit_is_applied_once():
    space, inbox = Workspace("test", Scenario()), Inbox()
    edits = queue(inbox, ("add", "a", [0, 0]), ("add", "b", [1, 0]), ("transact", "a", "b"))
    for sent in edits[:1], edits, edits[1:]:
        inbox.receive(space, sent)
    assert space.scenario.transactions == (("a", "b", 1),)
    assert inbox.refusal(space) is None


def test_an_edit_that_was_sent_before_a_restart_is_not_applied_after_it():
    space = Workspace("test", Scenario())
    Inbox().receive(space, queue(Inbox(), ("add", "a", [0, 0])))
    assert space.scenario.aliases == ()


def test_a_refusal_stands_until_the_scenario_changes():
    space, inbox = Workspace("test", Scenario()), Inbox()
    edits = queue(inbox, ("add", "a", [0, 0]), ("transact", "a", "a"), ("add", "b", [1, 0]))
    inbox.receive(space, edits[:2])
    assert "deals with itself" in inbox.refusal(space)
    inbox.receive(space, edits)
    assert inbox.refusal(space) is None
    assert space.scenario.aliases == ("a", "b")
