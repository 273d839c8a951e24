import json
import os
import shutil
import subprocess
import sys

import pytest

from support.mcp_client import McpClient
from support.plugin import committed_copy, server_command
from support.project import Project, hook_command, hook_failure
from support.tools import ROOT

EVENTS = list(json.loads((ROOT / "hooks/hooks.json").read_text())["hooks"])


def fire_all(project, cwd):
    tool = {"tool_name": "Read", "tool_input": {"file_path": str(project.root / "src/deep/a.py")}}
    return [project.hook(event, cwd=str(project.root / cwd), **tool) for event in EVENTS]


def test_with_no_brain_hooks_say_and_create_nothing(folder, home):
    folder.git("init", "-q")
    folder.write("src/deep/a.py", "")
    before = set(folder.root.rglob("*")), set(home.rglob("*"))
    for cwd in (".", "src/deep", ".git/refs"):
        assert not any(fire_all(folder, cwd))
    assert (set(folder.root.rglob("*")), set(home.rglob("*"))) == before


def test_hooks_leave_no_stray_file_wherever_the_agent_stands(project):
    project.write("src/deep/a.py", "")
    project.commit()
    refs = set((project.root / ".git/refs").rglob("*"))
    for cwd in ("src/deep", ".git/refs"):
        assert "No handoff yet" in fire_all(project, cwd)[0]["additionalContext"]
    assert [path for path in project.snapshot() if not path.startswith(".brain/")] == [
        "src/deep/a.py"
    ]
    assert set((project.root / ".git/refs").rglob("*")) == refs
    assert project.git("status", "--porcelain") == hook_failure() == ""


@pytest.mark.parametrize("event", EVENTS)
def test_a_missing_script_cannot_block_the_session(project, tmp_path, event):
    (tmp_path / "plugin/hooks").mkdir(parents=True)
    shutil.copy(ROOT / "hooks/hooks.json", tmp_path / "plugin/hooks")
    assert project.hook(event, plugin=tmp_path / "plugin") == {}
    assert f"hook {event} could not start" in hook_failure()


@pytest.mark.parametrize(
    ("words", "stdin"), [(["SessionStart", "--bogus"], "{}"), ([], ""), (["SessionStart"], "[{")]
)
def test_a_wrong_call_exits_0_and_doctor_shows_it(project, words, stdin):
    done = project.run("hook", *words, stdin=stdin)
    assert (done.returncode, done.stdout) == (0, "")
    assert "Error" in hook_failure().splitlines()[-1]
    assert "last-hook-failure.log" in project.run("doctor").stdout


def test_an_unknown_event_is_not_a_failure(project):
    assert project.run("hook", "SomethingNew", stdin="{}").stdout == hook_failure() == ""


def test_unreadable_settings_are_not_mistaken_for_an_empty_memory(project):
    project.write(".brain/brain.json", '{"format": 2}')
    assert "Upgrade Project Brain" in project.context()


@pytest.fixture
def shims(tmp_path):
    """A folder for the front of PATH, whose Pythons do not run."""
    programs = Project(tmp_path / "shims")
    for name in ("python3", "python"):
        programs.write(name, "#!/bin/sh\nexit 49\n").chmod(0o755)
    for name in ("sh", "git", "mkdir"):
        (programs.root / name).symlink_to(shutil.which(name))
    return programs.root


@pytest.mark.parametrize("good", ["shims/python", "My bin/python3", "My bin/python3.12"])
def test_a_python3_that_does_not_run_is_passed_over(project, tmp_path, shims, good):
    (tmp_path / "My bin").mkdir()
    (tmp_path / good).unlink(missing_ok=True)
    (tmp_path / good).symlink_to(os.path.realpath(sys.executable))
    env = {**os.environ, "PATH": f"{shims}:{tmp_path}/My bin"}
    assert "No handoff yet" in project.context(env=env)
    with McpClient(project.root, server_command(ROOT), env) as client:
        assert "No handoff yet" in client.call("brief")
    env["PATH"] += os.pathsep + os.defpath
    (tmp_path / "project-brain-lint").symlink_to(ROOT / "bin" / "project-brain-lint")
    assert "No handoff yet" in project.shell("project-brain", "brief", env=env)
    assert "issues" in project.shell("project-brain-lint", "--json", folder=tmp_path, env=env)


@pytest.mark.parametrize(("event", "tells"), [("SessionStart", True), ("PreToolUse", False)])
def test_with_no_python_the_person_is_told_once_and_nothing_is_blocked(shims, event, tells):
    env = {**os.environ, "PATH": str(shims), "CLAUDE_PLUGIN_ROOT": str(ROOT)}
    said = subprocess.check_output(["sh", "-c", hook_command(event)], env=env, input="", text=True)
    assert "Python 3.9" in json.loads(said)["systemMessage"] if tells else said == ""
    assert f"hook {event} could not start" in hook_failure()


def test_a_clone_with_crlf_and_spaces_in_its_path_runs(project, tmp_path):
    plugin = tmp_path / "My Plugins" / "it's $here"
    source = committed_copy(tmp_path / "source")
    subprocess.run(["git", "clone", "-q", "-c", "core.autocrlf=true", source, plugin], check=True)
    for event in EVENTS:
        project.context(event, plugin=plugin)
    assert "No handoff yet" in project.context(plugin=plugin)
    assert subprocess.run([plugin / "bin/project-brain", "list"], cwd=project.root).returncode == 0
    with McpClient(project.root, server_command(plugin)) as client:
        assert "Architecture" in client.call("search")


def test_our_tools_are_told_where_the_agent_stands(project):
    call = {"tool_name": "mcp__brain__add", "tool_input": {"title": "T"}}
    assert project.hook("PreToolUse", **call)["updatedInput"] == {
        "title": "T",
        "cwd": str(project.root),
    }
    assert project.hook("PreToolUse", **{**call, "tool_input": {"cwd": "/chosen"}}) == {}
    assert project.hook("PreToolUse", **{**call, "tool_name": "mcp__other__add"}) == {}
