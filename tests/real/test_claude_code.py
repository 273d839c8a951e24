"""The real Claude Code client, against a scripted model."""

import json
import re
import sys
from pathlib import Path

import pytest

from support import tools
from support.plugin import committed_copy
from support.project import Project
from support.sandbox import Claude, brain_tool

CODE = "def verify(token, keys):\n    return any(key.accepts(token) for key in keys)\n"
RECORD = [
    brain_tool(
        "add",
        kind="decision",
        title="Verify with every key",
        body="Tokens outlive keys.",
        cite=["signer.py#verify"],
    ),
    brain_tool(
        "handoff",
        summary="Signing works.",
        next=["Add the rotate command"],
        blocked=["No staging keys"],
    ),
]
REMEMBERED = ("Verify with every key", "Add the rotate command", "No staging keys")


@pytest.fixture
def claude(tmp_path, project):
    project.write("signer.py", CODE)
    project.commit()
    return Claude(tmp_path / "sandbox")


def test_the_plugin_validates(claude):
    for path in (tools.ROOT, tools.ROOT / ".claude-plugin/plugin.json"):
        done = claude.run(claude.program, "plugin", "validate", "--strict", path)
        assert done.returncode == 0, done.stdout + done.stderr


def test_after_a_wrap_the_next_conversation_already_knows(claude, project):
    first = claude.converse(project.root, "/wrap", RECORD)
    assert "The next agent has none of this conversation" in first.requests[0]
    assert not [fact for fact in REMEMBERED if fact in first.requests[0]]
    second = claude.converse(project.root, "Carry on.")
    assert [fact for fact in REMEMBERED if fact in second.requests[0]] == list(REMEMBERED)
    assert project.json("read", "Verify with every key")["frontmatter"]["agent"] == "claude-code"


def test_a_note_arrives_with_its_file_and_a_warning_with_an_edit(claude, project):
    project.add(
        "bug", "Empty key lists", "--body", "They reject silently.", "--cite", "signer.py#verify"
    )
    file = str(project.root / "signer.py")
    steps = [
        {"tool": "Read", "input": {"file_path": file}},
        {"tool": "Edit", "input": {"file_path": file, "old_string": "any(", "new_string": "all("}},
    ]
    requests = claude.converse(project.root, "Tighten verify.", steps).requests
    assert ["They reject silently." in request for request in requests] == [False, True, True]
    assert ["Your edit changed code" in request for request in requests] == [False, False, True]


def test_a_subagent_gets_the_brief_and_its_own_recall(claude, project):
    project.add("bug", "Empty key lists", "--body", "They reject silently.", "--cite", "signer.py")
    project.json("handoff", "Signing works.", "--next", "Add the rotate command")
    read = {"tool": "Read", "input": {"file_path": str(project.root / "signer.py")}}
    task = {
        "description": "Look",
        "prompt": "Inspect the signer.",
        "subagent_type": "general-purpose",
    }
    steps = [read, {"tool": "Agent", "input": {**task, "run_in_background": False}}, read]
    requests = claude.converse(project.root, "Delegate this.", steps).requests
    subagent = [request for request in requests if "Delegate this." not in request]
    assert "Add the rotate command" in subagent[0]
    assert ["They reject silently." in request for request in subagent] == [False, True]


def test_a_write_follows_the_agent_into_a_worktree(claude, project):
    claude.converse(
        project.root,
        "Work apart.",
        [{"tool": "EnterWorktree", "input": {"name": "side"}}, RECORD[0]],
    )
    side = Project(project.root / ".claude/worktrees/side")
    assert side.titles("list", "--type", "decision") == ["Verify with every key"]
    assert not (project.root / ".brain/records").exists()


@pytest.mark.parametrize("source", ["git URL", "folder"])
def test_it_installs_as_a_marketplace_plugin(claude, project, tmp_path, source):
    plugin = committed_copy(tmp_path / "served" / "brain.git")
    add = [claude.program, "plugin", "marketplace", "add"]
    if source == "git URL":
        done = claude.run(sys.executable, Path(__file__).with_name("serve_git.py"), plugin, *add)
    else:
        done = claude.run(*add, "./", cwd=plugin)
    assert done.returncode == 0, done.stdout + done.stderr
    readme = (tools.ROOT / "README.md").read_text()
    done = claude.run(claude.program, *re.search(r"claude (plugin install \S+)", readme)[1].split())
    assert done.returncode == 0, done.stdout + done.stderr
    if source == "git URL":
        plugin.rename(tmp_path / "gone")
    claude.converse(project.root, "Remember this.", RECORD, plugin=None)
    first_request = claude.converse(project.root, "Carry on.", plugin=None).requests[0]
    assert [fact for fact in REMEMBERED if fact in first_request] == list(REMEMBERED)
    assert "project-brain:wrap" in json.dumps(first_request)
