"""Push the notes about a file that the agent has just read, edited or created."""

from __future__ import annotations

from project_brain.base import files
from project_brain.context import file_notes
from project_brain.hosts.hook_event import HookAnswer
from project_brain.index.catalog import Catalog
from project_brain.notes import brain as brains

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.hook_event import HookEvent
    from project_brain.notes.brain import Brain


def handle(brain: Brain, event: HookEvent) -> HookAnswer | None:
    if event.tool.action not in ("read", "edit") or not event.tool.file:
        return None
    file, edited = event.tool.file, event.tool.action == "edit"
    if files.is_within(brain.folder, file) and not edited:
        return None
    brain.settings()
    catalog = Catalog(brain, trusting=True)
    try:
        if files.is_within(brain.folder, file):
            catalog.rescan()  # The agent wrote a note by hand; later recalls must know of it.
            return None
        text = file_notes.for_file(
            catalog,
            files.relative(file, brain.root),
            event.session,
            event.subagent,
            edited,
            event.tool.before,
        )
    finally:
        catalog.close()
    if not text:
        return None
    from project_brain.notes import fence
    from project_brain.sessions import already_shown, usage_log

    here = brains.find(event.cwd)
    if not here or here.root != brain.root:
        text += f"\nFor these, give the brain's tools cwd: {brain.root}"
        if here:
            already_shown.link(here, catalog, event.session)
    framed = fence.frame(text)
    usage_log.count(brain, "recall", framed)
    return HookAnswer(framed)
