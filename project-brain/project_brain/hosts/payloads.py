"""Read what all hosts' hook payloads have in common. A dialect adds its tool names and its quirks."""

from __future__ import annotations

import os

from project_brain.base.jsonio import mapping, mappings, number, string
from project_brain.hosts.hook_event import HookEvent, ToolUse, absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import Row
    from project_brain.hosts.hook_event import Action, Moment

    # A host's names for its tools. One that ends in `*` stands for all that start so.
    Tools = dict[str, Action]

# Each host's names for one field. A Copilot subagent's `session_id` is its own.
_FIELDS = {
    "session": ("parent_agent_id", "conversation_id", "session_id", "sessionId", "session"),
    "subagent": ("agent_id", "subagent"),
    "text": ("last_assistant_message", "prompt_response", "prompt", "text"),
    "tool": ("tool_name", "tool"),
    "input": ("tool_input", "args"),
    "path": ("file_path", "filePath", "notebook_path", "path"),
    "patch": ("patchText", "input", "command"),
    "folder": ("dir_path", "workdir", "working_directory"),
    "first line": ("offset", "start_line", "startLine"),
    "last line": ("end_line", "endLine"),
}
_TO_THE_END = 10**9


def _field(row: Row, name: str) -> object:
    return next((row[key] for key in _FIELDS[name] if row.get(key)), None)


def event(moment: Moment, payload: Row, folder: str) -> HookEvent:
    """The event, without its tool call. `folder` stands in for a missing `cwd`."""
    cwd = os.path.abspath(string(payload.get("cwd")) or folder or ".")
    found = HookEvent(moment, cwd, str(_field(payload, "session") or ""))
    found.subagent = str(_field(payload, "subagent") or "")
    found.transcript = string(payload.get("transcript_path"))
    found.is_resumed = payload.get("source") == "resume"
    if payload.keys() & _FIELDS["text"]:
        found.text = string(_field(payload, "text"))
    return found


def add_call(event: HookEvent, tools: Tools, payload: Row, output: str) -> ToolUse:
    """Fill in and give `event.tool`, for a proposed or finished call.

    A command with a working folder of its own moves `event.cwd` there.
    """
    name, given = string(_field(payload, "tool")), _field(payload, "input")
    arguments = {"input": given} if string(given) else mapping(given)
    by_prefix = (tools[key] for key in tools if key[-1] == "*" and name.startswith(key[:-1]))
    action = tools.get(name) or next(by_prefix, "other")
    paths = _paths(action, arguments) if action in ("read", "edit") else []
    use = event.tool = ToolUse("other" if action in ("read", "edit") and not paths else action)
    use.files = list(dict.fromkeys(absolute(event.cwd, path) for path in paths))
    use.arguments, use.output = arguments, output
    if action == "read":
        first, last = _field(arguments, "first line"), _field(arguments, "last line")
        use.lines = line_range(first, last, arguments.get("limit"))
    elif action == "shell":
        use.command = string(arguments.get("command"))
        event.cwd = os.path.abspath(os.path.join(event.cwd, string(_field(arguments, "folder"))))
    elif action == "brain":  # The host's name for one of our tools ends with our own.
        use.name = name.replace("-", "_").replace(":", "_").rpartition("_")[2]
    return use


def _paths(action: Action, arguments: Row) -> list[str]:
    """The files that a read or an edit names: one, several, or those in a patch."""
    listed = arguments.get("files")
    named = [_field(row, "path") for row in (arguments, *mappings(arguments.get("replacements")))]
    paths = [
        path for path in map(string, named + (listed if isinstance(listed, list) else [])) if path
    ]
    if paths or action == "read":
        return paths
    from project_brain.shell.programs import patched_files

    return patched_files(string(_field(arguments, "patch")))


def line_range(first: object = 0, last: object = 0, count: object = 0) -> tuple[int, int] | None:
    """From `first` to `last`, or for `count` lines, or else to the end. None for the whole file."""
    start = int(number(first)) or 1
    end = int(number(last)) or (start + int(number(count)) - 1 if number(count) else _TO_THE_END)
    return None if (start, end) == (1, _TO_THE_END) else (start, end)


def fail(event: HookEvent, error: str) -> None:
    """Mark the event's call as failed. A read or an edit that failed has shown and changed nothing."""
    if event.tool.action not in ("shell", "brain"):
        event.tool = ToolUse("other")
    event.tool.failed, event.tool.output = True, error or event.tool.output


def plan_written(arguments: Row) -> ToolUse:
    """An edit of the file in which the host keeps a plan."""
    use = ToolUse("plan")
    use.output = string(arguments.get("content") or arguments.get("new_string"))
    return use


def matcher(moment: Moment, tools: Tools) -> Row:
    """The part of a hook's settings that spares a process for the tools that we ignore."""
    if moment not in ("before_tool", "after_tool"):
        return {}
    watched = (name for name in tools if moment == "after_tool" or tools[name] in ("shell", "edit"))
    return {"matcher": f"^({'|'.join(watched).replace('*', '.*')})$"}
