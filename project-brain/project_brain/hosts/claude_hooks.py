"""Claude Code's hook payloads and replies."""

from __future__ import annotations

import os

from project_brain.base.jsonio import mapping, number, string
from project_brain.hosts import payloads
from project_brain.hosts.hook_event import absolute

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
    "PostToolUseFailure": "after_tool",
    "Stop": "turn_end",
    "StopFailure": "turn_end",  # In place of Stop, at the usage limit or an API error.
    "PostCompact": "compacted",
    "SessionEnd": "session_end",
}
TOOLS: payloads.Tools = {
    "Read": "read",
    "Edit": "edit",
    "MultiEdit": "edit",
    "Write": "edit",
    "NotebookEdit": "edit",
    "Bash": "shell",
    "PowerShell": "shell",
    "Monitor": "shell",
    "Grep": "search",
    "ExitPlanMode": "plan",
    "mcp__plugin_project-brain_brain__*": "brain",
    "mcp__brain__*": "brain",
}
_LINES_READ = 2000  # By a Read that names no limit.


def event_of(name: str, payload: Row, folder: str) -> HookEvent | None:
    """None for an event that we have no use for. `folder` stands in for a missing `cwd`."""
    if name not in EVENTS:
        return None
    event = payloads.event(EVENTS[name], payload, folder)
    payloads.add_call(event, TOOLS, payload, "")
    if event.moment == "after_tool":
        _add_result(event, payload)
    if name == "PostToolUseFailure":
        event.tool.failed = not payload.get("is_interrupt")
        event.tool.output = string(payload.get("error")) or event.tool.output
    elif name == "StopFailure":
        event.text = None  # Its last message is the error.
    elif name == "PostCompact":
        from project_brain.hosts import claude

        event.text = claude.summary_in(string(payload.get("compact_summary")))
    return event


def _add_result(event: HookEvent, payload: Row) -> None:
    use, response = event.tool, payload.get("tool_response")
    result = mapping(response)
    if use.action == "brain":
        from project_brain.hosts.events import texts

        use.output = "\n".join(texts(result.get("content", response)))
    elif use.action == "shell":
        streams = (response, result.get("stdout"), result.get("stderr"))
        use.output = "\n".join(filter(None, map(string, streams)))
    elif use.action == "search":
        use.output = string(result.get("content"))
        searched = absolute(event.cwd, string(use.arguments.get("path")))
        use.files = [searched] if os.path.isfile(searched) else []
    elif use.action == "plan":
        use.output = string(result.get("plan") or use.arguments.get("plan"))
    elif use.action == "read":
        use.lines = _lines_read(use.arguments, mapping(result.get("file")))
    elif use.action == "edit" and _is_plan(use.file, payload):
        event.tool = payloads.plan_written(use.arguments)
    elif isinstance(result.get("originalFile"), str):
        use.before = result["originalFile"]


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
    # Codex fails a Stop hook that has this key, even with nothing in it.
    for_model = {"hookSpecificOutput": {"hookEventName": name, **said}} if said else {}
    return {**for_model, **({"systemMessage": answer.message} if answer.message else {})}
