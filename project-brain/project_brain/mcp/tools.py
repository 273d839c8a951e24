"""Answer a call to one of the tools that `commands/_tools.py` declares."""

from __future__ import annotations

import os
from typing import Any

from project_brain import commands
from project_brain.base import files
from project_brain.base.errors import BrainError, Refused, WrongCall, not_one_of
from project_brain.base.text import printable
from project_brain.commands._tools import CONFIRM, CWD, TOOLS, arguments_of
from project_brain.hosts import server_folder
from project_brain.mcp import tool_arguments
from project_brain.notes import brain as brains

# In UTF-8 bytes. Claude Code puts a reply of over 50,000 characters in a file, and shows only its
# start. Other clients cut sooner: Copilot at 20 KB, and Codex at 40 KB of the reply as JSON.
_MAX_REPLY, _MAX_SHORT_REPLY = 40_000, 18_000
_CUT_SOONER = ("codex", "copilot", "gemini", "opencode")
_LISTED = 20


def call(name: str, given: dict[str, Any], cwd: str, agent: str) -> dict[str, Any]:
    if name not in TOOLS:
        raise not_one_of("tool", name, TOOLS)
    try:
        only_reads = TOOLS[name][1] or (name == "check" and not given.get("confirm"))
        arguments, repairs = tool_arguments.as_meant(
            given, arguments_of(name), only_reads=only_reads
        )
        folder = os.path.expanduser(CWD.value(arguments.get("cwd")) or "")
        if not os.path.isabs(folder):
            folder = os.path.join(server_folder.to_serve(cwd), folder)
        if arguments.get("raw"):
            _check_is_in_project(str(arguments["raw"]), folder)
        operation = commands.load(_choose(name, arguments))
        reply = operation.call(arguments, os.path.abspath(folder), agent)
        limit = _MAX_SHORT_REPLY if any(c in agent.lower() for c in _CUT_SOONER) else _MAX_REPLY
        shown = _capped(name, reply.text, arguments, reply.data, limit)
        text, failed = "\n".join([shown, *reply.warnings, *repairs]), False
    except BrainError as error:
        text, failed = error.message, True
    text = printable(text).encode("utf-8", "replace").decode()
    return {"content": [{"type": "text", "text": text}], "isError": failed}


def _check_is_in_project(typed: str, folder: str) -> None:
    """Allowing our tools must not let an agent copy any file of the machine into the repository."""
    brain = brains.find(folder)
    file = os.path.realpath(os.path.join(folder, os.path.expanduser(typed.replace("\0", ""))))
    if brain is None or not files.is_within(brain.root, file):
        raise Refused(
            "outside",
            f"{typed} is outside the project. Copy it in, or run `project-brain add source --raw`.",
        )


def _choose(name: str, arguments: dict[str, Any]) -> str:
    if name == "check":
        if not CONFIRM.value(arguments.get("confirm")):
            return "check"
        if not arguments.get("notes"):
            raise WrongCall("missing-argument", "confirm needs notes: the ids of those that hold.")
        return "confirm"
    if name != "search":
        return name
    if arguments.get("query"):
        arguments["query"] = (
            arguments["query"] if isinstance(arguments["query"], list) else [arguments["query"]]
        )
        return "search"
    if str(arguments.get("limit", 0)) == "0":
        arguments["limit"] = _LISTED
    return "recall" if arguments.get("paths") else "list"


def _capped(
    name: str, text: str, arguments: dict[str, Any], data: dict[str, Any], limit: int
) -> str:
    fits = len(text.encode("utf-8", "replace")[:limit].decode("utf-8", "ignore"))
    over = len(text) - fits
    if over <= 0:
        return text
    remedy = "Narrow the request to see them."
    if name == "read":
        shown = len(data["body"].rstrip("\n")) - over
        remedy = f"Read on with offset {int(arguments.get('offset') or 0) + max(shown, 0)}."
    return f"{text[:fits]}\n[{over:,} more characters. {remedy}]"
