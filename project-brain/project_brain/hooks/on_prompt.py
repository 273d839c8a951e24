"""Push the notes that the user's request surely calls for."""

from __future__ import annotations

import time

from project_brain.base import deadline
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
            _refresh_briefly(push.catalog)
            text_notes.add(push, prompt, "request")
        # What changed between turns, the user changed. A message from a task may come in mid-turn.
        if prompt or not event.text:
            edits.catch_up(DiskWatch(push.catalog, event.session, event.subagent))
        return push.answer()


def _refresh_briefly(catalog: Catalog) -> None:
    """The user is waiting, so a cold catalog gets a third of the time. The next call goes on."""
    left, started = deadline.seconds_left(), time.monotonic()
    deadline.start(left / 3)
    try:
        if catalog.count() <= _QUICKLY_SCANNED and not catalog.unread:
            catalog.rescan()  # The user may have written a note since the last turn.
    finally:
        deadline.start(left - (time.monotonic() - started))
