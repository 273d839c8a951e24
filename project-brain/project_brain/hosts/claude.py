"""Claude Code's and OpenClaude's transcript rows."""

from __future__ import annotations

from project_brain.base.jsonio import mapping, mappings, number, string
from project_brain.hosts import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import ReaderState, Row, TranscriptEvent

_EDITING_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_USAGE = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
# These steer the client, and say nothing about the work.
_HOUSEKEEPING = ("/clear", "/compact", "/exit", "/model", "/resume", "/config", "/effort", "/login")
_REJECTIONS = ("The user doesn't want to ", "Permission for this tool use was denied")
_NOT_PEOPLE = ("peer", "coordinator", "observer", "task-notification")


def read(row: Row, state: ReaderState) -> list[TranscriptEvent]:
    kind = row.get("type")
    if kind == "cost-state":
        return _cost(row, state)
    # Other rows hold a `message` too, but only repeat the conversation.
    if kind not in ("user", "assistant"):
        return []
    branch = row.get("gitBranch")
    events.note(state, session=row.get("sessionId"), cwd=row.get("cwd"), branch=branch)
    events.note_time(state, row.get("timestamp"))
    key = string(row.get("uuid")) or string(row.get("timestamp"))
    return (_user if kind == "user" else _assistant)(row, key, state)


def may_show_work(line: bytes) -> bool:
    """Spares a hook from parsing the bulk of a transcript: attachments and tools' output."""
    if b'"tool_use"' in line:
        return True
    if b'"tool_result"' in line:
        return b'"is_error":true' in line or b'"is_error": true' in line
    return b'"user"' in line


def summary_in(text: str) -> str:
    """A compaction summary without the client's wrapping."""
    text = events.without_injected(text)
    text = events.between(text, "summary") or text
    if text.startswith("This session is being continued"):
        text = text.partition("Summary:")[2] or text
    return text.partition("\n\nIf you need specific details from before compaction")[0].strip()


def _user(row: Row, key: str, state: ReaderState) -> list[TranscriptEvent]:
    content = mapping(row.get("message")).get("content")
    results = [_result(b, state) for b in mappings(content) if b.get("type") == "tool_result"]
    remarks = [_remark(result["text"]) for result in results if result["failed"]]
    results += events.typed(state, key, remarks)
    if results or row.get("isMeta") or row.get("promptSource") == "system":
        return results
    pieces = events.texts(content)
    if row.get("isCompactSummary"):
        return events.said(state, "summary", key, summary_in("\n".join(pieces)))
    if row.get("isSidechain"):  # An agent briefing its subagent.
        return events.said(state, "answer", key, "\n".join(pieces))
    if mapping(row.get("origin")).get("kind") in _NOT_PEOPLE:
        return []
    return events.typed(state, key, [_as_typed(piece) for piece in pieces])


def _result(block: Row, state: ReaderState) -> TranscriptEvent:
    text, failed = "\n".join(events.texts(block.get("content"))), block.get("is_error") is True
    return events.result(
        state, block.get("tool_use_id"), text, failed, text.startswith("Exit code")
    )


def _remark(result: str) -> str:
    """What the user typed into the rejection of a tool call. No prompt hook sees it."""
    said = result.partition("he user said:\n")[2] if result.startswith(_REJECTIONS) else ""
    return said.partition("\n\nNote: The user's next message")[0]


def _as_typed(text: str) -> str:
    if text.startswith("<command-"):
        name = events.between(text, "command-name")
        return "" if name in _HOUSEKEEPING else f"{name} {events.between(text, 'command-args')}"
    return "" if text.startswith("[Request interrupted") else text


def _assistant(row: Row, key: str, state: ReaderState) -> list[TranscriptEvent]:
    message = mapping(row.get("message"))
    if message.get("model") == "<synthetic>" or row.get("isApiErrorMessage"):
        return []  # The client's own notice.
    found = events.said(state, "answer", key, "\n".join(events.texts(message.get("content"))))
    for block in mappings(message.get("content")):
        if block.get("type") == "tool_use":
            name, arguments = string(block.get("name")), mapping(block.get("input"))
            path = string(arguments.get("file_path") or arguments.get("notebook_path"))
            edits = [path] if name in _EDITING_TOOLS else []
            found.append(events.tool(state, block.get("id"), name, arguments, edits))
    usage = mapping(message.get("usage"))
    if usage:
        counts = (number(usage.get(name)) for name in _USAGE)
        used = events.tokens(state, string(message.get("id")) or key, message.get("model"), *counts)
        found.append({**used, "cost": row["costUSD"]} if number(row.get("costUSD")) else used)
    return found


def _cost(row: Row, state: ReaderState) -> list[TranscriptEvent]:
    by_model = mapping(row.get("modelUsage"))
    totals = {model: number(mapping(used).get("costUSD")) for model, used in by_model.items()}
    if not any(totals.values()):
        totals = {"unknown": number(row.get("totalCostUSD"))}
    key = str(number(row.get("startTime")) or state.get("session", ""))
    return [events.event(state, "cost", key, totals=totals)] if any(totals.values()) else []
