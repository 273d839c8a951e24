"""What happened in a conversation, in one form for every client.

Each kind of event has these keys besides the four that all have:

    prompt, answer, summary   `text`
    tool                      `text`, `tool`, the `files` that it edits, `wraps` if it hands off;
                              `midway` are those of its files that a shell line edits before its
                              last command, the only one whose failure is reported
    result                    `text`, `failed`; its key is that of its tool event;
                              `ran` if it failed only by a command's exit code
    rewind                    an empty `text`; its key is that of the first event taken back
    tokens                    `model`, `tokens`, and `cost` if the client priced the message
    cost                      `totals` by model, running since the start that the key names

Clients change their formats freely, so every value is read through a `jsonio` helper that takes anything.
"""

from __future__ import annotations

import os

from project_brain.base import jsonio
from project_brain.base.jsonio import mappings, string
from project_brain.notes.fence import TAG

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Literal, TypedDict, Unpack

    EventKind = Literal["prompt", "answer", "summary", "tool", "result", "rewind", "tokens", "cost"]

    class _Details(TypedDict, total=False):
        text: str
        tool: str
        command: str  # A shell call's, unredacted. It is never stored.
        files: list[str]
        midway: list[str]
        wraps: bool
        failed: bool
        ran: bool
        model: str
        tokens: dict[str, int]
        cost: float
        totals: dict[str, Any]

    class TranscriptEvent(_Details):
        kind: EventKind
        key: Any  # Names its origin in the client's own terms.
        time: str
        branch: str

    Row = dict[str, Any]
    # What a reader carries from row to row: `session`, `cwd`, `branch`, `time` and its own keys.
    ReaderState = dict[str, Any]

TOKEN_KINDS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
_INJECTED_TAGS = (
    TAG, "system-reminder", "hook_context", "ide_opened_file", "ide_selection", "ide_diagnostics",
)  # fmt: skip
# Codex's editors and app list open tabs, selections and attachments above one of these.
_REQUEST_HEADINGS = ("\n## My request for Codex:", "\n## My request:")
_ATTACHED_FILES = "--- Content from referenced files ---"  # Gemini's, for @file.
_PASTE_TAG = "pasted_content"
# What clients put around the words of another agent or a background job, in a user's row.
_RELAY_TAGS = (
    "teammate-message", "cross-session-message", "agent-message", "coordinator-message",
    "task-notification", "subagent_notification",
)  # fmt: skip
_SENDERS = (" session", "agent", "teammate", "coordinator", "observer", "background", "task")
_RELAY_OPENINGS = (
    "Another Claude session sent a message", "A peer session sent a message",
    "The coordinator sent a message", "Your background observer (",
    "A background observer that follows your work", "Activity in the bound conversation",
    "Stop hook feedback:", "Here is the user's editor context as a JSON object",
    "Here is a summary of changes in the user's editor context",
)  # fmt: skip


