"""Errors that conversations keep running into, each with the command that then worked."""

from __future__ import annotations

import re
from collections import Counter
from contextlib import suppress

from project_brain.base.secrets import redact
from project_brain.base.text import one_line
from project_brain.sessions import recent_commands
from project_brain.sessions.transcripts.originals import TranscriptFile, TranscriptReader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import TypedDict

    from project_brain.hosts.events import TranscriptEvent
    from project_brain.notes.brain import Brain

    class Failure(TypedDict):
        error: str
        conversations: int
        command: str
        worked: str


_FEWEST_CONVERSATIONS = 3
_TRIES = 3  # How many commands later the one that works may come.
_MOST_BYTES = 300_000_000
_ERROR = re.compile(
    r"(?im)^.*(?:error\b|exception\b|fatal\b|not found|no such |unknown |denied|refused|invalid "
    r"|cannot |could not|no matches|missing |no module|unsupported|err!|err_).*$"
)
# A task runner's summary, or its echo of a command, says nothing of the cause.
_NO_CAUSE = re.compile(
    r"(?i)^\W*\$ |task failed|exit(?:ed with)? (?:code|status)|\d+ errors?\b|warning"
)
_VARYING = re.compile(r"\S*/\S*|\b[0-9a-f]{7,}\b|\d+")


class _Run:
    """A finished command. `error` is its telling line, and `worked` needs sure signs of that."""

    def __init__(self, command: str, result: TranscriptEvent) -> None:
        self.command, self.key = command, (result["key"], result["time"], command)
        # Behind a pipe, a failure exits with 0, and only its last lines tell.
        text = (
            result["text"][:5000] if result["failed"] else result["text"][-400:] * ("|" in command)
        )
        lines = (line.strip() for line in _ERROR.findall(text) if not _NO_CAUSE.search(line))
        self.error = next(lines, "")[:300]
        is_filtered = bool(re.search(r"\|\s*(?:grep|rg|wc)\b", command))
        self.worked = not (result["failed"] or is_filtered or re.search("(?i)err|fail", text))

    def cure_among(self, later: list[_Run]) -> _Run | None:
        return next((run for run in later if run.worked and run.is_variant_of(self)), None)

    def is_variant_of(self, other: _Run) -> bool:
        first, second = (set(re.findall(r"[^\s\"']+", run.command)) for run in (self, other))
        return self.command != other.command and len(first & second) * 4 >= len(first | second)


class FailureFinder:
    """Takes in the transcripts that another reader passes through `watch`, and reads the rest."""

    def __init__(self) -> None:
        # By file, each failed command, and a similar one that soon worked with no edit between.
        self._failed: dict[str, list[tuple[_Run, _Run | None]]] = {}

    def watch(self, reader: TranscriptReader) -> Iterator[TranscriptEvent]:
        started: dict[object, str] = {}
        stretches: list[list[_Run]] = [[]]
        for event in reader:
            if event.get("files"):
                stretches.append([])
            elif "command" in event:
                started[event["key"]] = event["command"]
            elif event["kind"] == "result" and (command := started.pop(event["key"], "")):
                if not event["failed"] or event.get("ran"):
                    stretches[-1].append(_Run(command, event))
            yield event
        self._failed[reader.source.path] = [
            (run, run.cure_among(runs[at + 1 : at + 1 + _TRIES]))
            for runs in stretches
            for at, run in enumerate(runs)
            if run.error
        ]

    def _failures(self, source: TranscriptFile) -> list[tuple[_Run, _Run | None]]:
        if source.path not in self._failed:
            with suppress(OSError):  # `sync` names the ones that cannot be read.
                for _ in self.watch(TranscriptReader(source, {})):
                    pass
        return self._failed.get(source.path, [])

    def recurring(self, brain: Brain) -> list[Failure]:
        """The most widespread first. A failure that mostly takes an edit to put right is a bug."""
        seen_in: dict[str, set[str]] = {}
        cures: dict[str, dict[str, tuple[str, str, str]]] = {}
        known: set[object] = set()  # A forked conversation repeats the calls of its origin.
        for source in recent_commands.latest_transcripts(brain, _MOST_BYTES):
            for run, cure in self._failures(source):
                sort, conversation = _VARYING.sub("", run.error), source.part_of or source.name
                if run.key not in known:
                    known.add(run.key)
                    seen_in.setdefault(sort, set()).add(conversation)
                    if cure:
                        story = (run.error, run.command, cure.command)
                        cures.setdefault(sort, {})[conversation] = story
        found: list[Failure] = []
        for sort, cured in cures.items():
            count = len(seen_in[sort])
            if _FEWEST_CONVERSATIONS <= count <= len(cured) * 3:
                usual = Counter(cured.values()).most_common()[0][0]
                error, command, worked = (one_line(redact(text)[0], 200) for text in usual)
                found.append(
                    {"error": error, "conversations": count, "command": command, "worked": worked}
                )
        return sorted(found, key=lambda failure: -failure["conversations"])
