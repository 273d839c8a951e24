"""The eight MCP tools: each is one or more commands, with a description written for an agent."""

from __future__ import annotations

from project_brain import commands
from project_brain.commands._declaration import Arg

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CWD = Arg("cwd", "your working folder")
CONFIRM = Arg("confirm", "record that these notes still hold for the code as it is now", "flag")
# name: (the operations behind it, whether it only reads, description)
TOOLS = {
    "brief": (
        ("brief",),
        True,
        "Where this branch's work stands, the team's rules, and the titles of the notes.",
    ),
    "search": (
        ("search", "recall", "list"),
        True,
        "Find notes, best first. With query: by a question, identifier or error message. With "
        "paths: the notes about those files. With neither: the newest.",
    ),
    "read": (
        ("read",),
        True,
        "One note in full, with its status, hash and the state of the code it cites.",
    ),
    "add": (
        ("add",),
        False,
        "Record what the code cannot tell: a decision (why, and what was rejected), a rule (how "
        "to work here, and why), a gotcha, a bug, a plan with its tasks, a page. "
        "Cite the code, so that the note is recalled there.",
    ),
    "edit": (
        ("edit",),
        False,
        "Change part of a page, or amend a record. Its other arguments are as in add.",
    ),
    "update": (("update",), False, "Change the status of notes."),
    "handoff": (
        ("handoff",),
        False,
        "End a piece of work. The next conversation on this branch starts from this.",
    ),
    "check": (
        ("check", "confirm"),
        False,
        "Notes whose cited code has changed, high concern first. After reading a diff, supersede the "
        "note, or call again with confirm, notes and expect.",
    ),
}
# Without these, a tool counts as destructive, and `codex exec` cancels its calls.
_WRITES = {"destructiveHint": False, "openWorldHint": False}
# Claude Code otherwise shows only a tool's name, and a correction goes to its own memory instead.
_LOADED_UP_FRONT = {"_meta": {"anthropic/alwaysLoad": True}}
# Every conversation pays for the schemas, and these names say as much as their help does.
_SELF_EXPLAINING = {
    "cwd", "in", "query", "type", "tag", "area", "sort", "limit", "unset", "link", "note", "notes",
}  # fmt: skip
_JSON_TYPES = {"text": "string", "int": "integer", "flag": "boolean", "pairs": "object"}


def arguments_of(name: str) -> dict[str, Arg]:
    found: dict[str, Arg] = {}
    for operation in map(commands.load, TOOLS[name][0]):
        found.update(
            (arg.name, arg) for arg in operation.args if arg.tool and arg.name not in found
        )
    return {**found, **({"confirm": CONFIRM} if name == "check" else {}), "cwd": CWD}


def _property(arg: Arg, is_explained: bool) -> dict[str, Any]:
    kind = "text" if arg.name == "query" else arg.kind  # Only a shell splits it into words.
    shape: dict[str, Any] = {"type": _JSON_TYPES.get(kind, "array")}
    if kind == "list":
        shape["items"] = {"type": "string"}
    elif arg.choices:
        shape["enum"] = list(arg.choices)
    return (
        shape
        if is_explained or arg.name in _SELF_EXPLAINING
        else {**shape, "description": arg.help}
    )


def schemas() -> list[dict[str, Any]]:
    listed = []
    for name, (behind, only_reads, description) in TOOLS.items():
        arguments = arguments_of(name)
        explained = list(arguments_of("add").values()) if name == "edit" else []
        schema = {
            "type": "object",
            "properties": {key: _property(a, a in explained) for key, a in arguments.items()},
        }
        required = [key for key, arg in arguments.items() if arg.required and len(behind) == 1]
        listed.append(
            {
                "name": name,
                "description": description,
                "inputSchema": {**schema, **({"required": required} if required else {})},
                "annotations": {"readOnlyHint": True} if only_reads else _WRITES,
                **(_LOADED_UP_FRONT if name == "add" else {}),
            }
        )
    return listed