def parse(line: bytes) -> Row | None:
    """None for a row that is damaged or is no object."""
    try:
        row = jsonio.loads(line.decode("utf-8", "replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None


def texts(content: object) -> list[str]:
    """The words in a message's content. Images and other attachments have none."""
    if isinstance(content, str):
        return [content]
    return [block["text"] for block in mappings(content) if string(block.get("text"))]


def without_injected(text: str) -> str:
    """Less what we or the client put there: captured again, it would come back as a memory."""
    for tag in _INJECTED_TAGS:
        kept, *framed = text.split(f"<{tag}>")
        for piece in framed:
            _, closed, after = piece.partition(f"</{tag}>")
            only_mentioned = not closed and not piece.startswith(("\n", "\r"))
            kept += f"<{tag}>{piece}" if only_mentioned else after
        text = kept
    return text.strip()


def between(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def is_one_element(text: str) -> bool:
    """Such as `<environment_context>…</environment_context>`: how clients speak as the user."""
    tag = text[1:60].partition(">")[0].partition(" ")[0]
    closes = text.endswith(">") and text.rpartition("<")[2].startswith("/")
    return text.startswith("<") and ("_" in tag or "-" in tag) and closes


def note(state: ReaderState, **found: object) -> None:
    """Carry forward whichever of these a row gave."""
    state.update((name, value) for name, value in found.items() if string(value))


def note_time(state: ReaderState, written: object) -> None:
    from project_brain.base import clock

    text = string(written)
    is_plain = text[4:17:3] == "--T::" and text.endswith("Z") and _is_valid(text)
    note(state, time=text[:19] + "Z" if is_plain else text and clock.parse(text))


def _is_valid(time: str) -> bool:
    from datetime import datetime

    try:
        return bool(datetime.fromisoformat(time[:19]))
    except ValueError:
        return False


def event(
    state: ReaderState, kind: EventKind, key: object, **details: Unpack[_Details]
) -> TranscriptEvent:
    time = state.get("time", "")
    return {"kind": kind, "key": key, "time": time, "branch": state.get("branch", ""), **details}


def said(state: ReaderState, kind: EventKind, key: object, text: str) -> list[TranscriptEvent]:
    text = without_injected(text)
    return [event(state, kind, key, text=text)] if text else []


def typed(state: ReaderState, key: object, pieces: list[str]) -> list[TranscriptEvent]:
    """The prompt in a user's message, if any of it was typed by a person."""
    return said(state, "prompt", key, "\n".join(filter(None, map(typed_words, pieces))))


def typed_words(text: str) -> str:
    """What a person typed or pasted, in text that a client hands over as the user's."""
    text = _without_editor_context(without_injected(text))
    is_paste = text.startswith(f"<{_PASTE_TAG}")
    if text.startswith(_RELAY_OPENINGS) or (is_one_element(text) and not is_paste):
        return ""
    for tag in _RELAY_TAGS:
        before, opened, rest = ("\n" + text).partition(f"\n<{tag}")
        _, closed, after = rest.rpartition(f"</{tag}>")
        if opened and closed:
            # A client's introduction names the sender, and its advice follows the message.
            lead = before.strip().lower()
            is_relayed = "\n" not in lead and "?" not in lead and any(s in lead for s in _SENDERS)
            text = "" if is_relayed or not lead else f"{before.strip()}\n{after.strip()}".strip()
    return _without_paste_tags(text)


def _without_editor_context(text: str) -> str:
    text = text.partition(_ATTACHED_FILES)[0].strip()
    first_line = text.partition("\n")[0].rstrip()
    if text.startswith("<") or (first_line.startswith("# ") and first_line.endswith(":")):
        for heading in _REQUEST_HEADINGS:
            if heading in text:
                return text.rpartition(heading)[2].strip()
    return text


def _without_paste_tags(text: str) -> str:
    """Claude Code puts a paste between lines such as `<pasted_content id="07">`."""
    for opening in (f"<{_PASTE_TAG} id=", f"</{_PASTE_TAG} id="):
        kept, *pieces = text.split(opening)
        text = kept + "".join(piece.partition(">")[2] for piece in pieces)
    return text.strip()


def result(
    state: ReaderState, key: object, text: str, failed: bool, ran: bool = False
) -> TranscriptEvent:
    found = event(state, "result", string(key), text=without_injected(text), failed=failed)
    return {**found, "ran": True} if failed and ran else found


def rewind(state: ReaderState, key: object) -> TranscriptEvent:
    state["rewound"] = True
    return event(state, "rewind", string(key), text="")


def still_standing(events: Iterable[TranscriptEvent]) -> list[TranscriptEvent]:
    """The events without the turns that the user took back, whose tokens and costs are kept."""
    kept: list[TranscriptEvent] = []
    for event in events:
        if event["kind"] != "rewind":
            kept.append(event)
            continue
        start = next((at for at, e in enumerate(kept) if e["key"] == event["key"]), len(kept))
        kept[start:] = [e for e in kept[start:] if e["kind"] in ("tokens", "cost")]
    return kept


def tokens(state: ReaderState, key: str, model: object, *counts: float) -> TranscriptEvent:
    """`counts` are in the order of TOKEN_KINDS."""
    named = {kind: max(0, int(count)) for kind, count in zip(TOKEN_KINDS, counts)}
    return event(state, "tokens", key, model=string(model) or "unknown", tokens=named)


def tool(
    state: ReaderState, key: object, name: str, arguments: Row, edits: list[str]
) -> TranscriptEvent:
    """`edits` are the files that the call names. Those of a shell command are worked out here."""
    command = command_in(arguments)
    folder = string(arguments.get("workdir") or arguments.get("dir_path"))
    cwd = os.path.join(state.get("cwd", ""), folder) if folder else state.get("cwd", "")
    steps: list[list[str]] = []
    wraps = "brain" in name and name.endswith("handoff")
    if command and not name.startswith("mcp"):
        from project_brain.shell.line import ShellLine

        line = ShellLine(command, cwd)
        steps, wraps = line.edits_by_command(), any(_runs_handoff(c.words) for c in line.acting)
    midway = [path for paths in steps[:-1] for path in paths]
    last = [os.path.join(cwd, path) for path in edits if path] + (steps[-1] if steps else [])
    found = event(
        state,
        "tool",
        string(key),
        tool=name,
        text=without_injected(flatten(arguments)),
        files=list(dict.fromkeys(midway + last)),
        wraps=wraps,
    )
    if steps:
        found["command"] = command
    return {**found, "midway": midway} if midway else found


def command_in(arguments: Row) -> str:
    command = arguments.get("command") or arguments.get("cmd")
    if not isinstance(command, list):
        return string(command)
    if len(command) == 3 and command[1] in ("-c", "-lc", "-Command"):
        return string(command[2])
    import shlex

    return shlex.join(map(string, command))


def flatten(value: object, depth: int = 0) -> str:
    """As `name: value` lines with nothing escaped, which is how secrets are recognised."""
    if depth > 20:
        return ""
    if isinstance(value, dict):
        return "\n".join(f"{name}: {flatten(item, depth + 1)}" for name, item in value.items())
    if isinstance(value, list):
        return " ".join(flatten(item, depth + 1) for item in value)
    return str(value)


def _runs_handoff(words: list[str]) -> bool:
    """`words` are one simple command's. A skill runs us through `sh` or Python."""
    ours = [at for at, word in enumerate(words[:4]) if word.endswith(("project-brain", "run.sh"))]
    rest = [word for word in words[ours[0] + 1 :] if word != "--json"] if ours else []
    rest = rest[2:] if rest[:1] == ["-C"] else rest
    return rest[:1] == ["handoff"] and rest[1:2] not in ([], ["--help"], ["-h"])
