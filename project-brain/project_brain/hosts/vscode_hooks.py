"""VS Code's hooks, from its documentation. It runs Copilot's and Claude Code's, for every tool."""

from __future__ import annotations

from project_brain.base.jsonio import string
from project_brain.hosts import claude_hooks, copilot_hooks, payloads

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
    "Stop": "turn_end",
    "PreCompact": "compacting",
}
TOOLS: payloads.Tools = {
    **copilot_hooks.TOOLS,  # Before a call, its Copilot sessions cannot be told from its own.
    "read_file": "read",
    "create_file": "edit",
    "replace_string_in_file": "edit",
    "multi_replace_string_in_file": "edit",
    "insert_edit_into_file": "edit",
    "edit_notebook_file": "edit",
    "editFiles": "edit",
    "apply_patch": "edit",
    "run_in_terminal": "shell",
    "mcp_brain_*": "brain",
    "mcp_project-brain_*": "brain",
}


def event_of(name: str, payload: Row, folder: str) -> HookEvent | None:
    if name not in EVENTS:
        return None
    event = payloads.event(EVENTS[name], payload, folder)
    event.text = event.text or ""
    event.is_journalled = True
    event.takes_context = name != "UserPromptSubmit"
    shown = string(payload.get("tool_response"))
    use = payloads.add_call(event, TOOLS, payload, shown)
    if use.action == "shell":
        use.failed = None  # It gives no exit code.
    # It ignores matchers, so most calls that it proposes are none of our business.
    return None if name == "PreToolUse" and use.action not in ("shell", "edit") else event


def reply(name: str, answer: HookAnswer) -> Row:
    """Its own agent reads the nested fields, and its Copilot sessions those at the top."""
    said = claude_hooks.reply(name, answer)
    return {**said, **said.get("hookSpecificOutput", {})}
