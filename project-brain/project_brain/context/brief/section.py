"""What the brief's sections share: the state of the checkout, and a character budget."""

from __future__ import annotations

from project_brain.base.text import one_line
from project_brain.branches.handoff_owner import MOST_FILES, HandoffOwners
from project_brain.git import changes
from project_brain.git.repo import optional
from project_brain.notes import fence
from project_brain.recall import gist, results
from project_brain.recall.freshness import Freshness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.recall.results import Result


class Situation:
    """`parts` gathers the brief's JSON, and `scale` shrinks every section for a subagent."""

    def __init__(self, catalog: Catalog, scale: float = 1.0, session: str = "") -> None:
        self.catalog = catalog
        self.brain = catalog.brain
        self.scale = scale
        self.session = session
        self.branch = self.brain.branch()
        self.checks = Freshness(catalog)
        self.dirty: list[str] = []
        with optional(self.brain.repo, "uncommitted files"):
            self.dirty = changes.uncommitted(self.brain.repo) if self.brain.repo else []
        self.owners = HandoffOwners(catalog, by_name_if_git_fails=True)
        self.handoffs = [handoff for handoff in self.owners.own if handoff.live]
        self.in_play = dict.fromkeys(self.dirty)
        self.left_open: list[Entry] = []
        self.parts: dict[str, Any] = {}
        self.omitted: dict[str, int] = {}

    def files_in_play(self) -> list[str]:
        """Those being worked on, those that changed since the handoff, and the branch's own."""
        return list(dict.fromkeys([*self.in_play, *self.owners.fact("files")]))[:MOST_FILES]

    def fit(self, noun: str, items: Iterable[str], total: int, budget: int) -> list[str]:
        """The first of `total` items that fit the budget. The rest are counted, never built."""
        kept: list[str] = []
        room = int(budget * self.scale)
        for item in items:
            room -= fence.size(item) + 1
            if room < 0 and kept:
                break
            kept.append(item)
        if total > len(kept):
            self.omitted[noun] = self.omitted.get(noun, 0) + total - len(kept)
        return kept

    def fit_notes(
        self, part: str, entries: list[Entry], total: int, budget: int, summary: int = 0
    ) -> list[str]:
        """One item for each note that fits, with its cautions. They also become a JSON part."""
        described: list[Result] = []

        def item(entry: Entry) -> str:
            described.append(results.describe(self.checks, entry))
            text = gist.of(self.brain, entry) if summary else ""
            return results.as_item({**described[-1], "summary": text}, summary)

        kept = self.fit(part.replace("_", " "), map(item, entries), total, budget)
        self.parts[part] = described[: len(kept)]
        return kept


def bullets(texts: Iterable[str], limit: int) -> Iterable[str]:
    return ("- " + one_line(text[: limit * 4], limit) for text in texts)


def titled(heading: str, lines: list[str]) -> list[str]:
    return [f"## {heading}", *lines] if lines else []
