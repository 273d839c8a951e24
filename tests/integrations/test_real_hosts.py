"""The real clients from npm, offline, each in a home of its own."""

import json
import re
import sys

import pytest

from support import tools
from support.other_clients import Codex, Copilot, Gemini, OpenCode
from support.plugin import committed_copy
from support.project import LAUNCHER
from support.sandbox import Claude

CODE = "def verify(token, keys):\n    return any(key.accepts(token) for key in keys)\n"
PROMPT = "Why does the nightly invoice export fail with ECONNRESET?"
ON_PROMPT, ON_READ = "The gateway drops idle sockets.", "Tokens outlive their keys."
# The brief gives only the start of a note that is this long.
OPENING = "This has been so since the first release, and it has surprised several people. " * 3
WARNING = "Your edit changed code"


def step(tool, **arguments):
    return {"tool": tool, "input": arguments}


def claude_steps(file, other, summary):
    return [
        step("Read", file_path=file),
        step("Edit", file_path=file, old_string="any(", new_string="all("),
        step("mcp__brain__handoff", summary=summary),
        step("Write", file_path=other, content="x = 1\n"),
    ]


def codex_steps(file, other, summary):
    def script(tool, given):
        return {"tool": "exec", "input": f"text(await tools.{tool}({json.dumps(given)}))"}

    line = CODE.splitlines()[1]
    change = f"*** Update File: {file}\n@@\n-{line}\n+{line.replace('any(', 'all(')}"
    return [
        script("exec_command", {"cmd": f"cat {file}"}),
        script("apply_patch", f"*** Begin Patch\n{change}\n*** End Patch"),
        script("mcp__brain__handoff", {"summary": summary}),
        script("exec_command", {"cmd": f"echo 'x = 1' > {other}"}),
    ]


def gemini_steps(file, other, summary):
    return [
        step("read_file", file_path=file),
        step("replace", file_path=file, old_string="any(", new_string="all(", instruction="All"),
        step("mcp_brain_handoff", summary=summary),
        step("write_file", file_path=other, content="x = 1\n"),
    ]


def copilot_steps(file, other, summary):
    return [
        step("view", path=file),
        step("edit", path=file, old_str="any(", new_str="all("),
        step("brain-handoff", summary=summary),
        step("create", path=other, file_text="x = 1\n"),
    ]


def opencode_steps(file, other, summary):
    return [
        step("read", filePath=file),
        step("edit", filePath=file, oldString="any(", newString="all("),
        step("brain_handoff", summary=summary),
        step("write", filePath=other, content="x = 1\n"),
    ]


# Each reads a file, edits it, leaves a handoff, and then writes another file.
CLIENTS = {
    "claude": (Claude, claude_steps),
    "codex": (Codex, codex_steps),
    "gemini": (Gemini, gemini_steps),
    "copilot": (Copilot, copilot_steps),
    "opencode": (OpenCode, opencode_steps),
}


def output(sandbox, project, *command):
    done = sandbox.run(*command, cwd=project.root)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def doctor(client, project, name):
    checks = json.loads(client.run(LAUNCHER, "doctor", "--json", cwd=project.root).stdout)["checks"]
    return next(check["message"] for check in checks if check["name"] == name)


def approve_codex_hooks(codex, project):
    assert "wait for your approval" in doctor(codex, project, "hooks-codex")
    output(codex, project, sys.executable, tools.ROOT / "tests/support/codex_approve.py")
    assert "approval" not in doctor(codex, project, "hooks-codex")


@pytest.fixture
def noted(project):
    project.write("signer.py", CODE)
    project.add(
        "decision", "Try each key", "--body", OPENING + ON_READ, "--cite", "signer.py#verify"
    )
    title = "The nightly invoice export fails with ECONNRESET"
    project.write("export.py", "RETRIES = 3\n")
    project.add("gotcha", title, "--body", OPENING + ON_PROMPT, "--cite", "export.py")
    project.json("handoff", "Left by hand")
    project.commit()
    assert ON_PROMPT not in project.json("brief")["text"]
    return project


