"""Gemini CLI's hooks."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.base.jsonio import mapping, string
from project_brain.hosts import claude_hooks, payloads
from project_brain.hosts.events import texts, without_injected

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import Row
    from project_brain.hosts.hook_event import HookAnswer, HookEvent, Moment

# PreCompress is left out: it fires before every request, whether or not anything is compressed.
EVENTS: dict[str, Moment] = {
    "SessionStart": "session_start",
    "BeforeAgent": "prompt",
    "BeforeTool": "before_tool",
    "AfterTool": "after_tool",
    "AfterAgent": "turn_end",
    "SessionEnd": "session_end",
}
TOOLS: payloads.Tools = {
    "read_file": "read",
    "replace": "edit",
    "write_file": "edit",
    "run_shell_command": "shell",
    "mcp_brain_*": "brain",
}
HOOK_NAME = "project-brain"


def settings_entry(name: str, command: str) -> Row:
    hook = {"name": HOOK_NAME, "type": "command", "command": command, "timeout": 30_000}
    return {**payloads.matcher(EVENTS[name], TOOLS), "hooks": [hook]}


def event_of(name: str, payload: Row, folder: str) -> HookEvent | None:
    if name not in EVENTS:
        return None
    event = payloads.event(EVENTS[name], payload, folder)
    event.takes_context = name != "BeforeTool"
    result = mapping(payload.get("tool_response"))
    shown = "\n".join(texts(result.get("llmContent")))
    payloads.add_call(event, TOOLS, payload, shown)
    if name == "BeforeAgent":  # Headless, other hooks' context is glued to the front of the prompt.
        event.text = without_injected(event.text or "")
    elif name == "AfterAgent":
        event.text = string(payload.get("prompt_response"))
    elif name == "AfterTool":
        _add_result(event, result)
    return event


def _add_result(event: HookEvent, result: Row) -> None:
    use, plans = event.tool, os.environ.get("GEMINI_PLANS_DIR")
    displayed = result.get("returnDisplay")
    if use.action == "shell":
        lines = use.output[-300:].split("\n")
        use.failed = any(line.startswith("Exit Code: ") and line[11:] != "0" for line in lines)
        use.output = string(displayed) or use.output
    elif use.action == "edit" and plans and files.is_within(os.path.realpath(plans), use.file):
        event.tool = payloads.plan_written(use.arguments)
    elif isinstance(before := mapping(displayed).get("originalContent"), str):
        use.before = before
    if result.get("error"):
        payloads.fail(event, use.output or string(mapping(result["error"]).get("message")))


def reply(name: str, answer: HookAnswer) -> Row:
    denied = {"decision": "deny", "reason": answer.denial} if answer.denial else {}
    return {**claude_hooks.reply(name, answer), **denied}
