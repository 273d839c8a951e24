"""Find the transcripts that belong to a project, and read one from where we left off."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from project_brain.base import files
from project_brain.base.jsonio import mapping, string
from project_brain.base.text import digest
from project_brain.hosts import claude, codex, events, gemini
from project_brain.sessions.transcripts.location import Checkouts

if TYPE_CHECKING:
    from project_brain.hosts.events import ReaderState, Row, TranscriptEvent

MAX_ROW = 8 * 1024 * 1024
_ROWS_BEFORE_CWD = 200
_ANCHOR_BYTES = 512
_PATH_IN_FOLDER_NAME = 100  # A long one is cut, and ends in a hash.
_READERS: dict[str, Callable[[Row, ReaderState], list[TranscriptEvent]]] = {
    "claude-code": claude.read,
    "openclaude": claude.read,
    "codex": codex.read,
    "gemini": gemini.read,
}


class TranscriptFile(NamedTuple):
    """`name` stays the same when the client moves the file; `part_of` is a subagent's session."""

    agent: str
    path: str
    name: str
    cwd: str
    part_of: str = ""


def _client_folder(variable: str, default: str) -> str:
    return os.environ.get(variable) or os.path.join(os.path.expanduser("~"), default)


def _matching(folder: str, *pattern: str) -> list[str]:
    found = glob.glob(os.path.join(glob.escape(folder), *pattern), recursive=True)
    return sorted(filter(os.path.isfile, found))


def _stem(path: str) -> str:
    return os.path.basename(path).removesuffix(".jsonl")


def _letters(path: str) -> str:
    return re.sub(r"[^a-z0-9]", "", path.lower())


def _claude_sources(agent: str, config: str, checkouts: Checkouts) -> Iterator[TranscriptFile]:
    # A folder's name is a lossy form of the launch path, so it can only rule a folder out.
    starts = tuple(_letters(root[:_PATH_IN_FOLDER_NAME]) for root in checkouts.roots)
    for folder in sorted(glob.glob(os.path.join(glob.escape(config), "projects", "*"))):
        if _letters(os.path.basename(folder)).startswith(starts):
            for path in _matching(folder, "*.jsonl"):
                yield TranscriptFile(agent, path, _stem(path), _first_cwd(path))
            for path in _matching(folder, "*", "subagents", "**", "agent-*.jsonl"):
                session = files.relative(path, folder).partition("/")[0]
                yield TranscriptFile(
                    agent, path, f"{session}.{_stem(path)}", _first_cwd(path), session
                )


def _codex_sources() -> Iterator[TranscriptFile]:
    for folder in ("sessions", "archived_sessions"):
        for path in _matching(_client_folder("CODEX_HOME", ".codex"), folder, "**", "*.jsonl"):
            yield TranscriptFile("codex", path, _stem(path), _first_cwd(path))


def _gemini_sources() -> Iterator[TranscriptFile]:
    home = os.path.join(_client_folder("GEMINI_CLI_HOME", ""), ".gemini")
    registry = events.parse(_contents(os.path.join(home, "projects.json"))) or {}
    roots = {str(slug): root for root, slug in mapping(registry.get("projects")).items()}
    for folder in sorted(glob.glob(os.path.join(glob.escape(home), "tmp", "*"))):
        marked = os.fsdecode(_contents(os.path.join(folder, ".project_root"))).strip()
        cwd = marked or roots.get(os.path.basename(folder), "")
        for path in _matching(folder, "chats", "**", "*.jsonl"):
            yield TranscriptFile("gemini", path, _stem(path), cwd)


def _contents(path: str) -> bytes:
    try:
        return files.read_bytes(path)
    except OSError:
        return b""


def _first_cwd(path: str) -> str:
    """Where the conversation began; nothing if the file does not say yet, or cannot be read."""
    try:
        with open(path, "rb") as file:
            for line in islice(whole_lines(file), _ROWS_BEFORE_CWD):
                row = (events.parse(line) if line and b'"cwd"' in line else None) or {}
                cwd = string(row.get("cwd") or mapping(row.get("payload")).get("cwd"))
                if cwd:
                    return cwd
    except OSError:
        pass
    return ""


def find(checkouts: Checkouts) -> list[TranscriptFile]:
    everything = (
        *_claude_sources("claude-code", _client_folder("CLAUDE_CONFIG_DIR", ".claude"), checkouts),
        *_claude_sources(
            "openclaude", _client_folder("OPENCLAUDE_CONFIG_DIR", ".openclaude"), checkouts
        ),
        *_codex_sources(),
        *_gemini_sources(),
    )
    return [source for source in everything if checkouts.hold(source.cwd)]


def whole_lines(file: BinaryIO) -> Iterator[bytes | None]:
    """None stands for a line too long to hold. A last line with no end yet is not given."""
    while line := file.readline(MAX_ROW):
        fits = line.endswith(b"\n")
        while line and not line.endswith(b"\n"):
            line = file.readline(MAX_ROW // 8)
        if line:
            yield line if fits else None


class TranscriptReader:
    """A transcript's events after a `cursor` that an earlier reading gave."""

    def __init__(self, source: TranscriptFile, cursor: dict[str, Any]) -> None:
        self.source = source
        self.start = self.offset = int(cursor.get("offset", 0))
        self.state: ReaderState = dict(cursor.get("state", {}))
        self.skipped = 0
        self.rewritten = self.offset > 0 and self._anchor() != cursor.get("anchor")
        if self.rewritten or not self.offset:
            self.start = self.offset = 0
            self.state = {"cwd": source.cwd}

    def _anchor(self) -> str:
        """Tells a file that has only grown from one that was cut or replaced."""
        with open(self.source.path, "rb") as file:
            head = file.read(min(self.offset, _ANCHOR_BYTES))
            file.seek(max(0, self.offset - _ANCHOR_BYTES))
            return digest(head + file.read(min(self.offset, _ANCHOR_BYTES)))

    def has_more(self) -> bool:
        with open(self.source.path, "rb") as file:
            file.seek(self.offset)
            return any(True for _ in whole_lines(file))

    def __iter__(self) -> Iterator[TranscriptEvent]:
        read = _READERS[self.source.agent]
        with open(self.source.path, "rb") as file:
            file.seek(self.offset)
            for line in whole_lines(file):
                self.offset = file.tell()
                row = events.parse(line) if line else None
                if row is not None:
                    yield from read(row, self.state)
                elif line is None or line.strip():
                    self.skipped += 1

    def cursor(self) -> dict[str, Any]:
        source = self.source
        return {
            "kind": "cursor",
            "agent": source.agent,
            "session": source.part_of or self.state.get("session") or source.name,
            "subagent": bool(source.part_of or self.state.get("subagent")),
            "source": source.path,
            "offset": self.offset,
            "anchor": self._anchor(),
            "state": self.state,
        }
