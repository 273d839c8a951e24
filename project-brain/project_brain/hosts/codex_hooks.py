"""Codex CLI's hooks. The payloads have Claude Code's fields, and other tools."""

from __future__ import annotations

from project_brain.hosts import claude_hooks, payloads
from project_brain.hosts.events import mapping, string, texts
from project_brain.hosts.hook_event import ToolUse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import Row
    from project_brain.hosts.hook_event import HookAnswer, HookEvent

# No PreToolUse: Codex fails a hook that changes a call's arguments without also approving the call.
EVENTS = ("SessionStart", "SubagentStart", "UserPromptSubmit", "PostToolUse", "Stop", "SessionEnd")
_WATCHED = "^(Bash|apply_patch|mcp__brain__.*)$"


def settings_entry(name: str, command: str) -> Row:
    hook = {"type": "command", "command": command, "timeout": 3 if name == "SessionEnd" else 30}
    if name not in ("Stop", "SessionEnd"):
        hook["additionalContextLimit"] = 10_000  # Tokens. By default a long brief loses its middle.
    return {**({"matcher": _WATCHED} if name == "PostToolUse" else {}), "hooks": [hook]}


def event_of(name: str, payload: Row, folder: str) -> HookEvent | None:
    event = claude_hooks.event_of(name, payload, folder) if name in EVENTS else None
    if event:
        event.tool = _tool_use(payload, event.cwd)
    return event


def _tool_use(payload: Row, cwd: str) -> ToolUse:
    name, arguments = string(payload.get("tool_name")), mapping(payload.get("tool_input"))
    response = payload.get("tool_response")
    if name == "Bash":  # It has no read tool, and gives no exit code.
        return payloads.shell(arguments.get("command"), string(response), None)
    if name == "apply_patch":
        return payloads.patch(cwd, arguments.get("command"))
    if name.startswith("mcp__brain__"):
        return payloads.brain(name, arguments, "\n".join(texts(mapping(response).get("content"))))
    return ToolUse("other")


def reply(name: str, answer: HookAnswer) -> Row:
    return claude_hooks.reply(name, answer)
