"""Cursor's hooks, from its documentation. It also runs Claude Code's, with its own payloads."""

from __future__ import annotations

import os
import re

from project_brain.hosts import events, payloads
from project_brain.hosts.events import mapping, string, texts
from project_brain.hosts.hook_event import HookEvent, ToolUse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import Row
    from project_brain.hosts.hook_event import HookAnswer, Moment

EVENTS: dict[str, Moment] = {
    "sessionStart": "session_start",
    "beforeSubmitPrompt": "prompt",
    "postToolUse": "after_tool",
    "afterAgentResponse": "turn_end",
    "stop": "turn_end",
    "sessionEnd": "session_end",
}
# `MCP:handoff` or `MCP:brain:handoff`. Of our tools, only this one's name is enough to go by.
_OUR_TOOL = r"MCP:(?:handoff|[\w-]*brain:\w+)"


def settings_entry(name: str, command: str) -> Row:
    return {"command": command, "timeout": 30}


def event_of(name: str, payload: Row, folder: str) -> HookEvent | None:
    name = "beforeSubmitPrompt" if name == "UserPromptSubmit" else name[:1].lower() + name[1:]
    cwd = string(payload.get("cwd")) or _workspace(payload) or folder
    if name not in EVENTS or not cwd:  # The hook itself starts in the folder of the settings.
        return None
    session = string(payload.get("conversation_id") or payload.get("session_id"))
    event = HookEvent(EVENTS[name], os.path.abspath(cwd), session)
    event.text = string(payload.get("prompt") or payload.get("text"))
    event.is_journalled = True
    event.takes_context = name != "beforeSubmitPrompt"
    if name == "postToolUse":
        event.tool = _tool_use(payload, event.cwd)
    return event


def _workspace(payload: Row) -> str:
    """Of several roots, the first that has a brain. On Windows they are written `/c:/src`."""
    listed = payload.get("workspace_roots")
    roots = (
        [re.sub(r"^/(?=\w:/)", "", string(r)) for r in listed] if isinstance(listed, list) else []
    )
    roots.sort(key=lambda root: not os.path.isdir(os.path.join(root, ".brain")))
    return roots[0] if roots else os.environ.get("CURSOR_PROJECT_DIR", "")


def _tool_use(payload: Row, cwd: str) -> ToolUse:
    name = string(payload.get("tool_name"))
    arguments, result = _object(payload.get("tool_input")), _object(payload.get("tool_output"))
    path = arguments.get("file_path") or arguments.get("path")
    if name == "Read":
        return payloads.read(cwd, path, arguments.get("offset"), count=arguments.get("limit"))
    if name in ("Write", "Edit", "StrReplace", "Delete"):
        return payloads.edit(cwd, path)
    if name == "Shell":
        streams = (string(result.get(key)) for key in ("output", "stdout", "stderr"))
        output = "\n".join(filter(None, streams)) if result else string(payload.get("tool_output"))
        failed = result["exitCode"] != 0 if "exitCode" in result else None
        return payloads.shell(arguments.get("command"), output, failed)
    if re.fullmatch(_OUR_TOOL, name):
        use = payloads.brain(name, arguments, "\n".join(texts(result.get("content"))))
        return payloads.failed(use, "") if result.get("isError") else use
    return ToolUse("other")


def _object(value: object) -> Row:
    """Some are sent as JSON text."""
    return mapping(
        events.parse(value.encode(errors="replace")) if isinstance(value, str) else value
    )


def reply(name: str, answer: HookAnswer) -> Row:
    return {"additional_context": answer.context} if answer.context else {}
