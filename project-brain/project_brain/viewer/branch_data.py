"""The branches for the timeline, with the events that have not reached this checkout."""

from __future__ import annotations

from typing import Any

from project_brain.branches.branch_list import BranchLife, BranchSurvey
from project_brain.index.catalog import Catalog
from project_brain.writing import handoffs

_EVENT_KINDS = ("handoff", "decision", "rule")


def describe(catalog: Catalog) -> list[dict[str, Any]]:
    """The latest first."""
    if catalog.brain.repo is None:
        return []
    with BranchSurvey(catalog) as survey:
        found = [_branch(survey, line) for line in survey.lines(every_remote=True)]
    return sorted(found, key=lambda branch: branch["activity"], reverse=True)


def _branch(survey: BranchSurvey, line: BranchLife) -> dict[str, Any]:
    summary = survey.summary(line)
    activity = summary["last_activity"] or ""
    return {
        "name": summary["name"],
        "state": summary["state"],
        "into": summary["into"],
        "purpose": summary["purpose"],
        "isTrunk": line.name in survey.trunks,
        "agent": summary["last_agent"],
        "activity": activity,
        # A branch that wrote no record leaves no date of landing; it was after its last commit.
        "landed": (summary["landed_at"] or activity) if summary["into"] else None,
        "blocked": [
            {"reason": reason, "created": handoff.created}
            for handoff in line.handoffs
            if handoff.live and survey.source_of(handoff) is not survey.catalog
            for reason in handoffs.steps(survey.elsewhere.catalog.brain, handoff, "blocked")
        ],
        "unmerged": [
            {"kind": record.kind, "title": record.title, "created": record.created}
            for record in line.records
            if record.kind in _EVENT_KINDS and survey.source_of(record) is not survey.catalog
        ],
    }
