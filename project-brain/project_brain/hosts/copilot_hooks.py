"""Copilot CLI's hooks, under Claude Code's names for the events, which VS Code reads too."""

from __future__ import annotations

import os
import re
import time

from project_brain.base import deadline
from project_brain.hosts import events, payloads
from project_brain.hosts.events import mapping, string
from project_brain.hosts.hook_event import HookEvent, ToolUse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import Row
    from project_brain.hosts.hook_event import HookAnswer, Moment

# No PreToolUse: if such a hook cannot start, Copilot denies the call.
EVENTS: dict[str, Moment] = {
    "SessionStart": "session_start",
    "SubagentStart": "subagent_start",
    "UserPromptSubmit": "prompt",
    "PostToolUse": "after_tool",
    "PostToolUseFailure": "after_tool",
    "Stop": "turn_end",
    "SessionEnd": "session_end",
}
_TAIL_BYTES = 256 * 1024
_PATIENCE_SECONDS = 2.0


def settings_entry(name: str, command: str) -> Row:
    return {"type": "command", "command": command}


def event_of(name: str, payload: Row, folder: str) -> HookEvent | None:
    if name not in EVENTS:
        return None
    cwd = os.path.abspath(string(payload.get("cwd")) or folder or ".")
    # A subagent's `session_id` is its own.
    session = string(payload.get("parent_agent_id") or payload.get("session_id"))
    event = HookEvent(EVENTS[name], cwd, session)
    event.subagent = string(payload.get("agent_id"))
    event.is_resumed = payload.get("source") == "resume"
    event.is_journalled = True
    if name == "UserPromptSubmit":
        event.text = events.without_injected(string(payload.get("prompt")))
    elif name == "Stop":
        event.text = _last_answer(string(payload.get("transcript_path")))
    elif event.moment == "after_tool":
        event.tool = _tool_use(payload, cwd)
        if name == "PostToolUseFailure":
            event.tool = payloads.failed(event.tool, string(payload.get("error")))
    return event


def _tool_use(payload: Row, cwd: str) -> ToolUse:
    name, given = string(payload.get("tool_name")), payload.get("tool_input")
    arguments = mapping(given)
    shown = string(mapping(payload.get("tool_result")).get("text_result_for_llm"))
    if name == "Read":
        lines = arguments.get("view_range")
        first_and_last = lines[:2] if isinstance(lines, list) else []
        return payloads.read(cwd, arguments.get("path"), *first_and_last)
    if name in ("Edit", "Write") and arguments.get("path"):
        return payloads.edit(cwd, arguments["path"])
    if name in ("Edit", "Write"):
        return payloads.patch(cwd, arguments.get("input", given))
    if name in ("Bash", "PowerShell"):
        ended = re.search(r"\n?<[^<>\n]*exit code (-?\d+)>\s*\Z", shown)
        output, failed = (shown[: ended.start()], ended[1] != "0") if ended else (shown, None)
        return payloads.shell(arguments.get("command"), output, failed)
    if name.startswith("brain-"):
        return payloads.brain(name, arguments, shown)
    return ToolUse("other")


def _last_answer(transcript: str) -> str:
    """Stop's payload does not have it, and Copilot writes its log a moment after it calls us."""
    if not os.path.isfile(transcript):
        return ""
    until = time.monotonic() + min(_PATIENCE_SECONDS, deadline.seconds_left() / 2)
    while (answer := _logged_answer(transcript)) is None and time.monotonic() < until:
        time.sleep(0.02)
    return answer or ""


def _logged_answer(transcript: str) -> str | None:
    """None if the log stops before this turn's answer."""
    with open(transcript, "rb") as file:
        file.seek(max(0, os.path.getsize(transcript) - _TAIL_BYTES))
        lines = file.read().split(b"\n")
    for line in reversed(lines):
        row = events.parse(line) if b'.message"' in line else None
        if row and row.get("type") in ("assistant.message", "user.message"):
            data = mapping(row.get("data"))
            is_answer = row["type"] == "assistant.message" and not data.get("toolRequests")
            return string(data.get("content")) if is_answer else None
    return None


def reply(name: str, answer: HookAnswer) -> Row:
    """It has no line for the person alone."""
    return {"additionalContext": answer.context} if answer.context else {}
