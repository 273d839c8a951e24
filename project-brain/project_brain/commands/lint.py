from __future__ import annotations

import os
import posixpath

from project_brain.base.text import plural
from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._shared import ROOT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.lint.issue import Issue

# An agent reads this output, and an imported vault can have thousands of one kind.
_SHOWN_OF_A_CATEGORY = 25


def run(call: Call) -> Reply:
    from project_brain.lint import fixes, linter

    names = _scope(call)
    issues = linter.run(call.catalog, call.notes(names) or None)
    writer = call.writer() if call["fix"] else None
    fixed = fixes.fix(writer, issues) if writer else []
    if fixed:
        issues = linter.run(call.catalog, call.notes(names) or None)
    counts = linter.counts(issues)
    data = {
        "issues": [linter.report(call.brain, issue) for issue in issues],
        "counts": counts,
        "fixed": [
            {**linter.report(call.brain, issue), "message": fixes.describe(issue), "remedy": ""}
            for issue in fixed
        ],
        "warnings": writer.warnings if writer else [],
    }
    listed = _annotations(call, issues) if call["format"] == "github" else _findings(call, issues)
    lines = [f"Fixed {call.brain.shown(i.path)}:{i.line}: {fixes.describe(i)}" for i in fixed]
    checked = len(call.notes(names)) or call.catalog.count()
    made = f"Made {plural(len(fixed), 'repair')}. " if fixed else ""
    left = " left" if fixed else ""
    lines.append(f"{made}{linter.summary(issues)}{left} in {plural(checked, 'note')}.")
    fixable = sum(bool(issue.repair) for issue in issues)
    if fixable and not writer:
        lines.append(f"`lint --fix` repairs {fixable:,}.")
    fails = counts["error"] or (call["strict"] and counts["warning"])
    return Reply(data, "\n".join(listed + lines), int(bool(fails)), [lines])


def _scope(call: Call) -> list[str]:
    """`--scope A B C` leaves B where ROOT goes. It is the root only if it is a project's folder."""
    from project_brain.notes import brain

    names, root = [*call["scope"], *call["notes"]], call["root"]
    if call["scope"] and root and not brain.is_brain(os.path.join(call.path(root), brain.FOLDER)):
        names.append(call.arguments.pop("root"))
    return names


def _findings(call: Call, issues: list[Issue]) -> list[str]:
    from project_brain.lint import linter

    lines: list[str] = []
    seen: dict[tuple[str, str], int] = {}
    for issue in issues:
        group = (issue.severity, issue.category)
        seen[group] = seen.get(group, 0) + 1
        if seen[group] <= _SHOWN_OF_A_CATEGORY:
            lines.append(linter.as_line(call.brain, issue))
    return lines + [
        f"… and {count - _SHOWN_OF_A_CATEGORY:,} more [{category}]; --json lists them all."
        for (_, category), count in seen.items()
        if count > _SHOWN_OF_A_CATEGORY
    ]


def _annotations(call: Call, issues: list[Issue]) -> list[str]:
    from project_brain.commands._github import annotation, within_limit

    annotations = [
        annotation(
            call.brain,
            "notice" if issue.severity == "info" else issue.severity,
            posixpath.normpath(call.brain.shown(issue.path)),
            issue.line,
            issue.category,
            issue.message,
        )
        for issue in issues
    ]
    return within_limit(annotations)


OPERATION = Operation(
    "lint",
    "Find broken links, stale citations, bad headers and other faults",
    run,
    group="Health",
    example="lint --scope architecture",
    args=(
        ROOT,
        Arg("notes", "further notes after --scope", "list", metavar="NOTE", positional=True),
        Arg("scope", "report on these notes only", "list", metavar="NOTE"),
        Arg("strict", "fail on warnings too", "flag"),
        Arg("fix", "make the repairs that are mechanical", "flag"),
        Arg(
            "format",
            "github prints workflow annotations",
            choices=("text", "github"),
            default="text",
        ),
    ),
    keys=("issues", "counts", "fixed"),
    details="Exits 1 on an error. --fix never changes a committed record.",
)
