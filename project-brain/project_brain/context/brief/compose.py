"""Put the brief together, within its limit, and keep a copy for agents without hooks."""

from __future__ import annotations

from project_brain.base.errors import Refused
from project_brain.base.text import one_line, plural
from project_brain.context.brief import (
    checkpoints,
    handoff,
    legacy_brief,
    open_items_and_decisions,
    other_branches,
)
from project_brain.context.brief.section import Situation
from project_brain.git.repo import optional, unchecked_warnings
from project_brain.index.condition import LIVE, of_kind
from project_brain.notes import fence, generated_files
from project_brain.notes.scan import BRIEF_FILE
from project_brain.recall import results
from project_brain.writing import safety_copies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.index.catalog import Catalog
    from project_brain.notes.brain import Brain

LIMIT = 8000
_SHORT_SCALE = 0.4
# Each with what is missing if git fails it.
_SECTIONS = (
    (handoff.left_off, "the handoff"),
    (checkpoints.offer, "conversations that left no handoff"),
    (legacy_brief.hand_kept, "the hand-kept brief"),
    (handoff.since, "changes since the handoff"),
    (other_branches.landed, "branches that landed"),
    (other_branches.rival_decisions, "rival decisions"),
    (open_items_and_decisions.open_items, "open items"),
    (open_items_and_decisions.decisions, "decisions"),
    (other_branches.unmerged, "other worktrees' notes"),
)


def build(catalog: Catalog, *, short: bool = False, session: str = "") -> dict[str, Any]:
    """`session` is the host's id for the conversation that will read it, if there is one."""
    safety_copies.sweep_if_head_moved(catalog.brain)
    situation = Situation(catalog, _SHORT_SCALE if short else 1.0, session)
    lines: list[str] = []
    for section, subject in _SECTIONS:
        with optional(catalog.brain.repo, subject):
            lines += section(situation)
    room = int(LIMIT * situation.scale)
    while fence.size(text := "\n".join(lines + _closing(situation))) > room - 200 and lines:
        lines.pop()
        situation.omitted["further lines"] = situation.omitted.get("further lines", 0) + 1
    return {
        "text": fence.frame(text),
        "root": catalog.brain.root,
        "branch": situation.branch or None,
        **situation.parts,
        "omitted": situation.omitted,
    }


def _closing(situation: Situation) -> list[str]:
    catalog = situation.catalog
    lines = ["## More"]
    if situation.omitted:
        left_out = ", ".join(
            f"{count:,} {noun}" if count > 1 else f"1 of the {noun}"
            for noun, count in situation.omitted.items()
        )
        lines.append(f"Left out: {left_out}.")
    lines += [one_line(warning, 200) for warning in results.skipped_warnings(catalog)]
    lines += [one_line(warning, 600) for warning in unchecked_warnings(catalog.brain.repo)]
    hubs = catalog.notes(of_kind("hub") & LIVE, limit=1)
    overview = f" Overview: {one_line(catalog.brain.shown(hubs[0].path), 100)}." if hubs else ""
    return [
        *lines,
        f"{plural(catalog.count(), 'note')} in all: the brain's `search` tool finds them by words or "
        f"by file, and `read` takes an [id].{overview}",
    ]


def save(brain: Brain, text: str) -> None:
    """Leave the brief in state/, unless the file there is someone's own. Never fails a read."""
    try:
        generated_files.write(brain, BRIEF_FILE, text)
    except (OSError, Refused):
        return
