"""Find what is wrong with a brain. The rules are in `rules/`."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable

from project_brain.base.secrets import redact
from project_brain.base.text import plural
from project_brain.index.catalog import Catalog
from project_brain.index.entry import Entry
from project_brain.lint.inspection import Inspection
from project_brain.lint.issue import INFO, SEVERITIES, WARNING, Issue
from project_brain.lint.rules import code, folder, instructions, links, records, structure
from project_brain.notes.brain import Brain

_RULES = (links, structure, code, records, folder, instructions)
# These do harm even in a record that is otherwise left alone.
_NEVER_EXCUSED = (
    "conflict", "credential", "frontmatter", "duplicate-id", "name-collision", "unportable-name",
    "contested", "missing-record",
)  # fmt: skip
_LINK_FAULTS = ("broken-link", "wrong-heading")


def run(catalog: Catalog, scope: Iterable[Entry] | None = None) -> list[Issue]:
    """The issues in these notes, or in the whole brain: errors first, then by file and line."""
    with Inspection(catalog, None if scope is None else {e.path for e in scope}) as inspection:
        return issues_in(inspection)


def issues_in(inspection: Inspection) -> list[Issue]:
    found = inspection.facts.findings() + [
        issue for rule in _RULES for issue in rule.check(inspection)
    ]
    # A conflict is reported once, whether its markers or git told of it.
    distinct = {(i.path, i.line, i.category == "conflict" or i.problem): i for i in reversed(found)}
    issues = [issue for issue in distinct.values() if inspection.wants(issue.path)]
    imported = {entry.path for entry in inspection.having("imported_from")}
    leaking = {issue.path for issue in issues if issue.category == "credential"}
    history = set(filter(inspection.is_history, {issue.path for issue in issues}))

    def in_context(issue: Issue) -> Issue:
        if issue.path in history and issue.category not in _NEVER_EXCUSED:
            issue = issue._replace(severity=INFO)
        elif issue.category in _LINK_FAULTS and issue.path in imported:
            issue = issue._replace(severity=WARNING)  # It was probably broken at its source.
        if issue.repair and issue.repair[0] == "relink" and inspection.is_frozen(issue.path):
            by_hand = " Do that by hand: --fix leaves committed records alone."
            issue = issue._replace(repair=(), remedy=issue.remedy + by_hand)
        return issue._replace(problem=redact(issue.problem)[0]) if issue.path in leaking else issue

    issues = list(map(in_context, issues))
    return sorted(issues, key=lambda i: (SEVERITIES.index(i.severity), i.path, i.line, i.problem))


def counts(issues: list[Issue]) -> dict[str, int]:
    severities = [issue.severity for issue in issues]
    return {severity: severities.count(severity) for severity in SEVERITIES}


def summary(issues: list[Issue]) -> str:
    """Such as `2 errors, 1 warning`."""
    nouns = zip(counts(issues).values(), ("error", "warning", "remark"))
    return ", ".join(plural(count, noun) for count, noun in nouns if count) or "No issues"


def report(brain: Brain, issue: Issue) -> dict[str, object]:
    """An issue as `--json` gives it."""
    return {
        "severity": issue.severity,
        "category": issue.category,
        "file": posixpath.normpath(brain.shown(issue.path)),
        "line": issue.line,
        "message": issue.message,
        "remedy": issue.remedy,
        "fixable": bool(issue.repair),
    }


def as_line(brain: Brain, issue: Issue) -> str:
    """In the form that editors and terminals turn into a link."""
    line = "{file}:{line}: {severity}: {message} [{category}]".format(**report(brain, issue))
    return line.replace("\n", " ")
