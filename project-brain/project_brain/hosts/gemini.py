"""The Gemini CLI's session rows."""

from __future__ import annotations

import re

from project_brain.base.jsonio import mapping, mappings, number, string
from project_brain.base.text import digest_text
from project_brain.hosts import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import ReaderState, Row, TranscriptEvent

_EDITING_TOOLS = ("write_file", "replace")
# A command that fails still has the status `success`. Its exit code follows its output.
_EXITED = re.compile(
    r"\n(?:Exit Code: -?[1-9]\d*|Signal: \w+)"
    r"(?:\n(?:Signal|Background PIDs|Process Group PGID): .*)*(?:\n</untrusted_context>)?\Z"
)


def read(row: Row, state: ReaderState) -> list[TranscriptEvent]:
    events.note_time(state, row.get("timestamp") or row.get("startTime"))
    key = string(row.get("id"))
    if "sessionId" in row:
        events.note(state, session=row["sessionId"])
        state["subagent"] = row.get("kind") == "subagent"
    elif "$rewindTo" in row:
        return [events.rewind(state, row["$rewindTo"])]
    elif row.get("type") == "user":
        return events.typed(state, key, ["\n".join(events.texts(row.get("content")))])
    elif row.get("type") == "gemini":
        return _not_yet_seen(_reply(row, key, state), key, state)
    return []


def may_show_work(line: bytes) -> bool:
    return not line.startswith(b'{"$set"')


def _reply(row: Row, key: str, state: ReaderState) -> list[TranscriptEvent]:
    found = events.said(state, "answer", key, "\n".join(events.texts(row.get("content"))))
    for call in mappings(row.get("toolCalls")):
        name, arguments = string(call.get("name")), mapping(call.get("args"))
        edits = [string(arguments.get("file_path"))] if name in _EDITING_TOOLS else []
        found.append(events.tool(state, call.get("id"), name, arguments, edits))
        if call.get("status") in ("success", "error", "cancelled"):
            replies = (
                mapping(part.get("functionResponse")) for part in mappings(call.get("result"))
            )
            text = "\n".join(events.flatten(reply.get("response", "")) for reply in replies)
            ending = events.without_injected(text)[-400:]
            exited = name == "run_shell_command" and bool(_EXITED.search(ending))
            failed = exited or call["status"] != "success"
            found.append(events.result(state, call.get("id"), text, failed, exited))
    if mapping(row.get("tokens")):
        names = ("input", "tool", "cached", "output", "thoughts")
        sent, tools, cached, output, thoughts = (number(row["tokens"].get(n)) for n in names)
        counts = (sent + tools - cached, output + thoughts, cached, 0)
        found.append(events.tokens(state, key, row.get("model"), *counts))
    return found


def _not_yet_seen(
    found: list[TranscriptEvent], key: str, state: ReaderState
) -> list[TranscriptEvent]:
    """A reply is written again, whole, each time that one of its tool calls moves on."""
    marks = [digest_text(events.flatten({**event, "time": ""})) for event in found]
    seen = state.get("seen", []) if state.get("reply") == key else []
    state.update(reply=key, seen=list(dict.fromkeys([*seen, *marks])))
    return [event for event, mark in zip(found, marks) if mark not in seen]
