"""What some changed files and notes leave for a person to settle."""

from __future__ import annotations

from project_brain.branches.rivals import Rivalry
from project_brain.index.entry import Entry
from project_brain.lint import linter
from project_brain.lint.issue import INFO
from project_brain.recall import forbidden, required_changes, unchecked_rules
from project_brain.recall.change import Change
from project_brain.recall.freshness import Checked, Freshness
from project_brain.writing import check_and_confirm

# These have a list of their own.
_TOLD_APART = ("changed-citation", "gone-citation", "rivals", "forbidden")


TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from project_brain.branches.rivals import RivalryReport
    from project_brain.recall.freshness import CitationReport

    class RivalryToSettle(RivalryReport):
        remedy: str

    class Attention(TypedDict):
        """`citations` are the changed and gone ones, those of high concern first."""

        citations: list[CitationReport]
        broken: list[forbidden.BreachReport]
        unmet: list[required_changes.Unmet]
        unchecked: list[unchecked_rules.Unchecked]
        rivals: list[RivalryToSettle]
        issues: list[dict[str, object]]


def citations_of(checks: Freshness, change: Change, notes: list[Entry]) -> list[Checked]:
    """The citations that the change touched, and all that those notes have."""
    own = {entry.path for entry in notes}
    every = check_and_confirm.check(checks, [])
    touched = set(check_and_confirm.touched_by(change, every))
    return [c for c in every if c.entry.path in own or c in touched]


def needed(
    checks: Freshness, change: Change, notes: list[Entry], rivalries: list[Rivalry]
) -> Attention:
    catalog, keys, files = checks.catalog, {entry.key for entry in notes}, change.files
    stale = [checked for checked in citations_of(checks, change, notes) if checked.concern]
    broken = [b for b in forbidden.broken(checks) if b.path in files or b.entry.key in keys]
    return {
        "citations": [checks.report(c) for c in sorted(stale, key=lambda c: not c.is_alarm)],
        "broken": [breach.report() for breach in broken],
        "unmet": required_changes.unmet_by(checks, change) if change.old else [],
        "unchecked": [e for e in unchecked_rules.find(checks, change) if e["level"] != "low"],
        "rivals": [
            {**rivalry.describe(catalog.brain.prefix), "remedy": rivalry.remedy}
            for rivalry in rivalries
            if keys & {rivalry.first.key, rivalry.second.key}
        ],
        "issues": [
            linter.report(catalog.brain, issue)
            for issue in (linter.run(catalog, notes) if notes else ())
            if issue.severity != INFO and issue.category not in _TOLD_APART
        ],
    }
