"""The real Claude Code client, against a scripted model."""

import json
import re
import sys
from pathlib import Path

import pytest

from support import tools
from support.plugin import committed_copy
from support.project import LAUNCHER, Project
from support.sandbox import SERVER, Claude, brain_tool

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


def test_add_is_the_one_tool_that_the_model_need_not_search_for(claude, project):
    claude.env["ENABLE_TOOL_SEARCH"] = "true"  # The default, at Anthropic's own address.
    request = json.loads(claude.converse(project.root, "Hello").requests[0])
    loaded = [tool for tool in request["tools"] if not tool.get("defer_loading")]
    (add,) = [tool for tool in loaded if tool["name"].startswith(SERVER)]
    assert add["name"] == f"{SERVER}__add" and "cite" in add["input_schema"]["properties"]


def test_a_teammates_settings_do_not_silence_the_hooks_from_setup(claude, project, tmp_path):
    def briefs(root=project.root):
        return claude.converse(root, "Go on", plugin=None).requests[0].count("Left by hand")

    project.json("handoff", "Left by hand")
    project.write(
        ".claude/settings.json", '{"enabledPlugins": {"project-brain@project-brain": true}}'
    )
    project.commit()
    assert claude.run(LAUNCHER, "setup", "claude", cwd=project.root).returncode == 0
    assert briefs() == 1

    source = committed_copy(tmp_path / "served" / "brain.git")
    serve = [sys.executable, Path(__file__).with_name("serve_git.py"), source]
    claude.run(*serve, claude.program, "plugin", "marketplace", "add")
    install = ["plugin", "install", "project-brain@project-brain", "--scope", "project"]
    assert claude.run(claude.program, *install, cwd=project.root).returncode == 0
    project.git("worktree", "add", tmp_path / "side", "-f", "main")
    project.git("clone", ".", tmp_path / "clone")  # Where it is enabled, and not installed.
    assert [briefs(), briefs(tmp_path / "side"), briefs(tmp_path / "clone")] == [1, 1, 1]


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


def bash(command):
    return {"tool": "Bash", "input": {"command": command}}


@pytest.fixture
def unbriefed(project):
    """Too long for the brief to give whole, so its last words can only come from a push."""
    body = "Old keys stay in the list. " * 10 + "Empty lists reject silently."
    project.add("bug", "Rotation drops keyrings", "--body", body, "--cite", "signer.py#verify")
    project.commit()
    return "Empty lists reject silently."


def test_a_prompt_brings_its_note_and_the_person_is_told(claude, project, unbriefed):
    assert unbriefed not in claude.converse(project.root, "Run the tests.").requests[0]
    events = ("--output-format", "stream-json", "--verbose")
    talk = claude.converse(project.root, "Why does rotation drop keyrings?", (), *events)
    assert unbriefed in talk.requests[0]
    for line in ("Project Brain: briefed the agent", "Project Brain: gave the agent"):
        assert line in talk.stdout and line not in talk.requests[0]


def test_cat_brings_the_note(claude, project, unbriefed):
    requests = claude.converse(project.root, "Look.", [bash("ls"), bash("cat signer.py")]).requests
    assert [unbriefed in request for request in requests] == [False, False, True]


def test_a_script_that_names_no_file_brings_the_warning(claude, project, unbriefed):
    script = (
        "python3 - <<'E'\nimport glob\nfor name in glob.glob('*.py'):\n"
        "    text = open(name).read()\n    open(name, 'w').write(text.replace('any(', 'all('))\nE"
    )
    requests = claude.converse(project.root, "Tighten it.", [bash("ls"), bash(script)]).requests
    assert "all(" in project.read("signer.py")
    assert ["Your edit changed code" in request for request in requests] == [False, False, True]
    assert "Old keys stay in the list." in requests[-1]


def test_a_failure_and_a_plan_bring_their_notes_and_a_search_is_not_repeated(claude, project):
    project.add("bug", "Parallel runs", "--body", "They fail with: the vault is sealed tight.")
    project.add("bug", "Kafka queue", "--body", "Nobody can operate the broker.")
    project.add("bug", "Empty key lists", "--body", "They reject silently.", "--cite", "signer.py")
    plan = {
        "file_path": "{plan file}",
        "content": "# Plan\n\nPut the queue on a Kafka broker.\n",
    }
    steps = [
        bash("sh -c 'echo error: the vault is sealed tight >&2; exit 3'"),
        brain_tool("search", query="reject silently"),
        bash("cat signer.py"),
    ]
    requests = claude.converse(project.root, "Go on.", steps).requests
    assert ["match this failure" in request for request in requests] == [False, True, True, True]
    assert "They reject silently." in requests[2] and "Notes on signer.py" not in requests[3]
    steps = [{"tool": "Write", "input": plan}]
    requests = claude.converse(project.root, "Go on.", steps, "--permission-mode", "plan").requests
    assert ["Nobody can operate" in request for request in requests] == [False, True]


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


def test_a_turn_that_the_api_refuses_to_finish_leaves_a_checkpoint(claude, project):
    steps = [bash("echo 'x = 1' > tax.py"), *[{"error": "Usage limit reached."}] * 5]
    with pytest.raises(AssertionError, match="Usage limit reached"):
        claude.converse(project.root, "Rewrite the tax parser", steps)
    (checkpoint,) = project.json("brief")["checkpoints"]
    assert (checkpoint["goal"], checkpoint["files"]) == ("Rewrite the tax parser", ["tax.py"])
    assert not checkpoint["answer"]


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
