"""Conversations that work on one branch side by side."""

import pytest


def turn(project, session, summary, *words):
    """A whole turn in which a conversation writes a handoff."""
    project.hook("UserPromptSubmit", session_id=session, prompt="Wrap up")
    reply = project.json("handoff", summary, "--next", f"After {summary}", *words)
    project.hook("Stop", session_id=session, last_assistant_message="Done.")
    return reply


def start(project, *sessions):
    for session in sessions:
        project.context(session_id=session)
        project.hook("Stop", session_id=session, last_assistant_message="Hello.")


def test_a_handoff_replaces_none_that_its_writer_has_not_seen(project):
    start(project, "a", "b")
    turn(project, "a", "export", "--blocked", "No schema")
    start(project, "c")
    assert "No schema" in turn(project, "b", "login")["warnings"][0]
    turn(project, "b", "login again")
    brief = project.json("brief")
    assert sorted(brief["next"]) == ["After export", "After login again"]
    assert brief["blocked"] == ["No schema"]
    start(project, "d")
    assert turn(project, "d", "both")["warnings"] == []
    assert project.json("brief")["next"] == ["After both"]


def test_an_idle_conversation_keeps_no_handoff_alive(project):
    start(project, "idle", "a")
    first = turn(project, "a", "one")
    project.commit()
    project.json("edit", first["id"], "--amend", "--title", "One")
    turn(project, "a", "two")
    start(project, "b")
    turn(project, "b", "three")
    assert project.json("brief")["next"] == ["After three"]


def test_when_either_conversation_may_be_the_writer_both_handoffs_stay(project):
    for session in "ab":
        project.context(session_id=session)
    project.json("handoff", "One", "--next", "Export")
    project.context(session_id="c")
    project.json("handoff", "Two", "--next", "Login")
    assert sorted(project.json("brief")["next"]) == ["Export", "Login"]


@pytest.mark.parametrize("by_agent", [True, False])
def test_a_brief_in_a_persons_terminal_shows_a_conversation_nothing(project, by_agent):
    start(project, "a", "b")
    turn(project, "a", "export")
    project.hook("UserPromptSubmit", session_id="b", prompt="Go on")
    project.run("brief", env={"CLAUDECODE": "1"} if by_agent else None)
    project.json("handoff", "login", "--next", "After login")
    assert ("After export" in project.json("brief")["next"]) != by_agent
