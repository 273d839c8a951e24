"""What is kept, and what the person is told, when a conversation gets its brief."""

from __future__ import annotations

from project_brain.base.text import plural
from project_brain.context import ignored
from project_brain.context.brief import compose
from project_brain.sessions import already_shown, usage_log
from project_brain.sessions.conversation_state import ConversationState
from project_brain.sessions.disk_watch import DiskWatch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.context.brief.report import Brief
    from project_brain.hosts.hook_event import HookEvent
    from project_brain.index.catalog import Catalog


def record(catalog: Catalog, event: HookEvent, brief: Brief) -> None:
    """Nothing here may cost the conversation its brief."""
    from project_brain.base.errors import BrainError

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
        if not conversation.files("owed-"):
            watch = DiskWatch(catalog, conversation)
            watch.catch_up(ask_git=True)
            watch.save()
    except (OSError, BrainError):
        return


def message(catalog: Catalog, brief: Brief) -> str:
    said = [plural(compose.note_count(catalog), "note")]
    steps = len(brief.get("next", ()))
    said += [f"{plural(steps, 'next step')} from the last handoff"] if steps else []
    said += [f"{len(brief['blocked']):,} blocked"] if brief.get("blocked") else []
    line = (
        f"Project Brain: briefed the agent ({', '.join(said)}). {ignored.complaint(catalog.brain)}"
    )
    return line.rstrip()
