"""Leave out the turns that the user took back. Transcripts keep them, and add a row that says so."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from project_brain.hosts.events import TranscriptEvent


def still_standing(events: Iterable[TranscriptEvent]) -> list[TranscriptEvent]:
    """The events without the rewound turns, whose token counts and costs are kept."""
    kept: list[TranscriptEvent] = []
    for event in events:
        if event["kind"] != "rewind":
            kept.append(event)
            continue
        start = next((at for at, e in enumerate(kept) if e["key"] == event["key"]), len(kept))
        kept[start:] = [e for e in kept[start:] if e["kind"] in ("tokens", "cost")]
    return kept
