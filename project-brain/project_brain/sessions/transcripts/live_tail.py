"""The new events of a live transcript, at a cost that does not depend on its size."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.hosts import claude, events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from project_brain.hosts.events import ReaderState, Row, TranscriptEvent

    Reader = Callable[[Row, ReaderState], list[TranscriptEvent]]

# Of a longer stretch only the ends are read: the request is at its start, the outcome at its end.
_HEAD_BYTES, _TAIL_BYTES = 256 * 1024, 768 * 1024
_HEAD_ROWS, _TAIL_ROWS = 20, 200


def since(path: str, offset: int) -> tuple[list[TranscriptEvent], int]:
    """The prompts, tool calls and failures after `offset`, and where to go on from.

    After a rewind, that event comes first and is followed by all that still stands.
    """
    found, end = _events(path, offset)
    rewinds = [event for event in found if event["kind"] == "rewind"]
    if rewinds:
        found, end = _events(path, 0)
        found = [rewinds[0], *events.still_standing(found)]
    # The host gives us the last answer itself; these are remarks made on the way to it.
    return [event for event in found if event["kind"] != "answer"], end


def last_answer(path: str) -> str:
    """For a host that does not hand it to the Stop hook."""
    size = os.path.getsize(path) if os.path.isfile(path) else 0
    found, _ = _events(path, max(0, size - _TAIL_BYTES), with_answers=True)
    return next(
        (e["text"] for e in reversed(events.still_standing(found)) if e["kind"] == "answer"), ""
    )


def _events(
    path: str, offset: int, with_answers: bool = False
) -> tuple[list[TranscriptEvent], int]:
    if not os.path.isfile(path):
        return [], offset
    try:
        read, may_show_work, state = _reader(path)
        lines, offset = _new_lines(path, offset)
    except OSError:
        return [], offset
    lines = [line for line in lines if with_answers or may_show_work(line)]
    del lines[_HEAD_ROWS:-_TAIL_ROWS]
    return [event for row in map(events.parse, lines) if row for event in read(row, state)], offset


def _reader(path: str) -> tuple[Reader, Callable[[bytes], bool], ReaderState]:
    """The first row says whose transcript it is."""
    with open(path, "rb") as file:
        first = events.parse(file.readline(_HEAD_BYTES)) or {}
    state: ReaderState = {}
    if first.get("type") == "session_meta":
        from project_brain.hosts import codex

        codex.read(first, state)
        return codex.read, codex.may_show_work, state
    if "projectHash" in first:
        from project_brain.hosts import gemini

        marker = os.path.join(os.path.dirname(os.path.dirname(path)), ".project_root")
        events.note(state, cwd=os.fsdecode(files.read_if_present(marker) or b"").strip())
        return gemini.read, gemini.may_show_work, state
    return claude.read, claude.may_show_work, state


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
