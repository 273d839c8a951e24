"""Claude Code's hook payloads and replies."""

from __future__ import annotations

import os

from project_brain.hosts.events import mapping, number, string, texts
from project_brain.hosts.hook_event import HookEvent, ToolUse, absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import Row
    from project_brain.hosts.hook_event import HookAnswer, Moment

_MOMENTS: dict[str, Moment] = {
    "SessionStart": "session_start",
    "SubagentStart": "subagent_start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "PostToolUseFailure": "after_tool",
    "Stop": "turn_end",
    "PostCompact": "compacted",
    "SessionEnd": "session_end",
}
_OUR_TOOLS = ("mcp__plugin_project-brain_brain__", "mcp__brain__")
_LINES_READ = 2000  # By a Read that names no limit.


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
    elif name == "UserPromptSubmit":
        event.text = string(payload.get("prompt"))
    elif "last_assistant_message" in payload:
        event.text = string(payload["last_assistant_message"])
    event.tool = _tool_use(payload, cwd)
    if name == "PostToolUseFailure":
        event.tool.failed = not payload.get("is_interrupt")
        event.tool.output = string(payload.get("error")) or event.tool.output
    return event


def _tool_use(payload: Row, cwd: str) -> ToolUse:
    name, arguments = string(payload.get("tool_name")), mapping(payload.get("tool_input"))
    response = payload.get("tool_response")
    result = mapping(response)
    typed = string(arguments.get("file_path") or arguments.get("notebook_path"))
    if name.startswith(_OUR_TOOLS):
        use = ToolUse("brain")
        use.arguments = arguments
        use.output = "\n".join(texts(result.get("content", response)))
    elif name in ("Bash", "PowerShell"):
        use = ToolUse("shell")
        use.command = string(arguments.get("command"))
        streams = (response, result.get("stdout"), result.get("stderr"))
        use.output = "\n".join(filter(None, map(string, streams)))
    elif name == "Grep":
        use = ToolUse("search")
        use.output = string(result.get("content"))
        searched = absolute(cwd, string(arguments.get("path")))
        use.files = [searched] if os.path.isfile(searched) else []
    elif name == "ExitPlanMode":
        use = ToolUse("plan")
        use.output = string(result.get("plan") or arguments.get("plan"))
    elif not typed:
        use = ToolUse("other")
    elif name == "Read":
        use = ToolUse("read")
        use.files = [absolute(cwd, typed)]
        use.lines = _lines_read(arguments, mapping(result.get("file")))
    elif _is_plan(absolute(cwd, typed), payload):
        use = ToolUse("plan")
        use.output = string(arguments.get("content") or arguments.get("new_string"))
    else:
        use = ToolUse("edit")
        use.files = [absolute(cwd, typed)]
        before = result.get("originalFile")
        use.before = before if isinstance(before, str) else None
    return use


def _lines_read(arguments: Row, shown: Row) -> tuple[int, int] | None:
    first = int(number(shown.get("startLine")) or number(arguments.get("offset")) or 1)
    count = int(number(shown.get("numLines")) or number(arguments.get("limit")))
    if first == 1 and count in (0, shown.get("totalLines")):
        return None
    return first, first + (count or _LINES_READ) - 1


def _is_plan(file: str, payload: Row) -> bool:
    """A plan is written to a file before it is offered, and no other file changes in plan mode."""
    config, folder = os.path.split(os.path.dirname(file))
    is_config = os.path.basename(config) in (".claude", ".openclaude") or (
        config == os.path.realpath(os.environ.get("CLAUDE_CONFIG_DIR") or os.sep)
    )
    in_plan_mode = payload.get("permission_mode") == "plan"
    return file.endswith(".md") and (in_plan_mode or (folder == "plans" and is_config))


def reply(name: str, answer: HookAnswer) -> Row:
    said: Row = {"additionalContext": answer.context} if answer.context else {}
    if answer.arguments is not None:
        said["updatedInput"] = answer.arguments
    if answer.denial:
        said.update(permissionDecision="deny", permissionDecisionReason=answer.denial)
    for_person = {"systemMessage": answer.message} if answer.message else {}
    return {"hookSpecificOutput": {"hookEventName": name, **said}, **for_person}
