"""Gemini CLI's hooks."""

from __future__ import annotations

import os
import re

from project_brain.base import files
from project_brain.hosts import claude_hooks, payloads
from project_brain.hosts.events import mapping, string, texts, without_injected
from project_brain.hosts.hook_event import HookEvent, ToolUse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import Row
    from project_brain.hosts.hook_event import HookAnswer, Moment

# PreCompress is left out: it fires before every request, whether or not anything is compressed.
EVENTS: dict[str, Moment] = {
    "SessionStart": "session_start",
    "BeforeAgent": "prompt",
    "AfterTool": "after_tool",
    "AfterAgent": "turn_end",
    "SessionEnd": "session_end",
}
HOOK_NAME = "project-brain"
_WATCHED = "^(read_file|replace|write_file|run_shell_command|mcp_brain_.*)$"


def settings_entry(name: str, command: str) -> Row:
    hook = {"name": HOOK_NAME, "type": "command", "command": command, "timeout": 30_000}
    return {**({"matcher": _WATCHED} if name == "AfterTool" else {}), "hooks": [hook]}


def event_of(name: str, payload: Row, folder: str) -> HookEvent | None:
    if name not in EVENTS:
        return None
    cwd = os.path.abspath(string(payload.get("cwd")) or folder or ".")
    event = HookEvent(EVENTS[name], cwd, string(payload.get("session_id")))
    event.transcript = string(payload.get("transcript_path"))
    event.is_resumed = payload.get("source") == "resume"
    if name == "BeforeAgent":  # Headless, the brief is glued to the front of the prompt.
        event.text = without_injected(string(payload.get("prompt")))
    elif name == "AfterAgent":
        event.text = string(payload.get("prompt_response"))
    elif name == "AfterTool":
        arguments, result = (
            mapping(payload.get("tool_input")),
            mapping(payload.get("tool_response")),
        )
        event.tool = _tool_use(string(payload.get("tool_name")), arguments, result, cwd)
        if event.tool.action == "shell":
            event.cwd = os.path.abspath(os.path.join(cwd, string(arguments.get("dir_path"))))
        if result.get("error"):
            error = string(mapping(result["error"]).get("message"))
            event.tool = payloads.failed(event.tool, event.tool.output or error)
    return event


def _tool_use(name: str, arguments: Row, result: Row, cwd: str) -> ToolUse:
    path, shown = arguments.get("file_path"), "\n".join(texts(result.get("llmContent")))
    if name == "read_file":
        return payloads.read(cwd, path, arguments.get("start_line"), arguments.get("end_line"))
    if name == "run_shell_command":
        failed = re.search(r"^Exit Code: (?!0$)-?\d+$", shown[-300:], re.M) is not None
        output = string(result.get("returnDisplay")) or shown
        return payloads.shell(arguments.get("command"), output, failed)
    if name.startswith("mcp_brain_"):
        return payloads.brain(name, arguments, shown)
    if name not in ("replace", "write_file"):
        return ToolUse("other")
    use, plans = payloads.edit(cwd, path), os.environ.get("GEMINI_PLANS_DIR")
    if plans and files.is_within(os.path.realpath(plans), use.file):
        use = ToolUse("plan")
        use.output = string(arguments.get("content") or arguments.get("new_string"))
    else:
        before = mapping(result.get("returnDisplay")).get("originalContent")
        use.before = before if isinstance(before, str) else None
    return use


def reply(name: str, answer: HookAnswer) -> Row:
    return claude_hooks.reply(name, answer)
