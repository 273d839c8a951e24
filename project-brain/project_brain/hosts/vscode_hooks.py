"""VS Code's hooks, from its documentation. It runs Copilot's and Claude Code's, for every tool."""

from __future__ import annotations

import os
import re

from project_brain.hosts import claude_hooks, payloads
from project_brain.hosts.events import mapping, mappings, string
from project_brain.hosts.hook_event import HookEvent, ToolUse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import Row
    from project_brain.hosts.hook_event import HookAnswer, Moment

EVENTS: dict[str, Moment] = {
    "SessionStart": "session_start",
    "SubagentStart": "subagent_start",
    "UserPromptSubmit": "prompt",
    "PostToolUse": "after_tool",
    "Stop": "turn_end",
}
_EDITS = (
    "create_file", "replace_string_in_file", "multi_replace_string_in_file",
    "insert_edit_into_file", "edit_notebook_file", "editFiles",
)  # fmt: skip


def event_of(name: str, payload: Row, folder: str) -> HookEvent | None:
    if name not in EVENTS:
        return None
    cwd = os.path.abspath(string(payload.get("cwd")) or folder or ".")
    session = string(payload.get("session_id") or payload.get("sessionId"))
    event = HookEvent(EVENTS[name], cwd, session)
    event.subagent = string(payload.get("agent_id"))
    event.text = string(payload.get("prompt"))
    event.is_journalled = True
    event.takes_context = name != "UserPromptSubmit"
    if name == "PostToolUse":
        event.tool = _tool_use(payload, cwd)
    return event


def _tool_use(payload: Row, cwd: str) -> ToolUse:
    name, arguments = string(payload.get("tool_name")), mapping(payload.get("tool_input"))
    path, shown = arguments.get("filePath"), string(payload.get("tool_response"))
    if name == "read_file":
        return payloads.read(cwd, path, arguments.get("startLine"), arguments.get("endLine"))
    if name in _EDITS:
        several = [change.get("filePath") for change in mappings(arguments.get("replacements"))]
        listed = arguments.get("files")
        return payloads.edit(cwd, path, *several, *(listed if isinstance(listed, list) else []))
    if name == "apply_patch":
        return payloads.patch(cwd, arguments.get("input"))
    if name == "run_in_terminal":
        return payloads.shell(arguments.get("command"), shown, None)
    if re.match(r"mcp_(project-)?brain_", name):
        return payloads.brain(name, arguments, shown)
    return ToolUse("other")


def reply(name: str, answer: HookAnswer) -> Row:
    """Its own agent reads the nested context, and its Copilot sessions the one at the top."""
    at_top = {"additionalContext": answer.context} if answer.context else {}
    return {**claude_hooks.reply(name, answer), **at_top}
