"""Codex CLI's hooks. The payloads have Claude Code's fields, and other tools."""

from __future__ import annotations

from project_brain.base.jsonio import mapping
from project_brain.hosts import claude_hooks, payloads
from project_brain.hosts.events import texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import Row
    from project_brain.hosts.hook_event import HookEvent, Moment

EVENTS: dict[str, Moment] = {
    "SessionStart": "session_start",
    "SubagentStart": "subagent_start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "Stop": "turn_end",
    "SessionEnd": "session_end",
}
TOOLS: payloads.Tools = {"Bash": "shell", "apply_patch": "edit", "mcp__brain__*": "brain"}
reply = claude_hooks.reply


def settings_entry(name: str, command: str) -> Row:
    hook = {"type": "command", "command": command, "timeout": 3 if name == "SessionEnd" else 30}
    if name not in ("Stop", "SessionEnd"):
        hook["additionalContextLimit"] = 10_000  # Tokens. By default a long brief loses its middle.
    return {**payloads.matcher(EVENTS[name], TOOLS), "hooks": [hook]}


def event_of(name: str, payload: Row, folder: str) -> HookEvent | None:
    if name not in EVENTS:
        return None
    event, response = payloads.event(EVENTS[name], payload, folder), payload.get("tool_response")
    shown = "\n".join(texts(mapping(response).get("content", response)))
    use = payloads.add_call(event, TOOLS, payload, shown)
    if use.action == "shell":
        use.failed = None  # It gives no exit code.
    # Codex fails a hook that changes a call's arguments without also approving the call.
    return None if name == "PreToolUse" and use.action == "brain" else event
