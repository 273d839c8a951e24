"""Mirror a project's transcripts into its store. Nothing in the store is ever deleted."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from project_brain.base import files, progress, secrets
from project_brain.base.errors import Refused
from project_brain.base.text import plural
from project_brain.notes.brain import Brain
from project_brain.sessions.transcripts import location, originals, store

if TYPE_CHECKING:
    from project_brain.hosts.events import TranscriptEvent


class _Tally:
    def __init__(self) -> None:
        self.updated = self.messages = self.bytes_read = self.skipped = 0
        self.redacted: Counter[str] = Counter()
        self.warnings: list[str] = []

    def cleaned(self, events: Iterable[TranscriptEvent]) -> Iterator[TranscriptEvent]:
        for event in events:
            event.pop("command", None)  # Its text holds it, and that is redacted.
            if "text" in event and event["kind"] != "rewind":
                event["text"], kinds = secrets.redact(event["text"])
                self.redacted.update(kinds)
                self.messages += 1
            for paths in (event.get("files", []), event.get("midway", [])):
                paths[:] = [secrets.redact(path)[0] for path in paths]
            yield event


def run(brain: Brain) -> dict[str, Any]:
    folder = _private_folder(brain)
    tally = _Tally()
    with files.Lock(os.path.join(folder, "sync.lock"), timeout=120):
        checkouts = location.Checkouts(brain)
        location.remember(brain, checkouts)
        found = originals.find(checkouts)
        for source in progress.track("Mirroring", found):
            try:
                _mirror(source, store.copy_of(folder, source), tally)
            except OSError as error:
                if error.filename != source.path:
                    raise
                tally.warnings.append(f"Skipped {source.path}: {error.strerror}.")
    return {
        "store": folder,
        "transcripts": len(found),
        "agents": dict(Counter(source.agent for source in found)),
        "updated": tally.updated,
        "messages": tally.messages,
        "bytes_read": tally.bytes_read,
        "skipped": tally.skipped,
        "redacted": dict(tally.redacted),
        "warnings": tally.warnings,
    }


def _private_folder(brain: Brain) -> str:
    folder = location.folder(brain)
    top = brain.repo.top if brain.repo else brain.folder
    if not os.path.isabs(folder) or files.is_within(top, os.path.realpath(folder)):
        raise Refused(
            "store-in-project",
            f"Transcripts would be kept in {folder}, where git could pick them up. "
            "Set XDG_DATA_HOME to an absolute path outside the project.",
        )
    for private in (os.path.dirname(folder), folder):
        os.makedirs(private, 0o700, exist_ok=True)
    return folder


def _mirror(source: originals.TranscriptFile, copy: store.TranscriptCopy, tally: _Tally) -> None:
    reading = originals.TranscriptReader(source, copy.cursor)
    if not reading.has_more():
        return
    copy.extend(tally.cleaned(copy.lacks(reading)), reading)
    tally.updated += 1
    tally.bytes_read += reading.offset - reading.start
    tally.skipped += reading.skipped
    if reading.skipped:
        rows = plural(reading.skipped, "row")
        tally.warnings.append(f"Skipped {rows} of {source.path}: damaged, or over 8 MB.")
