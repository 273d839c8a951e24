"""Push the notes about a file that the agent has just read, edited or created."""

from __future__ import annotations

import os

from project_brain import files
from project_brain.memory import nudges
from project_brain.notes import brain as brains
from project_brain.notes.catalog import Catalog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.notes.brain import Brain


def handle(brain: Brain, payload: dict[str, Any]) -> dict[str, Any] | None:
    arguments = payload.get("tool_input") or {}
    typed = arguments.get("file_path") or arguments.get("notebook_path")
    if not typed:
        return None
    folder, name = os.path.split(os.path.join(payload["cwd"], typed))
    file = os.path.join(os.path.realpath(folder), name)
    # The file may be in a nested worktree or package, whose own brain is the one that knows it.
    owner = brains.find(folder) or brain
    if not files.is_within(brain.root, file):
        return None
    edited = payload.get("tool_name") != "Read"
    if files.is_within(owner.folder, file) and not edited:
        return None
    owner.settings()
    catalog = Catalog(owner, trusting=True)
    try:
        if files.is_within(owner.folder, file):
            catalog.rescan()  # The agent wrote a note by hand; later recalls must know of it.
            return None
        response = payload.get("tool_response")
        before = response.get("originalFile") if isinstance(response, dict) else None
        session, agent = str(payload.get("session_id", "")), str(payload.get("agent_id", ""))
        text = nudges.for_file(
            catalog, files.relative(file, owner.root), session, agent, edited, before
        )
    finally:
        catalog.close()
    if not text:
        return None
    from project_brain.memory import framing, injections

    framed = framing.frame(text)
    injections.count(brain, "recall", framed)
    return {"additionalContext": framed}
