"""OpenCode's hooks. They are JavaScript: `opencode_plugin.js` sends these events, in its terms."""

from __future__ import annotations

import os

from project_brain.hosts import payloads
from project_brain.hosts.events import mapping, string
from project_brain.hosts.hook_event import HookEvent, ToolUse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import Row
    from project_brain.hosts.hook_event import HookAnswer, Moment

PLUGIN = os.path.join(os.path.dirname(__file__), "opencode_plugin.js")
EVENTS: dict[str, Moment] = {
    "SessionStart": "session_start",
    "SubagentStart": "subagent_start",
    "Prompt": "prompt",
    "AfterTool": "after_tool",
    "Idle": "turn_end",
    "Compacted": "compacted",
    "SessionEnd": "session_end",
}


def event_of(name: str, payload: Row, folder: str) -> HookEvent | None:
    if name not in EVENTS:
        return None
    cwd = os.path.abspath(string(payload.get("cwd")) or folder or ".")
    event = HookEvent(EVENTS[name], cwd, string(payload.get("session")))
    event.subagent = string(payload.get("subagent"))
    event.is_resumed = bool(payload.get("resumed"))
    event.text = string(payload.get("text"))
    event.is_journalled = True
    if name == "AfterTool":
        event.tool = _tool_use(payload, cwd)
        if event.tool.action == "shell":
            workdir = string(mapping(payload.get("args")).get("workdir"))
            event.cwd = os.path.abspath(os.path.join(cwd, workdir))
    return event


def _tool_use(payload: Row, cwd: str) -> ToolUse:
    name, arguments = string(payload.get("tool")), mapping(payload.get("args"))
    path, output = arguments.get("filePath"), string(payload.get("output"))
    if name == "read":
        return payloads.read(cwd, path, arguments.get("offset"), count=arguments.get("limit"))
    if name in ("edit", "write"):
        return payloads.edit(cwd, path)
    if name == "apply_patch":
        return payloads.patch(cwd, arguments.get("patchText"))
    if name == "bash":
        code = payload.get("exit")
        return payloads.shell(
            arguments.get("command"), output, None if code is None else code != 0
        )
    if name.startswith(("brain_", "project-brain_")):
        use = payloads.brain(name, arguments, output)
        return payloads.failed(use, output) if payload.get("isError") else use
    return ToolUse("other")


def reply(name: str, answer: HookAnswer) -> Row:
    return {"context": answer.context, "message": answer.message}
