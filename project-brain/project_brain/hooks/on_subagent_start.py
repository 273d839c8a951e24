"""Push a shorter brief to a subagent, which gets nothing from the session's start."""

from __future__ import annotations

from project_brain.context import opening
from project_brain.context.brief import compose
from project_brain.hosts.hook_event import HookAnswer
from project_brain.index.catalog import Catalog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.hook_event import HookEvent
    from project_brain.notes.brain import Brain


def handle(brain: Brain, event: HookEvent) -> HookAnswer | None:
    brain.settings()
    catalog = Catalog(brain)
    brief = compose.build(catalog, short=True, session=event.session)
    opening.record(catalog, event, brief)
    catalog.close()
    return HookAnswer(brief["text"])
