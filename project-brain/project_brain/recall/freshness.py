"""The state of each note's citations, and the words in which we report it."""

from __future__ import annotations

from functools import cached_property

from project_brain.base import deadline
from project_brain.base.text import one_line, some
from project_brain.citations.citation import ABOUT_KEY, Citation
from project_brain.citations.verdict import STALE, STATES, Verdict
from project_brain.git.repo import optional
from project_brain.index import note_text, queries
from project_brain.notes.kinds import kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from project_brain.citations.checker import Checker
    from project_brain.citations.excerpt import Excerpt
    from project_brain.citations.verdict import Concern, State
    from project_brain.git.history import Commit
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.recall.concern import Assessment
    from project_brain.recall.concern_assessor import ConcernAssessor

    class CitationReport(TypedDict):
        """One citation as `check`, `read` and every result give it."""

        note: str
        id: str
        title: str
        cite: str
        state: State | None
        concern: Concern | None
        reason: str | None
        now: str | None
        diff: str | None
        short_diff: list[str]
        commit: Commit | None
        commits: list[Commit]
        uncommitted: bool
        stamp: str | None
        since_import: bool


EDITED = "cited code edited, low concern"
HOW_CODE_CHANGED = "how cited code changed"


class Checked:
    """One of a note's citations: its entry in the note, the pin now in force, and the verdict."""

    def __init__(
        self, checks: Freshness, entry: Entry, origin: str, citation: Citation, pin: str
    ) -> None:
        self.checks = checks
        self.entry = entry
        self.origin = origin
        self.citation = citation
        self.pin = pin
        # An --about place only says where to show the note. Like a scope, it has no state.
        self.is_watched = origin not in entry.get_list(ABOUT_KEY)
        is_trigger = bool(entry.get_list("requires"))
        is_checked = self.is_watched or is_trigger
        self.verdict = (
            checks.checker.check(citation, lambda: self.pinned_code, lambda: self.pinned_in_place)
            if is_checked
            else Verdict(None)
        )
        # The code of a --requires rule is meant to change. It is only not to get lost.
        expected = "changed" if self.is_watched else "unchecked"
        if is_trigger and self.verdict.state == expected:
            self.verdict.state = None
        self.state = self.verdict.state

    @cached_property
    def assessor(self) -> ConcernAssessor:
        from project_brain.recall.concern_assessor import ConcernAssessor

        return ConcernAssessor(self)

    @cached_property
    def assessment(self) -> Assessment | None:
        if self.state not in STALE:
            return None
        from project_brain.recall.concern import Assessment

        try:
            deadline.require()
            return self.assessor.assessment()
        except deadline.OutOfTime:
            return Assessment("high", "there was no time to weigh the change; `check` does")

    @property
    def concern(self) -> Concern | None:
        """Whether the change touches what the note says. None unless the code is changed or gone."""
        return self.assessment.level if self.assessment else None

    @property
    def reason(self) -> str | None:
        return self.assessment.reason if self.assessment else None

    @property
    def pinned_by(self) -> Entry:
        """The record that made the pin in force, or the note itself."""
        return (self.checks.catalog.by_key(self.pin) if self.pin else None) or self.entry

    @cached_property
    def pinned_code(self) -> Excerpt | None:
        """The code as it was pinned, if git still has it."""
        return self._in_history(in_same_file=False)

    @cached_property
    def pinned_in_place(self) -> Excerpt | None:
        """The same with what was around it, as far as history can tell. A shallow one cannot."""
        repo, exact = self.checks.checker.repo, self._in_history(in_same_file=True)
        return exact or (self.pinned_code if repo and not repo.is_shallow() else None)

    def _in_history(self, in_same_file: bool) -> Excerpt | None:
        past = self.checks.checker.past
        if past and self.citation.stamps and not self.citation.is_scope:
            from contextlib import suppress

            with optional(past.repo, HOW_CODE_CHANGED), suppress(deadline.OutOfTime):
                return past.pinned(self.citation, self.pinned_by.get("commit"), in_same_file)
        return None

    @property
    def is_alarm(self) -> bool:
        """Whether it is worth interrupting someone for."""
        return self.concern == "high"

    @property
    def since_import(self) -> bool:
        """Whether an import pinned it, perhaps years after the note was written."""
        return not self.pin and bool(self.entry.get("import_key"))