def go_through_the_loop(client, name, project, previous_handoff):
    """The one scenario. Gives the conversation, and the handoff that it left."""
    project.write("signer.py", CODE)
    summary, file, other = f"Left by {name}", project.root / "signer.py", f"after_{name}.py"
    steps = CLIENTS[name][1](str(file), str(project.root / other), summary)
    options = {"plugin": None} if name == "claude" else {}
    talk = client.converse(project.root, PROMPT, [*steps, {"text": f"{name} is done"}], **options)

    def counts(text):
        return [request.count(text) for request in talk.requests]

    assert counts(previous_handoff) == [1] * 5, name  # Briefed once, and no turn was forced.
    assert counts(ON_PROMPT) == [1] * 5, name
    assert counts(ON_READ)[:2] == [0, 1], name
    assert counts(WARNING) == [0, 0, 1, 1, 1], name
    assert summary in project.titles("list", "--type", "handoff"), name
    assert re.search("brain[-:]wrap|says to wrap up", talk.requests[0]), name  # The skills.
    assert not re.search("brain[-:]reset|delete or reset", talk.requests[0]), name
    assert "Failed" not in talk.stderr, talk.stderr  # How Codex reports a hook.
    assert "The hooks fire" in doctor(client, project, f"hooks-{name}")
    assert not (client.home / ".local/state/project-brain/last-hook-failure.log").exists()
    checkpoint = project.json("brief")["checkpoints"][0]
    assert checkpoint["files"] == [other], name  # The handoff covers the first edit.
    assert checkpoint["answer"] == f"{name} is done"
    return talk, summary


def test_five_clients_go_through_the_loop_and_hand_the_work_on(noted, tmp_path):
    clients, handoff, last = {}, "Left by hand", ""
    for name, (kind, _) in CLIENTS.items():
        client = clients[name] = kind(tmp_path / name)
        if name != "claude":  # Which is not on PATH.
            found = json.loads(output(client, noted, LAUNCHER, "setup", "--dry-run", "--json"))
            assert found["agents"] == [name]
        # Codex must run the tools for their annotations alone.
        output(client, noted, LAUNCHER, "setup", name, *["--allow-tools"] * (name != "codex"))
        if name == "codex":
            approve_codex_hooks(client, noted)
        assert "No hook has fired" in doctor(client, noted, f"hooks-{name}")
        talk, handoff = go_through_the_loop(client, name, noted, handoff)
        assert not last or f"{last} is done" in talk.requests[0]  # Its checkpoint.
        last = name
    assert handoff in clients["claude"].converse(noted.root, "Go on", plugin=None).requests[0]

    for name in ("codex", "copilot"):
        client = clients[name]
        output(client, noted, name, "mcp", "add", "other", "--", "true")  # It rewrites our file.
        output(client, noted, LAUNCHER, "uninstall", "--confirm")
        servers = output(client, noted, name, "mcp", "list", "--json")
        assert "other" in servers and "project-brain" not in servers
    assert handoff not in clients["codex"].converse(noted.root, "Go on").requests[0]


@pytest.mark.parametrize(("name", "install"), [("codex", "add"), ("copilot", "install")])
def test_the_repository_installs_as_a_plugin_of_other_clients(noted, tmp_path, name, install):
    client = CLIENTS[name][0](tmp_path / name)
    output(client, noted, LAUNCHER, "setup", name)  # Left from before, and so there twice.
    output(client, noted, name, "plugin", "marketplace", "add", committed_copy(tmp_path / "source"))
    output(client, noted, name, "plugin", install, "project-brain@project-brain")
    assert "Both the plugin" in doctor(client, noted, f"agent-{name}")
    trusting = ["--dangerously-bypass-hook-trust"] if name == "codex" else []
    first = client.converse(noted.root, "Hello", [], *trusting).requests[0]
    assert first.count("Left by hand") == 1

    output(client, noted, LAUNCHER, "setup", name)  # Takes out what the plugin now brings.
    assert not list(client.home.glob(".agents/skills/*/SKILL.md"))
    if name == "codex":
        approve_codex_hooks(client, noted)
    talk, _ = go_through_the_loop(client, name, noted, "Left by hand")
    assert "${CLAUDE_PLUGIN_ROOT} stands for /" in talk.requests[0]


