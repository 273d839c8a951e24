"""The real clients from npm, offline, each in a home of its own."""

import json
import os
import shutil
import sys

import pytest

from support import tools
from support.project import LAUNCHER
from support.sandbox import Claude, Sandbox

CODEX = "@openai/codex@0.177.3"
GEMINI = "@google/gemini-cli@0.72.0"


def output(sandbox, project, *command):
    done = sandbox.run(*command, cwd=project.root)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def machine(tmp_path):
    clients = tools.npm_tool("codex", CODEX), tools.npm_tool("gemini", GEMINI)
    node = shutil.which("node", path=tools.INSTALLER_ENV["PATH"])
    sandbox = Sandbox(tmp_path / "machine", *clients, os.path.dirname(node))
    sandbox.env.update(GEMINI_CLI_TRUST_WORKSPACE="true", GEMINI_API_KEY="not-a-real-key")
    return sandbox


def gemini_calls(machine, project, **calls):
    """Gemini CLI with a recorded model that makes these tool calls. Gives the tools' replies."""

    def turn(part):
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        return json.dumps(
            {"method": "generateContentStream", "response": [{"candidates": [candidate]}]}
        )

    parts = [{"functionCall": {"name": f"mcp_brain_{n}", "args": a}} for n, a in calls.items()]
    script = machine.folder / "responses.jsonl"
    script.write_text("\n".join(map(turn, [*parts, {"text": "Done."}])))
    return output(
        machine, project, "gemini", "-p", "Go on", "-m", "gemini-2.5-pro",
        "--fake-responses", script, "--output-format", "stream-json",
    )  # fmt: skip


def test_codex_and_gemini_share_one_memory_after_setup_and_lose_it_after_uninstall(
    machine, project
):
    def run(*command):
        return output(machine, project, *command)

    def codex_calls(tool, **arguments):
        script = tools.ROOT / "tests" / "support" / "codex_call.py"
        return run(sys.executable, script, tool, json.dumps(arguments))

    def codex_servers():
        listed = machine.run("codex", "mcp", "list", "--json").stdout
        return [server["name"] for server in json.loads(listed)]

    assert {"codex", "gemini"} <= set(
        json.loads(run(LAUNCHER, "setup", "--dry-run", "--json"))["agents"]
    )
    run(LAUNCHER, "setup", "codex", "gemini", "--allow-tools")
    run("codex", "mcp", "add", "other", "--", "true")  # Codex rewrites the file that we edited.
    assert codex_servers() == ["brain", "other"]
    assert "## Project Brain" in run("codex", "debug", "prompt-input")
    listed = run("gemini", "mcp", "list")
    assert "brain:" in listed and "Connected" in listed

    codex_calls("handoff", summary="Codex stopped at the lexer")
    replies = gemini_calls(machine, project, brief={}, handoff={"summary": "Gemini finished it"})
    assert "Codex stopped at the lexer" in replies
    assert "Gemini finished it" in codex_calls("brief")

    run(LAUNCHER, "uninstall", "--confirm")
    assert codex_servers() == ["other"]
    assert "No MCP servers" in run("gemini", "mcp", "list")


def test_claude_code_gets_the_whole_loop_without_the_plugin_and_only_once_with_it(
    project, tmp_path
):
    claude = Claude(tmp_path / "machine")
    project.write("a.py", "def f():\n    return 1\n")
    project.add("gotcha", "Never call f twice", "--cite", "a.py#f")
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
