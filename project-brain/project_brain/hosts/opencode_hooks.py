"""OpenCode's hooks. They are JavaScript: `opencode_plugin.js` sends these events, in its terms."""

from __future__ import annotations

import os

from project_brain.base.jsonio import string
from project_brain.hosts import payloads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import Row
    from project_brain.hosts.hook_event import HookAnswer, HookEvent, Moment

PLUGIN = os.path.join(os.path.dirname(__file__), "opencode_plugin.js")
EVENTS: dict[str, Moment] = {
    "SessionStart": "session_start",
    "SubagentStart": "subagent_start",
    "Prompt": "prompt",
    "BeforeTool": "before_tool",
    "AfterTool": "after_tool",
    "Idle": "turn_end",
    "Compacted": "compacted",
    "SessionEnd": "session_end",
}
TOOLS: payloads.Tools = {
    "read": "read",
    "edit": "edit",
    "write": "edit",
    "apply_patch": "edit",
    "bash": "shell",
    "brain_*": "brain",
    "project-brain_*": "brain",
}


def event_of(name: str, payload: Row, folder: str) -> HookEvent | None:
    if name not in EVENTS:
        return None
    event = payloads.event(EVENTS[name], payload, folder)
    event.is_resumed = bool(payload.get("resumed"))
    event.is_journalled = True
    event.takes_context = name != "BeforeTool"
    output, code = string(payload.get("output")), payload.get("exit")
    use = payloads.add_call(event, TOOLS, payload, output)
    if payload.get("isError"):
        payloads.fail(event, output)
    elif use.action == "shell":
        use.failed = None if code is None else code != 0
    return event


def reply(name: str, answer: HookAnswer) -> Row:
    return {"context": answer.context, "message": answer.message, "denial": answer.denial}
