"""The brief's list of open work and issues, most pressing first."""

from __future__ import annotations

from project_brain.context.brief.section import OPEN_KINDS, Situation, titled
from project_brain.index.condition import LIVE, of_kind
from project_brain.notes.kinds import level_rank

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.entry import Entry

_OPEN = of_kind(*OPEN_KINDS) & LIVE
# Enough to rank well without reading every row of a large brain.
_CANDIDATES = 200


def open_items(situation: Situation) -> list[str]:
    catalog = situation.catalog
    candidates = catalog.notes(_OPEN, "pressing", limit=_CANDIDATES)
    left_open = {entry.n: entry for entry in situation.left_open}

    def urgency(entry: Entry) -> tuple[object, ...]:
        rank = level_rank(entry.level)
        under_way = entry.status in ("blocked", "in-progress")
        return (
            rank > 0,
            entry.n not in left_open,
            not under_way,
            rank,
            entry.branch != situation.branch,
        )

    entries = sorted({**{e.n: e for e in candidates}, **left_open}.values(), key=urgency)
    return titled("Open", situation.fit_notes(entries, 800))
