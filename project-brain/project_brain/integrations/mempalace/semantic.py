"""Fuse MemPalace's hits with the keyword search's, by reciprocal rank."""

from __future__ import annotations

from project_brain.base.errors import BrainError
from project_brain.base.text import one_line
from project_brain.index.catalog import Catalog
from project_brain.index.condition import Filter, at
from project_brain.integrations.mempalace import bridge, passages
from project_brain.integrations.mempalace.client import Palace
from project_brain.integrations.mempalace.mined_record import MinedRecord
from project_brain.notes import note
from project_brain.search.engine import Found, Hit

# MemPalace gives its nearest drawers even for nonsense, which scores up to about 0.2.
SIMILARITY_FLOOR = 0.25
_DRAWERS_ASKED = 100
_QUERY_LENGTH = 200  # It keeps only the end of a longer one.
_RANK_OFFSET = 10


def fuse(catalog: Catalog, found: Found, query: str, limit: int, matching: Filter) -> bool:
    """Merge into `found`. If MemPalace cannot be asked, a notice says why, and this gives False."""
    try:
        ledger = MinedRecord(catalog.brain)
        with Palace(bridge.configured(read_only=True)) as palace:
            if not ledger.wing:
                found.notices.append(_keywords_only("Nothing is mined; run `project-brain mine`."))
                return False
            words = one_line(query, _QUERY_LENGTH).encode("utf-8", "replace").decode()
            drawers = palace.search(ledger.wing, words, _DRAWERS_ASKED) if words else []
    except BrainError as error:
        found.notices.append(_keywords_only(error.message))
        return False
    near, is_behind = _hits(catalog, drawers, matching)
    if is_behind or (words and not drawers):
        found.notices.append("MemPalace is behind the notes; run `project-brain mine`.")
    found.hits = _by_reciprocal_rank(found.hits, near)[:limit]
    return True


def _keywords_only(reason: str) -> str:
    return f"Semantic search was unavailable, so these are keyword results only. {reason}"


def _hits(
    catalog: Catalog, drawers: list[dict[str, object]], matching: Filter
) -> tuple[list[Hit], bool]:
    """A drawer counts only while its note, in this checkout, still says the same."""
    hits: dict[str, Hit] = {}
    outdated = set()
    for drawer in drawers:
        content, similarity = str(drawer.get("text")), drawer.get("similarity")
        path = str(drawer.get("source_path") or content.rpartition("\n")[2][1:-1])
        if (
            path in hits
            or not isinstance(similarity, (int, float))
            or similarity < SIMILARITY_FLOOR
        ):
            continue
        for entry in catalog.notes(at([path]) & matching):
            outdated.add(path)
            for passage in passages.of(note.load(catalog.brain, path)):
                if passage.content == content:
                    hits[path] = Hit(
                        entry, similarity, one_line(passage.text, 240), passage.heading
                    )
    return list(hits.values()), bool(outdated - set(hits))


def _by_reciprocal_rank(*rankings: list[Hit]) -> list[Hit]:
    fused: dict[str, Hit] = {}
    for ranking in rankings:
        for rank, hit in enumerate(ranking, 1):
            merged = fused.setdefault(hit.entry.path, Hit(hit.entry, 0, hit.snippet, hit.heading))
            merged.score += 1 / (_RANK_OFFSET + rank)
    return sorted(fused.values(), key=lambda hit: (not hit.entry.live, -hit.score))
