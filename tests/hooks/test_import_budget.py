"""A hook runs on every tool call, and pays for each module that it imports."""

import json
import re
import subprocess
import sys

import pytest

from support.project import LAUNCHER

HEAVY = {
    "argparse", "asyncio", "dataclasses", "email", "http", "inspect", "logging", "pathlib",
    "shutil", "tempfile", "typing", "urllib",
}  # fmt: skip
NEVER = {
    "project_brain." + package
    for package in "cli codemap commands health importers integrations lint mcp viewer".split()
}
NOT_IF_SILENT = {"contextlib", "hashlib", "subprocess"}


def imported(project, event, **payload):
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-X", "importtime", LAUNCHER, "hook", event],
        input=json.dumps({"session_id": "one", "cwd": str(project.root), **payload}),
        capture_output=True,
        text=True,
        check=True,
    )
    return set(re.findall(r"\| +([\w.]+)$", done.stderr, re.M)), done.stdout


def read(path):
    return {"tool_name": "Read", "tool_input": {"file_path": path}}


def shell(command):
    return {"tool_name": "Bash", "tool_input": {"command": command}}


@pytest.fixture
def noted(project):
    project.write("src/a.py", "def verify(token):\n    return token.ok\n")
    project.write("src/b.py", "x = 1\n")
    project.add("decision", "Verify first", "--body", "Why.", "--cite", "src/a.py#verify")
    project.commit()
    project.context(session_id="earlier")
    return project


@pytest.mark.parametrize(
    "event, payload, speaks",
    [
        ("SessionStart", {}, True),
        ("SubagentStart", {}, True),
        ("PreToolUse", {"tool_name": "mcp__brain__search", "tool_input": {}}, True),
        ("PostToolUse", read("src/a.py"), True),
        ("PostToolUse", shell("sed -n 2p src/a.py"), True),
        ("PostToolUseFailure", {**shell("make"), "error": "No such rule"}, False),
        ("UserPromptSubmit", {"prompt": "Call verify() last, in src/a.py"}, True),
        ("Stop", {"last_assistant_message": "Done."}, False),
        ("SessionEnd", {}, False),
    ],
)
def test_no_hook_imports_a_heavy_module(noted, event, payload, speaks):
    modules, output = imported(noted, event, **payload)
    assert bool(output) == speaks
    assert "project_brain.hooks.dispatch" in modules
    assert modules & (HEAVY | NEVER) == set()


def test_a_read_that_has_no_notes_loads_neither_a_lexer_nor_a_way_to_start_git(noted):
    imported(noted, "PostToolUse", **read("src/b.py"))
    modules, output = imported(noted, "PostToolUse", **read("src/b.py"))
    assert not output
    assert "project_brain.index.catalog" in modules
    assert (
        modules & {"subprocess", "project_brain.citations.syntax", "project_brain.search"} == set()
    )


@pytest.mark.parametrize("payload", [read("src/b.py"), shell("npm test"), shell("cat src/b.py")])
def test_a_silent_hook_neither_hashes_nor_starts_git(noted, payload):
    for _ in range(2):
        modules, output = imported(noted, "PostToolUse", **payload)
    assert not output and modules & NOT_IF_SILENT == set()


@pytest.mark.parametrize(
    "event, payload",
    [
        ("PreToolUse", {**shell("npm test"), "session_id": "ses_Mixed"}),
        ("UserPromptSubmit", {"prompt": "Rename the helper that formats dates"}),
        ("Stop", {"last_assistant_message": "Done."}),
    ],
)
def test_nor_does_one_before_a_call_or_between_turns(noted, event, payload):
    for _ in range(2):
        modules, output = imported(noted, event, **payload)
    assert not output and modules & NOT_IF_SILENT == set()


def test_a_folder_with_no_brain_opens_no_index(folder):
    modules, _ = imported(folder, "PostToolUse", **read("a.py"))
    assert "project_brain.hooks.dispatch" in modules
    assert modules & {"sqlite3", "hashlib", "subprocess", "project_brain.context.pipeline"} == set()
