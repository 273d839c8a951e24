"""Push a shorter brief to a subagent, which gets nothing from the session's start."""

from __future__ import annotations

from project_brain.context.brief import compose
from project_brain.hosts.hook_event import HookAnswer
from project_brain.index.catalog import Catalog
from project_brain.sessions import usage_log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.hook_event import HookEvent
    from project_brain.notes.brain import Brain


def handle(brain: Brain, event: HookEvent) -> HookAnswer | None:
    brain.settings()
    catalog = Catalog(brain)
    text = compose.build(catalog, short=True, session=event.session)["text"]
    catalog.close()
    usage_log.count(brain, "brief", text)
    return HookAnswer(text)
