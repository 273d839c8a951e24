"""Push the brief, whatever started the session."""

from __future__ import annotations

from project_brain.base.errors import BrainError
from project_brain.context.brief import compose
from project_brain.index.catalog import Catalog
from project_brain.notes import fence
from project_brain.sessions import already_shown, usage_log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.notes.brain import Brain


def handle(brain: Brain, payload: dict[str, Any]) -> dict[str, Any] | None:
    try:
        brain.settings()
    except BrainError as error:
        # Silence would read as an empty memory.
        return {"additionalContext": fence.frame(f"The notes could not be read. {error.message}")}
    session = str(payload.get("session_id", ""))
    catalog = Catalog(brain)
    text = compose.build(catalog, session=session)["text"]
    catalog.close()
    compose.save(brain, text)
    already_shown.forget(catalog, session, keep_session=payload.get("source") == "resume")
    usage_log.count(brain, "brief", text)
    return {"additionalContext": text}
