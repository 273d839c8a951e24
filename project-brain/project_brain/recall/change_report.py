"""What git adds to the report of changed code: the diff, an exact reason, and the commits."""

from __future__ import annotations

from project_brain.citations.code_diff import CodeDiff
from project_brain.recall import concern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.citations.excerpt import Excerpt
    from project_brain.recall.freshness import Checked, CitationReport


def add_diff(report: CitationReport, checked: Checked, old: Excerpt) -> None:
    new = checked.verdict.found
    diff, ranks = CodeDiff(old, new), []
    if new and not (old.source.is_opaque or new.source.is_opaque):
        assessment = checked.assessor.assessment(old)
        report["reason"] = assessment.reason
        before, after = map(checked.assessor.analysed, (old, new))
        removed, added = (
            concern.statements_only_in(before, after),
            concern.statements_only_in(after, before),
        )
        spoken_of = (filter(before.words_in, removed), filter(after.words_in, added))
        ranks = [(assessment.before, assessment.after), spoken_of, (removed, added)]
    report["diff"], report["short_diff"] = diff.text, diff.short(*ranks)


def add_commits(report: CitationReport, checked: Checked, old: Excerpt) -> None:
    from project_brain.citations import touching_commits

    checker, hint = checked.checks.checker, checked.pinned_by.get("commit")
    assert checker.past
    new = checked.verdict.found
    report["commits"] = touching_commits.since_pin(checker.past, checked.citation, old, new, hint)
    report["commit"] = report["commits"][-1] if report["commits"] else None
    report["uncommitted"] = touching_commits.is_uncommitted(checker.past, checked.citation, new)
