"""A note's bullet in the brief: its title with any marks, or some of its text as well."""

from __future__ import annotations

from project_brain.base import deadline
from project_brain.base.text import one_line
from project_brain.citations.citation import Citation
from project_brain.context.brief.freshness_cache import FreshnessCache
from project_brain.index import note_text, queries
from project_brain.notes import monorepo
from project_brain.notes.kinds import is_live, kind_of
from project_brain.recall import gist, results
from project_brain.recall.freshness import Freshness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain
    from project_brain.recall.results import Result

# Under their own headings, these need no label.
_UNLABELLED = ("rule", "decision", "gotcha", "page")


class NoteSource:
    """A brain whose notes the brief lists: `home`, which is the working folder's, or one above it.

    `package` leads from its root down to that of `home`, and `way_up` back again.
    """

    def __init__(self, catalog: Catalog, home: Brain, is_short: bool, to_share: bool) -> None:
        self.catalog, self.brain = catalog, catalog.brain
        self.package = monorepo.way(self.brain, home)
        self.way_up = monorepo.way(home, self.brain)
        self.live_by_kind = queries.live_notes_by_kind(catalog)
        self.checks = Freshness(catalog)
        if to_share:
            self.checks.checker.tree.unlist_new_files()
        name = f"notes of {'shared ' * to_share}{'short ' * is_short}briefs {self.package}".strip()
        self.cache = FreshnessCache(self.brain, name)

    def items(self, entries: Iterable[Entry]) -> list[NoteItem]:
        return [NoteItem(self, entry) for entry in entries]

    def describe(self, entry: Entry, with_diff: bool) -> Result:
        """Without its summary, for which the note may have to be read. Most are listed by title."""
        pins = queries.citations_of(self.catalog, entry.n)
        cited = [Citation.read(stored, self.brain.root) for _, stored, _ in pins]
        has_source = entry.get("passage") or entry.get("imported_from")
        if not cited or has_source or any(citation.is_scope for citation in cited):
            return results.describe(self.checks, entry, with_diff, with_summary=False)
        audits = self.checks.open_audits(entry)
        inputs = (entry.path, entry.hash, entry.status, entry.successor, entry.contested)
        key = self.cache.key((inputs, audits, pins, with_diff), (each.path for each in cited))
        result: Result | None = self.cache.get(key)
        is_lost = result and any(each["state"] in ("moved", "gone") for each in result["doubts"])
        # The state of lost code may change with any file. Only for a hook's mark on a title is an
        # answer from earlier in this commit good enough.
        if result is None or (is_lost and (with_diff or not deadline.is_set())):
            result = results.describe(self.checks, entry, with_diff, with_summary=False)
            self.cache.put(key, result, self.checks.of(entry))
        return result


class NoteItem:
    """`line` and `result` are there once it has been worded."""

    result: Result

    def __init__(self, source: NoteSource, entry: Entry) -> None:
        self.source, self.entry = source, entry
        self.name = source.way_up + entry.path
        self.line = ""
        self.has_text = False

    def word(self, text_length: int = 0) -> str:
        """Set `line`, with this much of the note's text, and return it."""
        source, self.has_text = self.source, bool(text_length)
        self.result = source.describe(self.entry, self.has_text)
        if source.way_up:
            self.result = results.from_brain_above(self.result, source.way_up)
        if text_length:
            text = gist.of(source.brain, self.entry)
            self.line = results.as_item({**self.result, "summary": text}, text_length)
        else:
            self.line = _title_line(self.result)
        return self.line

    def report(self, with_summary: bool) -> Result:
        return {**self.result, "summary": self.entry.summary} if with_summary else self.result

    def is_whole(self) -> bool:
        """Whether the note has text, and every word of it is here. Markdown's marks do not count."""
        body = note_text.body(self.source.brain, self.entry) if self.has_text else ""
        at = 0
        for word in (body or "").split():
            if word.strip("#-*>") and not word.startswith(("```", "~~~")):
                at = self.line.find(word, at)
                if at < 0:
                    return False
                at += len(word)
        return bool(body)


def _title_line(note: Result) -> str:
    """Only what is unusual is said, since every character here costs another note its place."""
    labels = (
        "" if note["type"] in _UNLABELLED else note["type"],
        "" if note["status"] == kind_of(note["type"]).statuses[0] else note["status"],
        "" if note["level"] == "medium" else note["level"],
    )
    label = one_line(", ".join(filter(None, labels)), 60)
    alarm = next((each["state"] for each in note["doubts"] if each["concern"] == "high"), None)
    marks = (
        alarm and is_live(note["status"]) and f"CITED CODE {alarm.upper()}",
        note["disputed_by"] and "DISPUTED",
        note["contested"] and "STATUS CONTESTED",
        note["source_doubt"] and one_line(note["source_doubt"], 80),
    )
    line = (
        f"- {one_line(note['title'], 150)}{label and f' ({label})'} [{one_line(note['id'], 150)}]"
    )
    return line + "".join(f" ! {mark}" for mark in marks if mark)
