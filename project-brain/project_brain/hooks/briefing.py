"""Give a conversation its brief: at its start, or with the first event that can carry it."""

from __future__ import annotations

from project_brain.base.errors import BrainError
from project_brain.base.text import digest_text, plural
from project_brain.hosts import hook_caller
from project_brain.hosts.hook_event import HookAnswer, HookEvent
from project_brain.sessions import conversation_starts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.context.brief.report import Brief
    from project_brain.index.catalog import Catalog
    from project_brain.notes.brain import Brain


def at_start(brain: Brain, event: HookEvent, host: str) -> HookAnswer | None:
    """The brief, unless another copy of our hook has given it or it has to wait for the prompt."""
    if not conversation_starts.claim(brain, event, event.moment):
        return None
    conversation_starts.record(brain, host)
    if host in hook_caller.BRIEFED_WITH_PROMPT and event.session:
        state = "resumed" if event.is_resumed else "new"
        if conversation_starts.swap(brain, event, "postponed", state) is not None:
            return None
    return _brief(brain, event, host)


def postpone(brain: Brain, event: HookEvent) -> None:
    """Have the conversation briefed again, in a host that starts no session after compaction."""
    conversation_starts.swap(brain, event, "postponed", "new")


def if_postponed(brain: Brain, event: HookEvent, host: str) -> HookAnswer | None:
    """The brief, if the conversation is waiting for it."""
    postponed = conversation_starts.swap(brain, event, "postponed", "")
    if host == "gemini" and conversation_starts.was_compressed(brain, event):
        postponed = "new"
    start = HookEvent("session_start", event.cwd, event.session)
    start.is_resumed = postponed == "resumed"
    return _brief(brain, start, host) if postponed else None


def _brief(brain: Brain, event: HookEvent, host: str) -> HookAnswer | None:
    answer = _composed(brain, event)
    if host in hook_caller.KEEP_THE_BRIEF:
        brief = digest_text(answer.context)
        if conversation_starts.swap(brain, event, "brief", brief) == brief and event.is_resumed:
            return None
    answer.context += hook_caller.skills_hint(host)
    return answer


def _composed(brain: Brain, event: HookEvent) -> HookAnswer:
    """A subagent gets nothing from the session's start, and so has a shorter brief of its own."""
    from project_brain.context.brief import compose
    from project_brain.index.catalog import Catalog
    from project_brain.notes import fence

    is_short = event.moment == "subagent_start"
    try:
        brain.settings()
    except BrainError as error:
        if is_short:
            raise
        # Silence would read as an empty memory.
        problem = f"The notes could not be read. {error.message}"
        return HookAnswer(fence.frame(problem), message=f"Project Brain: {problem}")
    catalog = Catalog(brain)
    brief = compose.build(catalog, short=is_short, session=event.session, with_summaries=False)
    answer = HookAnswer(brief["text"])
    if not is_short:
        compose.save(brain, brief["text"])
        answer.message = _for_person(brain, brief, compose.note_count(catalog))
    _record(catalog, event, brief)
    catalog.close()
    return answer


def _for_person(brain: Brain, brief: Brief, notes: int) -> str:
    from project_brain.context import ignored

    said, steps = [plural(notes, "note")], len(brief.get("next", ()))
    said += [f"{plural(steps, 'next step')} from the last handoff"] if steps else []
    said += [f"{len(brief['blocked']):,} blocked"] if brief.get("blocked") else []
    line = f"Project Brain: briefed the agent ({', '.join(said)}). {ignored.complaint(brain)}"
    return line.rstrip()


def _record(catalog: Catalog, event: HookEvent, brief: Brief) -> None:
    """Note what the agent has been shown, and how the disk is. No failure costs it the brief."""
    from project_brain.notes.conversation_state import ConversationState
    from project_brain.sessions import already_shown, usage_log
    from project_brain.sessions.disk_watch import DiskWatch

    usage_log.count(catalog.brain, "brief", brief["text"])
    usage_log.serve_brief(catalog.brain, brief)
    try:
        conversation = ConversationState(catalog.brain, event.session, event.subagent)
        if not event.subagent:
            conversation.remove_expired()
        if not (event.is_resumed or event.subagent):
            already_shown.forget(conversation)
        with already_shown.of(conversation) as shown:
            for key in brief["shown_in_full"]:
                shown.add(key)
            for note in (*brief["decisions"], *brief["gotchas"], *brief["open_items"]):
                shown.add(already_shown.TITLE + note["id"])
        # After compaction in mid-turn, changes that are still to be checked stay the agent's.
        watch = DiskWatch(catalog, conversation)
        if not (conversation.files("owed-") or (watch.has_run and not event.is_resumed)):
            watch.catch_up(ask_git=True)
            watch.save()
    except (OSError, BrainError):
        return
