"""Keep a conversation's checkpoint up to date: after a turn, after compaction, and at its end."""

from __future__ import annotations

from project_brain.base import state_paths
from project_brain.base.errors import BrainError
from project_brain.base.text import digest_text
from project_brain.hosts import events
from project_brain.sessions import checkpoints

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.hook_event import HookEvent
    from project_brain.notes.brain import Brain


def journal(brain: Brain, event: HookEvent, payload: str) -> None:
    """Add the event to what stands in for its host's transcript."""
    from project_brain.sessions import hook_journal

    try:
        if checkpoints.enabled(brain):
            event.transcript = hook_journal.path(brain, event.session)
            hook_journal.append(event.transcript, event, digest_text(payload))
    except (OSError, BrainError):
        return  # Notes are still worth pushing, and the turn's end reports what stops a checkpoint.


def at_turn_end(brain: Brain, event: HookEvent) -> None:
    answer = events.without_injected(event.text or "")
    if event.text is None and checkpoints.enabled(brain):
        from project_brain.sessions.transcripts import live_tail

        answer = live_tail.last_answer(event.transcript)
    try:
        keep(brain, event, "answer", answer)
    except OSError:  # The turn's warnings are still owed.
        from project_brain.base import crash_log

        crash_log.record(state_paths.HOOK_FAILURE, "hook at a turn's end")


def at_edit(brain: Brain, event: HookEvent) -> None:
    """Begin the checkpoint on this branch, since most hosts report no end of a turn at the limit."""
    if event.transcript and not checkpoints.load(brain, event.session).saved_on(brain.branch()):
        try:
            keep(brain, event, "answer", "")
        except (OSError, BrainError):
            return  # The edit's warnings matter more, and the turn's end reports this.


def at_session_end(brain: Brain, event: HookEvent) -> None:
    """Mark it as ended: the next conversation then follows it, and does not run beside it."""
    if event.transcript and _was_cut_short(checkpoints.load(brain, event.session)):
        keep(brain, event, "answer", "")
    checkpoint = checkpoints.load(brain, event.session)
    if checkpoint.branches:
        checkpoint.ended = True
        checkpoint.save()


def _was_cut_short(checkpoint: checkpoints.Checkpoint) -> bool:
    """Whether it had a prompt whose turn reported no end, as at the usage limit."""
    saved = checkpoint.branches.get(checkpoint.branch)
    return not saved or checkpoint.work(checkpoint.branch).prompts != saved.get("prompts", 0)


def keep(brain: Brain, event: HookEvent, field: str, text: str) -> None:
    if not event.subagent and checkpoints.enabled(brain):
        checkpoints.record(brain, event.session, event.transcript, field, text)
