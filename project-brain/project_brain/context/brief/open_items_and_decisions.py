"""The brief's middle: what is open, and what was decided about the files in play."""

from __future__ import annotations

from project_brain.context.brief.section import Situation, titled
from project_brain.index.condition import CITING_NOTHING, LIVE, of_kind
from project_brain.notes.kinds import level_rank
from project_brain.recall import by_file, moved_code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.entry import Entry

_OPEN = of_kind("bug", "task", "question", "drift", "audit", "plan") & LIVE
_KNOWN = of_kind("decision", "gotcha") & LIVE
# Enough to rank well without reading every row of a large brain.
_CANDIDATES = 200
_NEWEST = 10
_NEWEST_UNCITED = 5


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
    return titled("Open", situation.fit_notes("open_items", entries, catalog.count(_OPEN), 800))


def decisions(situation: Situation) -> list[str]:
    """Those on the files in play; then the newest few, since the last conversation's matter too."""
    catalog = situation.catalog
    in_play = situation.files_in_play()
    arrived = moved_code.arrived_earlier(catalog, in_play) if in_play else []
    bearing = by_file.about(catalog, in_play, ("decision", "gotcha"), arrived)
    newest = catalog.notes(_KNOWN, limit=_NEWEST)
    # A decision that cites nothing is never recalled by file, so the brief is its one chance.
    newest += catalog.notes(_KNOWN & CITING_NOTHING, limit=_NEWEST_UNCITED)
    newest.sort(key=lambda entry: (entry.status == "proposed", entry.kind != "decision"))
    entries = list({entry.n: entry for entry in bearing + newest}.values())
    lines = situation.fit_notes("decisions", entries, catalog.count(_KNOWN), 1700, summary=200)
    return titled(
        "Decisions and gotchas" + (" (those on the files in play first)" if bearing else ""), lines
    )
