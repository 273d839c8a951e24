"""Push a shorter brief to a subagent, which gets nothing from the session's start."""

from __future__ import annotations

from project_brain.context.brief import compose
from project_brain.index.catalog import Catalog
from project_brain.sessions import usage_log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.notes.brain import Brain


def handle(brain: Brain, payload: dict[str, Any]) -> dict[str, Any] | None:
    brain.settings()
    catalog = Catalog(brain)
    text = compose.build(catalog, short=True, session=str(payload.get("session_id", "")))["text"]
    catalog.close()
    usage_log.count(brain, "brief", text)
    return {"additionalContext": text}
