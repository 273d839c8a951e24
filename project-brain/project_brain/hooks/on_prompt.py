"""Push the notes that the user's request surely calls for."""

from __future__ import annotations

from project_brain.context import edits, text_notes
from project_brain.context.push import Push
from project_brain.hosts import events
from project_brain.index.catalog import Catalog
from project_brain.sessions.disk_watch import DiskWatch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.hook_event import HookAnswer, HookEvent
    from project_brain.notes.brain import Brain

_QUICKLY_SCANNED = 2000


def handle(brain: Brain, event: HookEvent) -> HookAnswer | None:
    brain.settings()
    with Push(Catalog(brain, trusting=True), event) as push:
        prompt = events.typed_words(event.text or "")
        if prompt:
            if push.catalog.count() <= _QUICKLY_SCANNED:
                push.catalog.rescan()  # The user may have written a note since the last turn.
            text_notes.add(push, prompt, "request")
        # What changed between turns, the user changed. A message from a task may come in mid-turn.
        if prompt or not event.text:
            edits.catch_up(DiskWatch(push.catalog, event.session, event.subagent))
        return push.answer()
