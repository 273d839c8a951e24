"""A transcript's copy: its redacted events, one a line, only ever added to.

Each sync ends with a cursor line that says how far the original has been read. Whatever follows
the last cursor was left by an interrupted run, and is read again. So there is no index to lose.
"""

from __future__ import annotations

import glob
import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, BinaryIO

from project_brain.base import jsonio
from project_brain.base.secrets import redact
from project_brain.base.text import digest_text
from project_brain.hosts import events
from project_brain.sessions.transcripts.originals import TranscriptFile, TranscriptReader

if TYPE_CHECKING:
    from project_brain.hosts.events import TranscriptEvent

_CURSOR = b'\n{"kind": "cursor"'
_HEADER = b'{"kind": "header", "format": 1}\n'
_BLOCK = 1 << 14


def event_in(line: bytes) -> TranscriptEvent | None:
    """One line of a copy, which only we write."""
    row: Any = events.parse(line)
    return row if row and "key" in row else None


class TranscriptCopy:
    def __init__(self, path: str) -> None:
        self.path = path
        self.cursor: dict[str, Any] = {}
        self._length = 0
        if os.path.isfile(path):
            with open(path, "rb") as file:
                self.cursor, self._length = _last_cursor(file)

    def lines(self) -> Iterator[bytes]:
        if self._length:
            with open(self.path, "rb") as file:
                left = self._length
                while left > 0 and (line := file.readline()):
                    left -= len(line)
                    yield line

    def events(self) -> Iterator[TranscriptEvent]:
        return filter(None, map(event_in, self.lines()))

    def lacks(self, reading: TranscriptReader) -> Iterator[TranscriptEvent]:
        """The original's events that are not here yet."""
        known = set(map(identity, self.events())) if reading.rewritten else set()
        return (event for event in reading if not known or identity(event) not in known)

    def extend(self, new: Iterable[TranscriptEvent], reading: TranscriptReader) -> None:
        os.makedirs(os.path.dirname(self.path), 0o700, exist_ok=True)
        with open(self.path, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.truncate(self._length)
            file.write(b"" if self._length else _HEADER)
            file.writelines(map(jsonio.to_bytes, new))
            file.write(jsonio.to_bytes(reading.cursor()))


def identity(event: TranscriptEvent) -> str:
    """The same for an event and its redacted copy, and for its repeat in a forked conversation."""
    content = event.get("tokens") or event.get("totals") or redact(event["text"])[0]
    return digest_text(f"{event['kind']} {event['key']} {content}")


def copy_of(store: str, source: TranscriptFile) -> TranscriptCopy:
    return TranscriptCopy(os.path.join(store, source.agent, source.name + ".jsonl"))


def copies(store: str) -> list[TranscriptCopy]:
    paths = sorted(glob.glob(os.path.join(glob.escape(store), "*", "*.jsonl")))
    return [copy for copy in map(TranscriptCopy, paths) if copy.cursor]


def _last_cursor(file: BinaryIO) -> tuple[dict[str, Any], int]:
    """The last whole cursor line, and where it ends."""
    end = file.seek(0, os.SEEK_END)
    while end > 0:
        start = max(0, end - _BLOCK)
        file.seek(start)
        found = file.read(end - start + len(_CURSOR) - 1).rfind(_CURSOR)
        end = start + max(found, 0)
        if found >= 0:
            file.seek(end + 1)
            line = file.readline()
            cursor = events.parse(line) if line.endswith(b"\n") else None
            if cursor:
                return cursor, file.tell()
    return {}, 0
