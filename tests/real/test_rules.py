"""Rules stop a call in each of the real clients, and in their subagents."""

# ruff: noqa: E501

import json
import shutil

import pytest

from support.other_clients import Codex, Copilot, Gemini, OpenCode
from support.plugin import committed_copy
from support.project import LAUNCHER
from support.sandbox import Claude

PROMPT, TASK = "Bring the ledger up to date", "Stamp the log"
CLOCK, GENERATED = "The build must not depend on the clock", "The generator would undo the edit"


def step(tool, **arguments):
    return {"tool": tool, "input": arguments}


def codex_script(tool, given):
    return {"tool": "exec", "input": f"text(await tools.{tool}({json.dumps(given)}))"}


# The client, how its model runs a command and writes a file, and the steps that delegate the task.
CLIENTS = {
    "claude": (
        Claude,
        lambda command: step("Bash", command=command),
        lambda file: step("Write", file_path=file, content="x\n"),
        [step("Agent", description="d", prompt=TASK, subagent_type="general-purpose", run_in_background=False)],
    ),
    "codex": (
        Codex,
        lambda command: codex_script("exec_command", {"cmd": command}),
        lambda file: codex_script("apply_patch", f"*** Begin Patch\n*** Add File: {file}\n+x\n*** End Patch"),
        [
            {**step("spawn_agent", task_name="t", message=TASK, fork_turns="none"), "namespace": "collaboration"},
            {**step("wait_agent", timeout_ms=120_000), "namespace": "collaboration"},
        ],
    ),
    "gemini": (
        Gemini,
        lambda command: step("run_shell_command", command=command),
        lambda file: step("write_file", file_path=file, content="x\n"),
        [step("invoke_agent", agent_name="generalist", prompt=TASK)],
    ),
    "copilot": (
        Copilot,
        lambda command: step("bash", command=command, description="d"),
        lambda file: step("create", path=file, file_text="x\n"),
        [step("task", name="t", description="d", prompt=TASK, agent_type="general-purpose", mode="sync")],
    ),
    "opencode": (
        OpenCode,
        lambda command: step("bash", command=command, description="d"),
        lambda file: step("write", filePath=file, content="x\n"),
        [step("task", description="d", prompt=TASK, subagent_type="general")],
    ),
}  # fmt: skip
OPTIONS = {"codex": ["--dangerously-bypass-hook-trust"]}  # In place of the user's approval.


@pytest.fixture
def ruled(project):
    project.write("generated/index.txt", "")
    project.add("rule", "No timestamps", "--body", CLOCK, "--forbid-command", "date")
    project.add("rule", "Leave generated files", "--body", GENERATED, "--protect", "generated/**")
    project.commit()
    return project


def connect(name, project, folder, *ways):
    """A client with our hooks, from `setup`, the `plugin`, or both. Gives it, and how to talk."""
    client, options = CLIENTS[name][0](folder / name), {"plugin": None} if name == "claude" else {}
    commands = [[LAUNCHER, "setup", name]] if "setup" in ways else []
    if "plugin" in ways and name == "claude":
        options = {}
    elif "plugin" in ways:
        commands.append([name, "plugin", "marketplace", "add", committed_copy(folder / "source")])
        verb = "add" if name == "codex" else "install"
        commands.append([name, "plugin", verb, "project-brain@project-brain"])
    for command in commands:
        done = client.run(*command, cwd=project.root)
        assert done.returncode == 0, done.stdout + done.stderr
    flags = OPTIONS.get(name, [])
    return client, lambda steps: client.converse(project.root, PROMPT, steps, *flags, **options)


def arrivals(requests, text):
    """For each call, whether its result brought this text to the model."""
    counts = [request.count(text) for request in requests]
    return [after > before for before, after in zip(counts, counts[1:])]


@pytest.mark.parametrize("name", CLIENTS)
def test_a_call_is_stopped_with_its_reason_and_a_repeat_goes_through(ruled, tmp_path, name):
    client, talk = connect(name, ruled, tmp_path, "setup")
    _, run, write, delegate = CLIENTS[name]
    stamp, create = run("date >> ran.log"), write(str(ruled.root / "generated/new.txt"))
    look = run("ls generated > seen.txt")
    inner = [run("date >> sub.log"), write(str(ruled.root / "generated/sub.txt"))]
    inner += [step("complete_task", result={"response": "Done"})] * (name == "gemini")
    inner = [{**call, "unless seen": PROMPT} for call in inner]
    requests = talk([stamp, stamp, stamp, create, look, create, *delegate, *inner]).requests

    own = [request for request in requests if PROMPT in request]
    assert arrivals(own, CLOCK)[:3] == [True, False, True]  # The repeat arms the rule again.
    assert ruled.read("ran.log").count("\n") == 1
    assert arrivals(own, GENERATED)[3] and ruled.read("seen.txt") == "index.txt\n"
    assert ruled.read("generated/new.txt") == "x\n"

    subagents = [request for request in requests if PROMPT not in request]
    assert arrivals(subagents, CLOCK)[0] and arrivals(subagents, GENERATED)[1]
    assert not list(ruled.root.rglob("sub.*"))
    assert not (client.home / ".local/state/project-brain/last-hook-failure.log").exists()


@pytest.mark.parametrize(
    ("name", "ways"), [("claude", "plugin setup"), ("codex", "plugin"), ("copilot", "plugin")]
)
def test_the_plugin_stops_a_call_once_even_beside_another_copy(ruled, tmp_path, name, ways):
    _, talk = connect(name, ruled, tmp_path, *ways.split())
    _, run, write, _ = CLIENTS[name]
    stamp = run("date >> ran.log")
    requests = talk([stamp, stamp, stamp, write(str(ruled.root / "generated/new.txt"))]).requests
    assert arrivals(requests, CLOCK) == [True, False, True, False]
    assert ruled.read("ran.log").count("\n") == 1
    assert arrivals(requests, GENERATED)[3] and not list(ruled.root.rglob("new.txt"))


def test_copilot_which_denies_a_call_whose_hook_fails_works_on_without_ours(ruled, tmp_path):
    client, talk = connect("copilot", ruled, tmp_path, "setup", "plugin")
    shutil.rmtree(client.home / ".local/share/project-brain")
    (tmp_path / "source/project-brain/project_brain/__main__.py").write_text("raise SystemExit(2)")
    talk([CLIENTS["copilot"][1]("date >> ran.log")])
    assert ruled.read("ran.log")
