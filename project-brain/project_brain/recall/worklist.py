"""Doubtful citations by note, in the order in which they are worth looking at."""

from __future__ import annotations

from project_brain.citations.verdict import STALE
from project_brain.recall.freshness import can_go_stale
from project_brain.recall.moved_code import now_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from project_brain.recall.freshness import Checked, CitationReport

_RANKS = {"high": 0, "low": 1, None: 2}


def _rank(note: list[Checked]) -> int:
    return _RANKS[note[0].concern] if can_go_stale(note[0].entry) else len(_RANKS)


class Worklist:
    """High concerns, then low ones with the oldest drift first, then what only moved."""

    def __init__(self, citations: list[Checked]) -> None:
        by_note: dict[str, list[Checked]] = {}
        for checked in citations:
            if checked.verdict.rank > 0:
                by_note.setdefault(checked.entry.path, []).append(checked)
            if checked.state in STALE and checked.checks.checker.past:
                paths = filter(None, (checked.citation.path, now_in(checked)))
                checked.checks.checker.past.expect(checked.pinned_by.get("commit"), paths)
        notes = (sorted(note, key=lambda c: _RANKS[c.concern]) for note in by_note.values())
        self.notes = sorted(notes, key=_rank)
        self._reports: dict[Checked, CitationReport] = {}

    def report(self, checked: Checked) -> CitationReport:
        if checked not in self._reports:
            self._reports[checked] = checked.checks.report(checked, in_full=True)
        return self._reports[checked]

    def in_order(self) -> Iterator[list[Checked]]:
        """Lazily, since dating the low ones takes their history."""
        for rank in range(len(_RANKS) + 1):
            notes = [note for note in self.notes if _rank(note) == rank]
            yield from sorted(notes, key=self._drifting_since) if rank == _RANKS["low"] else notes

    def _drifting_since(self, note: list[Checked]) -> str:
        """Where git cannot tell, the date of the pin; an uncommitted edit is the newest of all."""
        reports = [(checked, self.report(checked)) for checked in note if checked.concern]
        return min(
            report["commit"]["date"]
            if report["commit"]
            else "~"
            if report["diff"]
            else checked.pinned_by.created
            for checked, report in reports
        )