def test_headless_gemini_keeps_the_first_prompt_and_one_brief_on_resuming(noted, tmp_path):
    gemini = Gemini(tmp_path / "gemini")
    output(gemini, noted, LAUNCHER, "setup", "gemini")
    gemini.converse(noted.root, PROMPT)
    resumed = gemini.converse(noted.root, "Go on", [], "--resume", "latest").requests[0]
    assert [resumed.count(text) for text in (PROMPT, "Left by hand", ON_PROMPT)] == [1, 1, 1]


def test_copilot_is_briefed_again_after_compaction(noted, tmp_path):
    copilot = Copilot(tmp_path / "copilot")
    output(copilot, noted, LAUNCHER, "setup", "copilot")
    copilot.env["COPILOT_PROVIDER_MAX_PROMPT_TOKENS"] = "30000"
    long = step("bash", command="seq 100000 102500", description="d")
    requests = copilot.converse(noted.root, PROMPT, [long] * 6).requests
    messages = [message for request in requests for message in json.loads(request)["messages"]]
    assert "tool" in [message["role"] for message in messages if "Left by hand" in str(message)]


def test_gemini_is_briefed_again_after_compaction(noted, tmp_path):
    gemini = Gemini(tmp_path / "gemini")
    output(gemini, noted, LAUNCHER, "setup", "gemini")
    long = step("run_shell_command", command="seq 100000 102500")
    gemini.converse(noted.root, PROMPT, [long])
    short = step("run_shell_command", command="true")
    steps = [{**short, "input tokens": 900_000}, short, short]
    requests = gemini.converse(noted.root, "Go on", steps, "--resume", "latest").requests
    assert [request.count("Left by hand") for request in requests] == [1, 0, 1, 1]


def test_claude_code_gets_the_whole_loop_without_the_plugin_and_only_once_with_it(
    project, tmp_path
):
    claude = Claude(tmp_path / "machine")
    project.write("a.py", "def f():\n    return 1\n")
    project.add("gotcha", "Calling f", "--body", OPENING + "Never call f twice", "--cite", "a.py#f")
    project.json("handoff", "Stopped at the lexer")
    output(claude, project, LAUNCHER, "setup", "claude", "--allow-tools")
    steps = [
        {"tool": "mcp__brain__handoff", "input": {"summary": "Wrapped with no plugin"}},
        {"tool": "Read", "input": {"file_path": str(project.root / "a.py")}},
    ]
    talk = claude.converse(project.root, "/wrap", steps, plugin=None)
    first, last = talk.requests[0], talk.requests[-1]
    assert first.count("Stopped at the lexer") == 1
    assert "Record what was settled" in first and "## Project Brain" in first
    assert "PostToolUse" in last and last.count("Never call f twice") > first.count(
        "Never call f twice"
    )
    assert talk.result["permission_denials"] == []
    assert "Wrapped with no plugin" in project.titles("list", "--type", "handoff")

    settings = claude.home / ".claude" / "settings.json"
    enabled = {"enabledPlugins": {"project-brain@project-brain": True}}
    settings.write_text(json.dumps({**json.loads(settings.read_text()), **enabled}))
    output(claude, project, LAUNCHER, "setup", "claude")
    first = claude.converse(project.root, "Hello").requests[0]
    assert first.count("Wrapped with no plugin") == 1 and "mcp__brain__" not in first
    assert "mcp__plugin_project-brain_brain__" in first
