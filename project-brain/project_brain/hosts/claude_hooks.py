"""Claude Code's hook payloads and replies."""

from __future__ import annotations

import os

from project_brain.hosts.events import mapping, string
from project_brain.hosts.hook_event import HookEvent, ToolUse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import Row
    from project_brain.hosts.hook_event import HookAnswer, Moment

_MOMENTS: dict[str, Moment] = {
    "SessionStart": "session_start",
    "SubagentStart": "subagent_start",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "Stop": "turn_end",
    "PostCompact": "compacted",
    "SessionEnd": "session_end",
}
_OUR_TOOLS = ("mcp__plugin_project-brain_brain__", "mcp__brain__")


def event_of(name: str, payload: Row, folder: str) -> HookEvent | None:
    """None for an event that we have no use for. `folder` stands in for a missing `cwd`."""
    if name not in _MOMENTS:
        return None
    cwd = os.path.abspath(payload.get("cwd") or folder or ".")
    event = HookEvent(_MOMENTS[name], cwd, str(payload.get("session_id", "")))
    event.subagent = str(payload.get("agent_id") or "")
    event.transcript = string(payload.get("transcript_path"))
    event.is_resumed = payload.get("source") == "resume"
    if name == "PostCompact":
        from project_brain.hosts import claude

        event.text = claude.summary_in(string(payload.get("compact_summary")))
    elif "last_assistant_message" in payload:
        event.text = string(payload["last_assistant_message"])
    event.tool = _tool_use(payload, cwd)
    return event


def _tool_use(payload: Row, cwd: str) -> ToolUse:
    name, arguments = string(payload.get("tool_name")), mapping(payload.get("tool_input"))
    if name.startswith(_OUR_TOOLS):
        use = ToolUse("brain")
        use.arguments = arguments
        return use
    typed = string(arguments.get("file_path") or arguments.get("notebook_path"))
    if not typed:
        return ToolUse("other")
    use = ToolUse("read" if name == "Read" else "edit")
    folder, file = os.path.split(os.path.join(cwd, typed))
    use.file = os.path.join(os.path.realpath(folder), file)
    before = mapping(payload.get("tool_response")).get("originalFile")
    use.before = before if isinstance(before, str) else None
    return use


def reply(name: str, answer: HookAnswer) -> Row:
    said: Row = {"additionalContext": answer.context} if answer.context else {}
    if answer.arguments is not None:
        said["updatedInput"] = answer.arguments
    return {"hookSpecificOutput": {"hookEventName": name, **said}}
