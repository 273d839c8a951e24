"""Push the brief, whatever started the session."""

from __future__ import annotations

from project_brain.base.errors import BrainError
from project_brain.context.brief import compose
from project_brain.hosts.hook_event import HookAnswer
from project_brain.index.catalog import Catalog
from project_brain.notes import fence
from project_brain.sessions import already_shown, usage_log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.hook_event import HookEvent
    from project_brain.notes.brain import Brain


def handle(brain: Brain, event: HookEvent) -> HookAnswer | None:
    try:
        brain.settings()
    except BrainError as error:
        # Silence would read as an empty memory.
        return HookAnswer(fence.frame(f"The notes could not be read. {error.message}"))
    session = event.session
    catalog = Catalog(brain)
    text = compose.build(catalog, session=session)["text"]
    catalog.close()
    compose.save(brain, text)
    already_shown.forget(catalog, session, keep_session=event.is_resumed)
    usage_log.count(brain, "brief", text)
    return HookAnswer(text)
