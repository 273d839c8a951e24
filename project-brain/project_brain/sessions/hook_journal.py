"""What the hooks saw of a conversation, for the checkpoints of hosts whose transcripts we do not read.

One transcript event a line. It holds the start of each prompt, redacted, and the names of edited
files: no command, and nothing that a tool returned.
"""

from __future__ import annotations

import os
import time

from project_brain.base import clock, files, jsonio, state_paths
from project_brain.base.text import digest_text
from project_brain.hosts import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.hosts.events import TranscriptEvent
    from project_brain.hosts.hook_event import HookEvent
    from project_brain.notes.brain import Brain

SUFFIX = ".journal"
_PROMPT_LENGTH = 500
_KEPT_SECONDS = 7 * 86400


def path(brain: Brain, session: str) -> str:
    return brain.cache_file(f"{state_paths.CHECKPOINTS}/{digest_text(session)}{SUFFIX}")


def append(file: str, event: HookEvent, key: str) -> None:
    """`key` is the same where two installations report one event."""
    rows = b"".join(map(jsonio.to_bytes, _rows(event, key)))
    if not rows:
        return
    if not os.path.exists(file):
        _prune(os.path.dirname(file))
    # In one write, since tools run in parallel.
    descriptor = os.open(file, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    with open(descriptor, "ab", buffering=0) as journal:
        journal.write(rows)


def _rows(event: HookEvent, key: str) -> list[TranscriptEvent]:
    state, use = {"time": clock.now(), "cwd": event.cwd}, event.tool
    if event.moment == "prompt" and not event.subagent:
        from project_brain.base.secrets import redact

        # With room to spare, so that a secret is not cut before it can be recognised.
        prompts = events.typed(state, key, [event.text or ""])
        return [
            {**prompt, "text": redact(prompt["text"][:5000])[0][:_PROMPT_LENGTH]}
            for prompt in prompts
        ]
    if event.moment != "after_tool":
        return []
    name = f"mcp__brain__{use.name}" if use.action == "brain" else use.action
    edits = use.files if use.action == "edit" else []
    called = events.tool(state, key, name, {"command": use.command}, edits)
    called["text"] = ""
    called.pop("command", None)
    return [called, events.result(state, key, "", True, ran=True)] if use.failed else [called]


def since(file: str, offset: int) -> tuple[list[TranscriptEvent], int]:
    """The events after `offset`, and where to go on from."""
    data = files.read_if_present(file) or b""
    *whole, unfinished = data[offset if offset <= len(data) else 0 :].split(b"\n")
    rows: list[Any] = [row for row in map(events.parse, whole) if row]
    once = {(row["kind"], row["key"]): row for row in rows}
    return list(once.values()), len(data) - len(unfinished)


def _prune(folder: str) -> None:
    os.makedirs(folder, exist_ok=True)
    for name in os.listdir(folder):
        file = os.path.join(folder, name)
        if name.endswith(SUFFIX) and files.modified(file) < time.time() - _KEPT_SECONDS:
            files.remove_if_present(file)
