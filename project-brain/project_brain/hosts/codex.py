"""The Codex CLI's rollout rows."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from project_brain.hosts import events
from project_brain.hosts.events import mapping, number, string

if TYPE_CHECKING:
    from project_brain.hosts.events import ReaderState, Row, TranscriptEvent

_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.M)
_FAILED = re.compile(
    r"^(?:Process exited with code|Exit code:) [1-9]|\A(?:unsupported |apply_patch \w+ failed)",
    re.M,
)


def read(row: Row, state: ReaderState) -> list[TranscriptEvent]:
    kind, payload = row.get("type"), mapping(row.get("payload"))
    events.note_time(state, row.get("timestamp"))
    key = string(payload.get("id")) or string(row.get("timestamp"))
    if kind == "session_meta" and "session" not in state:  # A fork repeats its parent's.
        branch = mapping(payload.get("git")).get("branch")
        events.note(state, session=payload.get("id"), cwd=payload.get("cwd"), branch=branch)
        state["subagent"] = "subagent" in mapping(payload.get("source"))
        if state["subagent"]:
            events.note(state, session=payload.get("session_id"))
    elif kind == "turn_context":
        events.note(state, cwd=payload.get("cwd"), model=payload.get("model"))
    elif kind == "compacted":
        return events.said(state, "summary", key, string(payload.get("message")))
    elif kind == "response_item":
        return _item(payload, key, state)
    elif kind == "token_usage_record":
        state["has_usage_records"] = True
        events.note(state, model=payload.get("model"))
        return _tokens(state, string(payload.get("response_id")) or key, payload.get("usage"))
    elif payload.get("type") == "token_count" and not state.get("has_usage_records"):
        # Older versions have only this row, and repeat it. The running total tells repeats apart.
        info = mapping(payload.get("info"))
        total = events.flatten(info.get("total_token_usage") or key).replace("\n", " ")
        return _tokens(state, f"{state.get('session')} {total}", info.get("last_token_usage"))
    return []


def _item(item: Row, key: str, state: ReaderState) -> list[TranscriptEvent]:
    kind, pieces = item.get("type"), events.texts(item.get("content"))
    if kind == "message" and item.get("role") == "user":
        own = [piece for piece in pieces if not piece.startswith("# AGENTS.md instructions")]
        return events.typed(state, key, own)
    if kind == "message" and item.get("role") == "assistant":
        return events.said(state, "answer", key, "\n".join(pieces))
    if kind in ("function_call", "custom_tool_call"):
        written = string(item.get("arguments") or item.get("input"))
        arguments = events.parse(written.encode("utf-8", "replace")) or {"input": written}
        patch = events.command_in(arguments) or string(arguments.get("input"))
        name = "__".join(filter(None, (string(item.get("namespace")), string(item.get("name")))))
        edits = [path.strip() for path in _PATCHED.findall(patch)]
        return [events.tool(state, item.get("call_id"), name, arguments, edits)]
    if kind in ("function_call_output", "custom_tool_call_output"):
        text = "\n".join(events.texts(item.get("output")))
        return [events.result(state, item.get("call_id"), text, bool(_FAILED.search(text[:200])))]
    return []


def _tokens(state: ReaderState, key: str, reported: object) -> list[TranscriptEvent]:
    usage = mapping(reported)
    if not usage:
        return []
    names = ("input_tokens", "output_tokens", "cached_input_tokens", "cache_write_input_tokens")
    sent, output, read, written = (number(usage.get(name)) for name in names)
    fresh = sent - read - written  # This API counts cached tokens inside the input.
    return [events.tokens(state, key, state.get("model"), fresh, output, read, written)]
