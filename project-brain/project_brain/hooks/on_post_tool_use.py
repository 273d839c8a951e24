"""Push the notes about a file that the agent has just read, edited or created."""

from __future__ import annotations

from project_brain.base import files
from project_brain.context import file_notes
from project_brain.index.catalog import Catalog
from project_brain.notes import brain as brains

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.notes.brain import Brain


def handle(brain: Brain, payload: dict[str, Any]) -> dict[str, Any] | None:
    file, edited = payload["file"], payload.get("tool_name") != "Read"
    if files.is_within(brain.folder, file) and not edited:
        return None
    brain.settings()
    catalog = Catalog(brain, trusting=True)
    try:
        if files.is_within(brain.folder, file):
            catalog.rescan()  # The agent wrote a note by hand; later recalls must know of it.
            return None
        response = payload.get("tool_response")
        before = response.get("originalFile") if isinstance(response, dict) else None
        session, agent = str(payload.get("session_id", "")), str(payload.get("agent_id", ""))
        text = file_notes.for_file(
            catalog, files.relative(file, brain.root), session, agent, edited, before
        )
    finally:
        catalog.close()
    if not text:
        return None
    from project_brain.notes import fence
    from project_brain.sessions import already_shown, usage_log

    here = brains.find(payload["cwd"])
    if not here or here.root != brain.root:
        text += f"\nFor these, give the brain's tools cwd: {brain.root}"
        if here:
            already_shown.link(here, catalog, session)
    framed = fence.frame(text)
    usage_log.count(brain, "recall", framed)
    return {"additionalContext": framed}
