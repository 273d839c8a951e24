"""What is kept, and what the person is told, when a conversation gets its brief."""

from __future__ import annotations

from project_brain.base.text import plural
from project_brain.context import edits, ignored
from project_brain.context.brief import compose
from project_brain.sessions import usage_log
from project_brain.sessions.already_shown import AlreadyShown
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
        with AlreadyShown(catalog, event.session, event.subagent) as told:
            for key in brief["shown_in_full"]:
                told.add(key)
        edits.catch_up(DiskWatch(catalog, event.session, event.subagent), ask_git=True)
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
