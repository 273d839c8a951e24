"""Cursor's hooks, from its documentation. It also runs Claude Code's, with its own payloads."""

from __future__ import annotations

import os

from project_brain.base.jsonio import mapping, string
from project_brain.hosts import events, payloads
from project_brain.hosts.events import texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import Row
    from project_brain.hosts.hook_event import HookAnswer, HookEvent, Moment

EVENTS: dict[str, Moment] = {
    "sessionStart": "session_start",
    "beforeSubmitPrompt": "prompt",
    "preToolUse": "before_tool",
    "postToolUse": "after_tool",
    "postToolUseFailure": "after_tool",
    "afterAgentResponse": "turn_end",
    "stop": "turn_end",
    "preCompact": "compacting",
    "sessionEnd": "session_end",
}
TOOLS: payloads.Tools = {
    "Read": "read",
    "Write": "edit",
    "Edit": "edit",
    "StrReplace": "edit",
    "Delete": "edit",
    "Shell": "shell",
    "MCP:handoff": "brain",  # Without the server's name, only this one's is enough to go by.
    "MCP:brain:*": "brain",
}


def settings_entry(name: str, command: str) -> Row:
    watched = payloads.matcher("before_tool", TOOLS) if name == "preToolUse" else {}
    return {**watched, "command": command, "timeout": 30}


def event_of(name: str, payload: Row, folder: str) -> HookEvent | None:
    name = "beforeSubmitPrompt" if name == "UserPromptSubmit" else name[:1].lower() + name[1:]
    cwd = string(payload.get("cwd")) or _workspace(payload) or folder
    never_ran = payload.get("failure_type") == "permission_denied" or payload.get("is_interrupt")
    if name not in EVENTS or never_ran or not cwd:  # The hook starts in the folder of the settings.
        return None
    event = payloads.event(EVENTS[name], payload, cwd)
    event.text = event.text or ""
    event.is_journalled = True
    event.takes_context = name not in ("beforeSubmitPrompt", "preToolUse")
    tool, result = string(payload.get("tool_name")), _object(payload.get("tool_output"))
    if "brain:" in tool:  # Cursor may put the server's origin before its name.
        tool = "MCP:brain:" + tool.rpartition(":")[2]
    streams = [*texts(result.get("content")), *map(result.get, ("output", "stdout", "stderr"))]
    shown = "\n".join(
        filter(None, map(string, streams if result else [payload.get("tool_output")]))
    )
    call = {"tool_name": tool, "tool_input": _object(payload.get("tool_input"))}
    use = payloads.add_call(event, TOOLS, call, shown)
    if name == "postToolUseFailure" or result.get("isError"):
        payloads.fail(event, string(payload.get("error_message")))
    elif use.action == "shell":
        use.failed = result["exitCode"] != 0 if "exitCode" in result else None
    return event


def _workspace(payload: Row) -> str:
    """Of several roots, the first that has a brain. On Windows they are written `/c:/src`."""
    listed = payload.get("workspace_roots")
    written = map(string, listed if isinstance(listed, list) else [])
    roots = [root[1:] if root[2:4] == ":/" else root for root in written]
    roots.sort(key=lambda root: not os.path.isdir(os.path.join(root, ".brain")))
    return roots[0] if roots else os.environ.get("CURSOR_PROJECT_DIR", "")


def _object(value: object) -> Row:
    """Some are sent as JSON text."""
    return mapping(
        events.parse(value.encode(errors="replace")) if isinstance(value, str) else value
    )


def reply(name: str, answer: HookAnswer) -> Row:
    """Before a call, any reply but a decision would block it. It has no line for the person alone."""
    if answer.denial:
        return {"permission": "deny", "agent_message": answer.denial, "user_message": answer.denial}
    is_before_call = name.lower() == "pretooluse"
    return {"additional_context": answer.context} if answer.context and not is_before_call else {}
