"""Push the brief, whatever started the session."""

from __future__ import annotations

from project_brain.base.errors import BrainError
from project_brain.context import opening
from project_brain.context.brief import compose
from project_brain.hosts.hook_event import HookAnswer
from project_brain.index.catalog import Catalog
from project_brain.notes import fence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.hook_event import HookEvent
    from project_brain.notes.brain import Brain


def handle(brain: Brain, event: HookEvent) -> HookAnswer | None:
    try:
        brain.settings()
    except BrainError as error:
        # Silence would read as an empty memory.
        problem = f"The notes could not be read. {error.message}"
        return HookAnswer(fence.frame(problem), message=f"Project Brain: {problem}")
    catalog = Catalog(brain)
    brief = compose.build(catalog, session=event.session)
    compose.save(brain, brief["text"])
    opening.record(catalog, event, brief)
    message = opening.message(catalog, brief)
    catalog.close()
    return HookAnswer(brief["text"], message=message)
