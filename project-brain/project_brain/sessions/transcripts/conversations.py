"""A project's conversations: what the store holds, and whatever the originals have gained since.

Reading them writes nothing, so `usage` and `candidates` work without `sync`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from project_brain.hosts.events import still_standing
from project_brain.sessions.transcripts import location, originals, store

if TYPE_CHECKING:
    from project_brain.hosts.events import TranscriptEvent
    from project_brain.notes.brain import Brain

    # Passes on the events of an original that is read from its start, for a second use of them.
    Watch = Callable[[originals.TranscriptReader], Iterator[TranscriptEvent]]


class Transcript:
    """One file's worth: a conversation, or one of its subagents. Its text may not be redacted."""

    def __init__(self, copy: store.TranscriptCopy, source: originals.TranscriptFile | None) -> None:
        self.copy = copy
        self.source = source
        self.path = copy.path if copy.cursor or source is None else source.path
        about = copy.cursor or self._opening()
        self.agent: str = about["agent"]
        self.session: str = about["session"]
        self.is_subagent: bool = about["subagent"]

    def _opening(self) -> dict[str, Any]:
        assert self.source
        reading = originals.TranscriptReader(self.source, {})
        next(iter(reading), None)
        return reading.cursor()

    def events(self, watch: Watch | None = None) -> Iterator[TranscriptEvent]:
        yield from self.copy.events()
        if self.source:
            reader = originals.TranscriptReader(self.source, self.copy.cursor)
            yield from watch(reader) if watch and not self.copy.cursor else self.copy.lacks(reader)

    def standing(self, watch: Watch | None) -> Iterable[TranscriptEvent]:
        """Less the turns that were taken back, which only these clients' rows tell of."""
        events = self.events(watch)
        return still_standing(events) if self.agent in ("codex", "gemini") else events


def transcripts(brain: Brain, checkouts: location.Checkouts) -> list[Transcript]:
    folder = location.folder(brain)
    found = {}
    for source in originals.find(checkouts):
        copy = store.copy_of(folder, source)
        try:
            found[copy.path] = Transcript(copy, source)
        except OSError:
            continue  # `sync` names the ones that cannot be read.
    expired = [Transcript(copy, None) for copy in store.copies(folder) if copy.path not in found]
    return [*found.values(), *expired]
