"""Each host's payloads, as recorded from the real client or, for the editors, as documented."""

# ruff: noqa: E501

import json
import os
import re
import threading

import pytest

from project_brain.hosts import hook_caller
from project_brain.hosts.hook_event import HookAnswer

PATCH = (
    "*** Begin Patch\n*** Update File: a.py\n@@\n-1\n+2\n*** Add File: b c.py\n+x\n*** End Patch"
)
AFTER_TOOL = {"gemini": "AfterTool", "opencode": "AfterTool", "cursor": "postToolUse"}
BEFORE_TOOL = {"gemini": "BeforeTool", "opencode": "BeforeTool", "cursor": "preToolUse"}


def call(name, given, **rest):
    return {"tool_name": name, "tool_input": given, **rest}


def copilot_result(text):
    return {"tool_result": {"result_type": "success", "text_result_for_llm": text}}


READ = {"action": "read", "files": ["a.py"], "lines": None}
RANGE = {**READ, "lines": (3, 7)}
EDIT, BOTH = {"action": "edit", "files": ["a.py"]}, {"action": "edit", "files": ["a.py", "b c.py"]}
RAN = {"action": "shell", "command": "make", "output": "boom"}
FAILED = {**RAN, "failed": True}
OURS, NOTHING = {"action": "brain", "name": "handoff"}, {"action": "other", "files": []}
MAKE = {"command": "make"}
CALLS = [
    ("claude", call("Bash", MAKE, tool_response={"stdout": "boom"}), RAN),
    ("claude", call("NotebookEdit", {"notebook_path": "a.py"}), EDIT),
    ("codex", call("Bash", MAKE, tool_response="boom"), {**RAN, "failed": None}),
    ("codex", call("apply_patch", {"command": PATCH}), BOTH),
    ("codex", call("apply_patch", {"command": "*** Update File: a.py\n*** Move to: b c.py\n"}), BOTH),
    ("codex", call("apply_patch", {"command": "*** Delete File: a.py\n"}), EDIT),
    ("codex", call("mcp__brain__handoff", {}, tool_response={"content": [{"text": "Added"}]}), {**OURS, "output": "Added"}),
    ("codex", call("mcp__files__write", {"file_path": "a.py"}), NOTHING),
    ("gemini", call("read_file", {"file_path": "a.py"}), READ),
    ("gemini", call("read_file", {"file_path": "a.py", "start_line": 3, "end_line": 7}), RANGE),
    ("gemini", call("read_file", {"file_path": "a.py"}, tool_response={"error": {"message": "No"}}), NOTHING),
    ("gemini", call("replace", {"file_path": "a.py"}, tool_response={"returnDisplay": {"originalContent": "1"}}), {**EDIT, "before": "1"}),
    ("gemini", call("run_shell_command", MAKE, tool_response={"llmContent": "Output: boom\nExit Code: 3\nProcess Group PGID: 9", "returnDisplay": "boom"}), FAILED),
    ("gemini", call("run_shell_command", MAKE, tool_response={"llmContent": "Output: boom", "returnDisplay": "boom"}), {**RAN, "failed": False}),
    ("gemini", call("mcp_brain_handoff", {}), OURS),
    ("copilot", call("Read", {"path": "a.py", "view_range": [1, -1]}), READ),
    ("copilot", call("Read", {"path": "a.py", "view_range": [3, 7]}), RANGE),
    ("copilot", call("Write", {"path": "a.py"}), EDIT),
    ("copilot", call("Edit", PATCH), BOTH),
    ("copilot", call("Bash", MAKE, **copilot_result("boom\n<shellId: 0 completed with exit code 3>")), FAILED),
    ("copilot", call("Bash", MAKE, **copilot_result("boom\n<shellId: 0 completed with exit code 0>")), {**RAN, "failed": False}),
    ("copilot", call("brain-handoff", {}), OURS),
    ("opencode", {"tool": "read", "args": {"filePath": "a.py", "offset": 3, "limit": 5}}, RANGE),
    ("opencode", {"tool": "apply_patch", "args": {"patchText": PATCH}}, BOTH),
    ("opencode", {"tool": "bash", "args": MAKE, "output": "boom", "exit": 3}, FAILED),
    ("opencode", {"tool": "brain_handoff", "isError": True}, {**OURS, "failed": True}),
    ("cursor", call("Read", {"file_path": "a.py"}), READ),
    ("cursor", call("Write", {"file_path": "a.py"}), EDIT),
    ("cursor", call("Shell", MAKE, tool_output='{"exitCode":1,"stdout":"boom"}'), FAILED),
    ("cursor", call("MCP:handoff", '{"summary": "x"}'), {**OURS, "arguments": {"summary": "x"}}),
    ("cursor", call("MCP:user-brain:handoff", {}), OURS),
    ("cursor", call("Delete", {"path": "a.py"}), EDIT),
    ("cursor", call("Grep", {"file_path": "a.py"}), NOTHING),
    ("vscode", call("read_file", {"filePath": "a.py", "startLine": 3, "endLine": 7}), RANGE),
    ("vscode", call("multi_replace_string_in_file", {"replacements": [{"filePath": "a.py"}, {"filePath": "b c.py"}]}), BOTH),
    ("vscode", call("editFiles", {"files": ["a.py"]}), EDIT),
    ("vscode", call("run_in_terminal", MAKE, tool_response="boom"), {**RAN, "failed": None}),
    ("vscode", call("get_errors", {"filePath": "a.py"}), NOTHING),
]  # fmt: skip


