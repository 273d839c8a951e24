"""The new events of a live Claude Code transcript, at a cost that does not depend on its size."""

from __future__ import annotations

import os

from project_brain.hosts import claude, events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import ReaderState, TranscriptEvent

# Of a longer stretch only the ends are read: the request is at its start, the outcome at its end.
_HEAD_BYTES, _TAIL_BYTES = 256 * 1024, 768 * 1024
_HEAD_ROWS, _TAIL_ROWS = 20, 200


def since(path: str, offset: int) -> tuple[list[TranscriptEvent], int]:
    """The prompts, tool calls and failures after `offset`, and where to go on from."""
    try:
        lines, offset = _new_lines(path, offset) if os.path.isfile(path) else ([], offset)
    except OSError:
        return [], offset
    lines = [line for line in lines if claude.may_show_work(line)]
    del lines[_HEAD_ROWS:-_TAIL_ROWS]
    state: ReaderState = {}
    rows = filter(None, map(events.parse, lines))
    # The host gives us the last answer itself; these are remarks made on the way to it.
    return [e for row in rows for e in claude.read(row, state) if e["kind"] != "answer"], offset


def last_answer(path: str) -> str:
    """For a host that does not hand it to the Stop hook."""
    if not os.path.isfile(path):
        return ""
    try:
        lines = _new_lines(path, max(0, os.path.getsize(path) - _TAIL_BYTES))[0]
    except OSError:
        return ""
    rows = (events.parse(line) for line in reversed(lines[-_TAIL_ROWS:]) if b'"assistant"' in line)
    found = (event for row in rows if row for event in claude.read(row, {}))
    return next((event["text"] for event in found if event["kind"] == "answer"), "")


def _new_lines(path: str, offset: int) -> tuple[list[bytes], int]:
    with open(path, "rb") as file:
        size = file.seek(0, os.SEEK_END)
        start = file.seek(offset if offset <= size else 0)
        lines = []
        if size - start > _HEAD_BYTES + _TAIL_BYTES:
            lines = file.read(_HEAD_BYTES).split(b"\n")[:-1]
            file.seek(size - _TAIL_BYTES)  # Mid-line: that piece will not parse, and is skipped.
        *whole, unfinished = file.read(_HEAD_BYTES + _TAIL_BYTES).split(b"\n")
        return lines + whole, file.tell() - len(unfinished)
