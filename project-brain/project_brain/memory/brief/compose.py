"""Put the brief together, within its limit, and keep a copy for agents without hooks."""

from __future__ import annotations

from project_brain.errors import Refused
from project_brain.memory import framing, results, safety
from project_brain.memory.brief import earlier, handoff, knowledge, team, unwrapped
from project_brain.memory.brief.section import Situation
from project_brain.notes import untracked
from project_brain.notes.scan import BRIEF_FILE
from project_brain.text import one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.notes.brain import Brain
    from project_brain.notes.catalog import Catalog

LIMIT = 8000
_SHORT_SCALE = 0.4
_SECTIONS = (
    handoff.left_off,
    unwrapped.offer,
    earlier.hand_kept,
    handoff.since,
    team.landed,
    team.rival_decisions,
    knowledge.open_items,
    knowledge.decisions,
    team.unmerged,
)


def build(catalog: Catalog, *, short: bool = False, session: str = "") -> dict[str, Any]:
    """`session` is the host's id for the conversation that will read it, if there is one."""
    safety.sweep_if_head_moved(catalog.brain)
    situation = Situation(catalog, _SHORT_SCALE if short else 1.0, session)
    lines = [line for section in _SECTIONS for line in section(situation)]
    room = int(LIMIT * situation.scale)
    while framing.size(text := "\n".join(lines + _closing(situation))) > room - 200 and lines:
        lines.pop()
        situation.omitted["further lines"] = situation.omitted.get("further lines", 0) + 1
    return {
        "text": framing.frame(text),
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
    hubs = catalog.select("kind = 'hub' AND live", limit=1)
    overview = f" Overview: {one_line(catalog.brain.shown(hubs[0].path), 100)}." if hubs else ""
    return [
        *lines,
        f"{plural(catalog.count(), 'note')} in all: the brain's `search` tool finds them by words or "
        f"by file, and `read` takes an [id].{overview}",
    ]


def save(brain: Brain, text: str) -> None:
    """Leave the brief in state/, unless the file there is someone's own. Never fails a read."""
    try:
        untracked.write(brain, BRIEF_FILE, text)
    except (OSError, Refused):
        return
