"""The Codex CLI's rollout rows.

Some models call plain tools, and each call and its output is a row. The default model writes
JavaScript that calls them, and only the `item_completed` rows say what the script did.
"""

from __future__ import annotations

import re

from project_brain.base.jsonio import mapping, mappings, number, string
from project_brain.hosts import events
from project_brain.shell.programs import patched_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import ReaderState, Row, TranscriptEvent

_EXITED = re.compile(r"^(?:Process exited with code|Exit code:) [1-9]", re.M)
_REFUSED = re.compile(r"unsupported |apply_patch \w+ failed")
_SCRIPT_TOOLS = ("exec", "wait")
_REMEMBERED = 50  # Calls and prompts. A later row may name one of them.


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
    elif payload.get("type") == "item_completed":
        return _called_by_script(mapping(payload.get("item")), state)
    elif payload.get("type") == "thread_rolled_back":
        return _rolled_back(int(number(payload.get("num_turns"))), state)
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


def may_show_work(line: bytes) -> bool:
    """Spares a hook from parsing settings, reasoning and token counts."""
    marks = (b'"call_id"', b'"role"', b'"item_completed"', b'"cwd"', b'"thread_rolled_back"')
    return any(mark in line for mark in marks)


def _item(item: Row, key: str, state: ReaderState) -> list[TranscriptEvent]:
    kind, call = item.get("type"), string(item.get("call_id"))
    if kind == "message" and item.get("role") == "user":
        prompts = events.typed(state, key, _own_pieces(item))
        if prompts:
            _remember(state, "prompts", key)
        return prompts
    if kind == "message" and item.get("role") == "assistant":
        return events.said(state, "answer", key, "\n".join(events.texts(item.get("content"))))
    if kind in ("function_call", "custom_tool_call"):
        name = "__".join(filter(None, (string(item.get("namespace")), string(item.get("name")))))
        if name in _SCRIPT_TOOLS:
            _remember(state, "scripts", call)
            return []
        _remember(state, "calls", call)
        written = string(item.get("arguments") or item.get("input"))
        arguments = events.parse(written.encode("utf-8", "replace")) or {"input": written}
        edits = patched_files(string(arguments.get("input"))) if name == "apply_patch" else []
        return [events.tool(state, call, name, arguments, edits)]
    if kind in ("function_call_output", "custom_tool_call_output"):
        text = "\n".join(events.texts(item.get("output")))
        if call not in state.get("scripts", ()):
            exited = bool(_EXITED.search(text[:200]))
            return [events.result(state, call, text, exited or bool(_REFUSED.match(text)), exited)]
        if text.startswith("Script failed"):  # A call that throws leaves no row of its own.
            return [
                events.tool(state, call, "exec", {}, []),
                events.result(state, call, text, True),
            ]
    return []


def _own_pieces(message: Row) -> list[str]:
    """Newer versions say where each piece of a user's message came from."""
    about = mapping(message.get("internal_chat_message_metadata_passthrough"))
    origins = [mapping(m.get("provenance")) for m in mappings(about.get("content_item_metadata"))]
    if origins and all(origin.get("type") in ("harness", "agent") for origin in origins):
        return []
    pieces = events.texts(message.get("content"))
    return [piece for piece in pieces if not piece.startswith("# AGENTS.md instructions")]


def _called_by_script(item: Row, state: ReaderState) -> list[TranscriptEvent]:
    kind, key = item.get("type"), string(item.get("id"))
    failed, exited = item.get("status") in ("failed", "declined"), False
    edits: list[str] = []
    if key in state.get("calls", ()):  # A plain call, which has been told already.
        return [events.result(state, key, "", True)] if failed and kind == "McpToolCall" else []
    if kind == "CommandExecution":
        name, output = "exec_command", string(item.get("aggregated_output"))
        arguments = {"cmd": events.command_in(item), "workdir": _folder(string(item.get("cwd")))}
        exited = item.get("exit_code") not in (0, None) and item.get("status") != "declined"
    elif kind == "FileChange":
        name, output = "apply_patch", string(item.get("stdout")) + string(item.get("stderr"))
        arguments = mapping(item.get("changes"))
        edits = [*arguments, *(string(mapping(c).get("move_path")) for c in arguments.values())]
    elif kind == "McpToolCall":
        name = f"mcp__{string(item.get('server'))}__{string(item.get('tool'))}"
        arguments, reply = mapping(item.get("arguments")), mapping(item.get("result"))
        error = string(mapping(item.get("error")).get("message"))
        output = "\n".join(events.texts(reply.get("content"))) or error
        failed = failed or reply.get("isError") is True
    else:
        return []
    call = events.tool(state, key, name, arguments, edits)
    return [call, events.result(state, key, output, failed or exited, exited)]


def _folder(url: str) -> str:
    if not url.startswith("file://"):
        return url
    if "%" in url:
        from urllib.parse import unquote

        url = unquote(url)
    return re.sub(r"^file://(?:/(?=[A-Za-z]:))?", "", url)


def _rolled_back(turns: int, state: ReaderState) -> list[TranscriptEvent]:
    prompts = state.get("prompts", [])
    kept = max(0, len(prompts) - turns)
    state["prompts"] = prompts[:kept]
    return [events.rewind(state, prompts[kept] if prompts[kept:] else "")]


def _remember(state: ReaderState, name: str, key: str) -> None:
    state[name] = [*state.get(name, ()), key][-_REMEMBERED:]


def _tokens(state: ReaderState, key: str, reported: object) -> list[TranscriptEvent]:
    usage = mapping(reported)
    if not usage:
        return []
    names = ("input_tokens", "output_tokens", "cached_input_tokens", "cache_write_input_tokens")
    sent, output, read, written = (number(usage.get(name)) for name in names)
    fresh = sent - read - written  # This API counts cached tokens inside the input.
    return [events.tokens(state, key, state.get("model"), fresh, output, read, written)]
