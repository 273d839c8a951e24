"""Which citations of a file are stale, and which of those one edit has made so."""

from __future__ import annotations

from project_brain.base.text import digest_text
from project_brain.citations.verdict import STALE
from project_brain.index import queries
from project_brain.recall import moved_code
from project_brain.recall.freshness import can_go_stale

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.recall.freshness import Checked, Freshness


def stale_in(checks: Freshness, path: str) -> dict[str, Checked]:
    """The stale citations of a file, each by a mark that changes when its code does again."""
    arrived = moved_code.notes_moved_into_for_hook(checks.catalog, path, edited=True)
    citations = [c for e in queries.live_notes_on(checks.catalog, path) for c in checks.of(e, path)]
    citations += [c for e in arrived for c in checks.of(e) if moved_code.now_in(c) == path]
    stale = (c for c in citations if c.state in STALE and can_go_stale(c.entry))
    return {digest_text(f"{c.entry.key} {c.citation.stored} {c.verdict.stamp}"): c for c in stale}


def changed_since(
    checks: Freshness, path: str, stale: list[Checked], before: str | None
) -> list[Checked]:
    """Those whose code differs from what it was in the text `before`, if that is known."""
    brain = checks.catalog.brain
    if before is None or not stale:
        return stale
    from project_brain.citations.checker import Checker

    earlier = Checker(brain.root, brain.repo, overlay={path: before})
    return [c for c in stale if earlier.check(c.citation).stamp != c.verdict.stamp]