class Freshness:
    """Checks a brain's notes against its working tree, reading each source file once."""

    def __init__(self, catalog: Catalog, checker: Checker | None = None) -> None:
        self.catalog = catalog
        if checker:
            self.checker = checker
        self._checked: dict[tuple[str, str], list[Checked]] = {}

    @cached_property
    def checker(self) -> Checker:
        from project_brain.citations.checker import Checker

        return Checker(self.catalog.brain.root, self.catalog.brain.repo)

    @cached_property
    def _disputed(self) -> set[str]:
        return queries.disputed(self.catalog)

    def open_audits(self, entry: Entry) -> list[str]:
        """The keys of those that dispute a note, oldest first."""
        naming = self.catalog.naming(entry.key, "target") if entry.key in self._disputed else []
        return [audit.key for audit in naming if audit.kind == "audit" and audit.live]

    def of(self, entry: Entry, path: str = "") -> list[Checked]:
        """A note's citations, or those of one file. Of concurrent pins, the best verdict counts."""
        if self.catalog.brain.is_personal:
            return []  # A vault has no code. A mirrored copy in it cites another folder's.
        if (entry.path, path) not in self._checked:
            best: dict[str, Checked] = {}
            for origin, stored, pin in queries.citations_of(self.catalog, entry.n, path):
                citation = Citation.read(stored, self.catalog.brain.root)
                checked = Checked(self, entry, origin, citation, pin)
                if origin not in best or checked.verdict.rank < best[origin].verdict.rank:
                    best[origin] = checked
            self._checked[entry.path, path] = list(best.values())
        return self._checked[entry.path, path]

    def text(self, entry: Entry) -> str:
        """A note's title and body. During a rebase, its summary may have to stand in."""
        return f"{entry.title}\n{note_text.body(self.catalog.brain, entry) or entry.summary}"

    def has_quote(self, entry: Entry) -> bool:
        return any(" quote=" in row[1] for row in queries.citations_of(self.catalog, entry.n))

    def concern(self, entry: Entry) -> Concern | None:
        """The highest concern among a note's citations."""
        if any(checked.is_alarm for checked in self.of(entry)):
            return "high"
        return "low" if self.worst(entry) in STALE else None

    def worst(self, entry: Entry) -> State | None:
        rank = max((checked.verdict.rank for checked in self.of(entry)), default=-1)
        return STATES[rank] if rank >= 0 else None

    def report(
        self, checked: Checked, with_diff: bool = True, in_full: bool = False
    ) -> CitationReport:
        """The report, with a diff if the concern is high. `in_full`, any has its diff and commits."""
        report = self._plain_report(checked)
        is_wanted = checked.state in STALE and (in_full or (with_diff and checked.is_alarm))
        old = checked.pinned_code if is_wanted else None
        if old:
            from contextlib import suppress

            from project_brain.recall import change_report

            with suppress(deadline.OutOfTime):
                change_report.add_diff(report, checked, old)
            with optional(self.catalog.brain.repo, "who changed cited code"):
                if in_full and not deadline.is_set():
                    change_report.add_commits(report, checked, old)
        return report

    def _plain_report(self, checked: Checked) -> CitationReport:
        return {
            "note": self.catalog.brain.shown(checked.entry.path),
            "id": checked.entry.key,
            "title": checked.entry.title,
            "cite": checked.citation.written,
            "state": checked.state,
            "concern": checked.concern,
            "reason": checked.reason,
            "now": checked.verdict.now,
            "diff": None,
            "short_diff": [],
            "commit": None,
            "commits": [],
            "uncommitted": False,
            "stamp": checked.verdict.stamp,
            "since_import": checked.since_import,
        }

    def doubts(self, entry: Entry, with_diff: bool = True) -> list[CitationReport]:
        """Reports on the citations that are not fresh, worst first; the first has a diff."""
        doubtful = sorted(
            (c for c in self.of(entry) if c.verdict.rank > 0),
            key=lambda c: (not c.is_alarm, -c.verdict.rank),
        )
        return [self.report(checked, with_diff and not at) for at, checked in enumerate(doubtful)]


def can_go_stale(entry: Entry) -> bool:
    """Whether code can make the note false. It cannot a closed note, or a record of an event."""
    return entry.live and not kind_of(entry.kind).is_event


def unchanged(since_import: bool) -> str:
    """The words for fresh code."""
    return "cited code unchanged" + (" since import" if since_import else "")


def sentence(report: CitationReport) -> str:
    cite, now = report["cite"], report["now"]
    place = cite + (f" (now {now})" if now else "")
    if report["concern"] == "low":
        return f"{EDITED}: {place}; {report['reason']}"
    sentences = {
        None: f"applies to {cite}",
        "fresh": f"{unchanged(report['since_import'])}: {place}",
        "moved": f"cited code moved: {cite} is now {now}",
        "unchecked": f"citation not checked: {cite}",
        "changed": f"CITED CODE CHANGED: {place}",
        "gone": f"CITED CODE GONE: {cite}" + (f" (perhaps now {now})" if now else ""),
    }
    return sentences[report["state"]]


def low_concern_line(entries: list[Entry]) -> str:
    """Names the notes by title, so that whoever made the edit can judge them."""
    notes = {
        f"\u201c{one_line(entry.title, 100)}\u201d [{entry.key[:150]}]": 0 for entry in entries
    }
    return f"{EDITED.capitalize()}. If the edit made a note false, supersede it: {some([*notes])}."


def as_lines(report: CitationReport) -> list[str]:
    """A citation wherever its note is shown. Only what needs a look is marked."""
    is_calm = report["state"] in (None, "fresh") or report["concern"] == "low"
    return [("" if is_calm else "! ") + sentence(report), *(f"  {x}" for x in explanation(report))]


def explanation(report: CitationReport) -> list[str]:
    """What goes under a high concern: its diff, and its reason unless the diff says it all."""
    if report["concern"] != "high":
        return []
    is_told = report["short_diff"] and not report["short_diff"][-1].startswith("…")
    return [*([] if is_told else [f"why: {report['reason']}"]), *report["short_diff"]]
