"""What the brief's sections share: the state of the checkout, and a character budget."""

from __future__ import annotations

from project_brain.base.text import one_line
from project_brain.branches.handoff_owner import MOST_FILES, HandoffOwners
from project_brain.citations.citation import Citation
from project_brain.context.brief.freshness_cache import FreshnessCache
from project_brain.context.brief.hub_links import linked_from
from project_brain.context.ignored import without_ignored
from project_brain.git import changes
from project_brain.git.repo import optional
from project_brain.index import queries
from project_brain.index.condition import LIVE, of_kind
from project_brain.notes import fence
from project_brain.recall import gist, results
from project_brain.recall.freshness import Freshness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable

    from project_brain.context.brief.report import Parts
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.recall.results import Result


DEFAULT_CHARS = 8000
SHORT_SCALE = 0.4
OPEN_KINDS = ("bug", "task", "question", "drift", "audit", "plan")


class Situation:
    """`room` is the brief's size, and `scale` applies to each section's budget. `parts` is its JSON."""

    def __init__(
        self, catalog: Catalog, room: int, session: str, is_short: bool, unnamed: Container[str]
    ) -> None:
        self.catalog = catalog
        self.brain = catalog.brain
        self.room = room
        # A small brief is cut down as a whole, so that no room is left unused.
        self.scale = max(room / DEFAULT_CHARS, SHORT_SCALE if is_short else 1.0)
        self.session = session
        self.is_short = is_short
        self.branch = self.brain.branch()
        self.checks = Freshness(catalog)
        self.dirty: list[str] = []
        with optional(self.brain.repo, "uncommitted files"):
            dirty = changes.uncommitted(self.brain.repo) if self.brain.repo else []
            self.dirty = [path for path in dirty if path not in unnamed]
        self.owners = HandoffOwners(catalog, by_name_if_git_fails=True)
        self.handoffs = [h for h in self.owners.own if h.live and not h.get("forgot")]
        self.in_play = dict.fromkeys(self.dirty)
        self.left_open: list[Entry] = []
        self.parts: Parts = {}
        self.omitted: dict[str, int] = {}
        self.hub = next(iter(catalog.notes(of_kind("hub") & LIVE, limit=1)), None)
        self.on_files: list[Entry] | None = None
        self.stalled: list[str] = []
        self.listed: dict[int, Listed] = {}
        self.memory = FreshnessCache(
            self.brain, "short brief's notes" if is_short else "brief's notes"
        )
        self._described: dict[int, Result] = {}
        self._hub_links: list[Entry] | None = None

    def hub_links(self) -> list[Entry]:
        if self._hub_links is None:
            self._hub_links = []
            with optional(self.brain.repo, "the hub's links"):
                self._hub_links = linked_from(self.catalog, self.hub) if self.hub else []
        return self._hub_links

    def files_in_play(self) -> list[str]:
        """Those being worked on, those that changed since the handoff, and the branch's own."""
        paths = list(dict.fromkeys([*self.in_play, *self.owners.fact("files")]))
        return without_ignored(self.brain, paths)[:MOST_FILES]

    def fit(self, noun: str, items: Iterable[str], total: int, budget: float) -> list[str]:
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

    def item(self, entry: Entry, summary: int) -> str:
        """A note's bullet, with its cautions and this much of its text."""
        if entry.n not in self._described:
            self._described[entry.n] = self._describe(entry)
        text = gist.of(self.brain, entry) if summary else ""
        return results.as_item({**self._described[entry.n], "summary": text}, summary)

    def _describe(self, entry: Entry) -> Result:
        pins = queries.citations_of(self.catalog, entry.n)
        cited = [Citation.read(stored, self.brain.root) for _, stored, _ in pins]
        has_source = entry.get("passage") or entry.get("imported_from")
        if not cited or has_source or any(citation.is_scope for citation in cited):
            return results.describe(self.checks, entry)
        audits = [audit.key for audit in self.catalog.naming(entry.key, "target") if audit.live]
        inputs = (
            entry.path,
            entry.hash,
            entry.status,
            entry.successor,
            entry.contested,
            audits,
            pins,
        )
        key = self.memory.key(inputs, (citation.path for citation in cited))
        result: Result | None = self.memory.get(key)
        if result is None:
            result = results.describe(self.checks, entry)
            checked = self.checks.of(entry)
            # That of lost code may change with any file, and must be right where a note is shown.
            if all(each.state in ("fresh", "changed") for each in checked):
                self.memory.put(key, result, checked)
        return result

    def unlisted(self, entries: list[Entry]) -> list[Entry]:
        return list({e.n: e for e in entries if e.n not in self.listed}.values())

    def fit_notes(
        self, entries: list[Entry], budget: float, summary: int = 0, part: str = ""
    ) -> list[str]:
        """An item for each note that fits and is not yet listed. `part` also lists them in JSON."""
        entries = self.unlisted(entries)
        kept = self.fit("", (self.item(entry, summary) for entry in entries), 0, budget)
        for entry, line in zip(entries, kept):
            self.listed[entry.n] = Listed(entry, self._described[entry.n], line, part)
        return kept


class Listed:
    """A note that has an item in the brief."""

    def __init__(self, entry: Entry, result: Result, item: str, part: str) -> None:
        self.entry = entry
        self.result = result
        self.item = item
        self.part = part


def bullets(texts: Iterable[str], limit: int) -> Iterable[str]:
    return ("- " + one_line(text[: limit * 4], limit) for text in texts)


def titled(heading: str, lines: list[str]) -> list[str]:
    return [f"## {heading}", *lines] if lines else []
