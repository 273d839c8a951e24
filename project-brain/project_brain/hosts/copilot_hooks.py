"""Copilot CLI's hooks, under Claude Code's names for the events, which VS Code reads too."""

from __future__ import annotations

import os
import sys
import time

from project_brain.base import deadline
from project_brain.base.jsonio import mapping, string
from project_brain.hosts import events, payloads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import Row
    from project_brain.hosts.hook_event import HookAnswer, HookEvent, Moment

EVENTS: dict[str, Moment] = {
    "SessionStart": "session_start",
    "SubagentStart": "subagent_start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "PostToolUseFailure": "after_tool",
    "Stop": "turn_end",
    "PreCompact": "compacting",
    "SessionEnd": "session_end",
}
TOOLS: payloads.Tools = {
    "Read": "read",
    "Edit": "edit",
    "Write": "edit",
    "Bash": "shell",
    "PowerShell": "shell",
    "brain-*": "brain",
}
_TAIL_BYTES = 256 * 1024
_PATIENCE_SECONDS = 2.0


def settings_entry(name: str, command: str) -> Row:
    """Copilot denies a call if the hook before it fails, so on Windows too the line exits 0."""
    on_windows = {"powershell": f"{command}; exit 0"} if sys.platform == "win32" else {}
    watched = payloads.matcher("before_tool", TOOLS) if name == "PreToolUse" else {}
    return {**watched, "type": "command", "command": command, **on_windows}


def event_of(name: str, payload: Row, folder: str) -> HookEvent | None:
    if name not in EVENTS:
        return None
    event = payloads.event(EVENTS[name], payload, folder)
    event.is_journalled = True
    event.takes_context = name != "PreToolUse"  # See `reply`.
    shown = string(mapping(payload.get("tool_result")).get("text_result_for_llm"))
    use = payloads.add_call(event, TOOLS, payload, shown)
    if isinstance(use.arguments.get("view_range"), list):
        use.lines = payloads.line_range(*use.arguments["view_range"][:2])
    elif use.action == "shell":
        use.output, use.failed = _without_exit_code(shown)
    if name == "PostToolUseFailure":
        payloads.fail(event, string(payload.get("error")))
    elif name == "UserPromptSubmit":
        event.text = events.without_injected(event.text or "")
    elif name == "Stop":
        event.text = _last_answer(event.transcript)
    return event


def _without_exit_code(shown: str) -> tuple[str, bool | None]:
    """A command's output and whether it failed. It ends in `<shellId: 0 … exit code 3>`."""
    output, _, ending = shown.rstrip().rpartition("<")
    code = ending.partition("exit code ")[2]
    if not (code.endswith(">") and code[:-1].lstrip("-").isdecimal()):
        return shown, None
    return output.removesuffix("\n"), code != "0>"


def _last_answer(transcript: str) -> str:
    """Stop's payload does not have it, and Copilot writes its log a moment after it calls us."""
    if not os.path.isdir(os.path.dirname(transcript)):
        return ""
    until = time.monotonic() + min(_PATIENCE_SECONDS, deadline.seconds_left() / 2)
    while (answer := _logged_answer(transcript)) is None and time.monotonic() < until:
        time.sleep(0.02)
    return answer or ""


def _logged_answer(transcript: str) -> str | None:
    """None if the log stops before this turn's answer. After a quick first turn, there is none yet."""
    if not os.path.isfile(transcript):
        return None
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
    """The person sees a denial's reason, or a progress line in a reply that holds nothing else."""
    if answer.denial:
        return {"permissionDecision": "deny", "permissionDecisionReason": answer.denial}
    if answer.context and not (answer.message and name == "PreToolUse"):
        return {"additionalContext": answer.context}
    return {"type": "progress", "message": answer.message} if answer.message else {}
