"""Push the brief, whatever started the session."""

from __future__ import annotations

from project_brain.errors import BrainError
from project_brain.memory import framing, injections, told
from project_brain.memory.brief import compose
from project_brain.notes.catalog import Catalog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.notes.brain import Brain


def handle(brain: Brain, payload: dict[str, Any]) -> dict[str, Any] | None:
    try:
        brain.settings()
    except BrainError as error:
        # Silence would read as an empty memory.
        return {"additionalContext": framing.frame(f"The notes could not be read. {error.message}")}
    session = str(payload.get("session_id", ""))
    catalog = Catalog(brain)
    text = compose.build(catalog, session=session)["text"]
    catalog.close()
    compose.save(brain, text)
    told.forget(catalog, session, keep_session=payload.get("source") == "resume")
    injections.count(brain, "brief", text)
    return {"additionalContext": text}
