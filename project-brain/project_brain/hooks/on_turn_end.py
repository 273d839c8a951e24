"""Keep a checkpoint after each turn. Nothing is said to the model: it would force another turn."""

from __future__ import annotations

import os

from project_brain.base import deadline, state_paths
from project_brain.context import pipeline
from project_brain.hosts import events
from project_brain.sessions import checkpoints
from project_brain.sessions.transcripts import live_tail

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.hook_event import HookAnswer, HookEvent
    from project_brain.notes.brain import Brain


def handle(brain: Brain, event: HookEvent) -> HookAnswer | None:
    answer = events.without_injected(event.text or "")
    if event.text is None and checkpoints.enabled(brain):
        answer = live_tail.last_answer(event.transcript)
    try:
        keep(brain, event, "answer", answer)
    except OSError:  # The turn's warnings are still owed.
        from project_brain.base import crash_log

        crash_log.record(state_paths.HOOK_FAILURE, "hook at a turn's end")
    for_person = pipeline.answer(event)
    _index_for_the_next_prompt(brain)
    return for_person


def _index_for_the_next_prompt(brain: Brain) -> None:
    """A prompt never waits for a large index to be built. Here, the user is reading the answer."""
    from project_brain.index.catalog import Catalog
    from project_brain.search.index import TextIndex

    if not os.path.exists(os.path.join(brain.cache, TextIndex.FILE)):
        return  # No prompt has wanted it.
    index = TextIndex(Catalog(brain, trusting=True), hurried=True)
    try:
        index.work_off(min(deadline.seconds_left(), 1.0) / 2)
    finally:
        index.close()
        index.catalog.close()


def keep(brain: Brain, event: HookEvent, field: str, text: str) -> None:
    if not event.subagent and checkpoints.enabled(brain):
        checkpoints.record(brain, event.session, event.transcript, field, text)