def tool_use(host, payload, cwd):
    name = AFTER_TOOL.get(host, "PostToolUse")
    return hook_caller.dialect(host).event_of(name, {**payload, "cwd": str(cwd)}, "").tool


@pytest.mark.parametrize(("host", "payload", "expected"), CALLS)
def test_a_tool_call_in_neutral_terms(tmp_path, host, payload, expected):
    use = vars(tool_use(host, payload, tmp_path))
    use["files"] = [os.path.relpath(file, tmp_path) for file in use["files"]]
    assert {key: use[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("host", "payload", "expected"), [row for row in CALLS if row[2]["action"] in ("shell", "edit")]
)
def test_a_proposed_call_reads_like_the_finished_one_and_has_a_hook(
    tmp_path, host, payload, expected
):
    name, dialect = BEFORE_TOOL.get(host, "PreToolUse"), hook_caller.dialect(host)
    given = {
        key: payload[key] for key in ("tool_name", "tool_input", "tool", "args") if key in payload
    }
    event = dialect.event_of(name, given, str(tmp_path))
    finished = tool_use(host, payload, tmp_path)
    assert event.moment == "before_tool" and event.tool.arguments
    for field in ("action", "command", "files", "arguments"):
        assert getattr(event.tool, field) == getattr(finished, field)
    if hasattr(dialect, "settings_entry"):
        assert re.search(dialect.settings_entry(name, "")["matcher"], payload["tool_name"])


@pytest.mark.parametrize(
    ("host", "payload"),
    [
        ("gemini", call("run_shell_command", {**MAKE, "dir_path": "sub"})),
        ("opencode", {"tool": "bash", "args": {**MAKE, "workdir": "sub"}}),
        ("cursor", call("Shell", {**MAKE, "working_directory": "/project/sub"})),
    ],
)
def test_a_command_is_in_its_own_working_folder(host, payload):
    event = hook_caller.dialect(host).event_of(BEFORE_TOOL[host], payload, "/project")
    assert event.cwd == "/project/sub"


def test_the_editors_get_a_denial_in_their_documented_form_and_never_an_approval():
    cursor, vscode = hook_caller.dialect("cursor").reply, hook_caller.dialect("vscode").reply
    denial, passing = HookAnswer(denial="Use pnpm"), HookAnswer("Note", message="Overridden")
    said = cursor("preToolUse", denial)
    assert (said["permission"], said["agent_message"]) == ("deny", "Use pnpm")
    assert cursor("preToolUse", passing) == cursor("PreToolUse", passing) == {}
    said = vscode("PreToolUse", denial)
    for part in (said, said["hookSpecificOutput"]):
        assert (part["permissionDecision"], part["permissionDecisionReason"]) == (
            "deny",
            "Use pnpm",
        )
    said = vscode("PreToolUse", passing)
    assert said["systemMessage"] == "Overridden" and "permission" not in str(said)


@pytest.mark.parametrize("host", ["claude", "codex", "gemini", "vscode"])
def test_a_line_for_the_person_at_a_turns_end_holds_nothing_that_forces_a_turn(host):
    said = hook_caller.dialect(host).reply("Stop", HookAnswer(message="Unmet"))
    assert said == {"systemMessage": "Unmet"}


def test_cursor_reports_a_failure_apart_and_a_denied_call_is_none():
    event_of = hook_caller.dialect("cursor").event_of
    payload = call("Shell", MAKE, error_message="boom", failure_type="timeout")
    use = event_of("postToolUseFailure", payload, "/").tool
    assert {key: getattr(use, key) for key in FAILED} == FAILED
    assert not event_of("postToolUseFailure", {**payload, "failure_type": "permission_denied"}, "/")


@pytest.mark.parametrize("odd", [None, 7, "text", ["a", 1], {"a": {}}])
def test_a_field_of_another_type_breaks_nothing(tmp_path, odd):
    for host, payload, expected in CALLS:
        for key, value in payload.items():
            inner = [{**value, name: odd} for name in value] if isinstance(value, dict) else []
            for changed in (odd, *inner):
                use = tool_use(host, {**payload, key: changed}, tmp_path)
                assert use.action in (expected["action"], "other") or expected is NOTHING


STAMPED = {"timestamp": "2026-01-01T00:00:00Z"}


@pytest.mark.parametrize(
    ("named", "payload", "variables", "host"),
    [
        ("", {}, "", "claude"),
        ("", {}, "COPILOT_CLI CLAUDECODE", "claude"),
        ("", {}, "CURSOR_VERSION", "claude"),
        ("", STAMPED, "COPILOT_CLI CLAUDECODE", "copilot"),
        ("", {"turn_id": "1"}, "", "codex"),
        ("claude", {"workspace_roots": []}, "", "cursor"),
        ("claude", STAMPED, "", "vscode"),
        ("copilot", {**STAMPED, "tool_response": ""}, "", "vscode"),
        ("copilot", {**STAMPED, "tool_result": {}}, "", "copilot"),
        ("gemini", STAMPED, "COPILOT_CLI", "gemini"),
    ],
)
def test_the_caller_is_told_from_the_payload(monkeypatch, named, payload, variables, host):
    for name in variables.split():
        monkeypatch.setenv(name, "1")
    assert hook_caller.identify(named, payload) == host


def test_cursor_is_in_the_workspace_that_has_a_brain(project, tmp_path):
    payload = {"cwd": "", "workspace_roots": [str(tmp_path), str(project.root)]}
    event_of = hook_caller.dialect("cursor").event_of
    assert event_of("sessionStart", payload, "").cwd == str(project.root)
    assert event_of("sessionStart", {"workspace_roots": []}, "") is None


def test_copilots_last_answer_comes_from_its_transcript(tmp_path):
    rows = [{"type": "assistant.message", "data": {"content": text}} for text in ("First", "Last")]
    rows.append({"type": "hook.start", "data": {"content": "assistant.message"}})
    log = tmp_path / "events.jsonl"
    log.write_text("\n".join(map(json.dumps, rows)) + '\n{"type": "ass')
    stop = ("Stop", {"transcript_path": str(log)}, "")
    assert hook_caller.dialect("copilot").event_of(*stop).text == "Last"

    # The log is written late. Until then it ends in a prompt or in a call to a tool, or is missing.
    calling = {"type": "assistant.message", "data": {"content": "Looking", "toolRequests": [{}]}}
    for behind in ({"type": "user.message", "data": {"content": "Go on"}}, calling, None):
        log.write_text("\n".join(map(json.dumps, [rows[0], behind])))
        if behind is None:
            log.unlink()
        late = threading.Timer(0.1, log.write_text, [json.dumps(rows[1])])
        late.start()
        assert hook_caller.dialect("copilot").event_of(*stop).text == "Last"
        late.join()
