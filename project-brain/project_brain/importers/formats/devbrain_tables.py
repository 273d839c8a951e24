"""DevBrain's tables: PLAN.md's tasks, and Configurations.md's variables."""

from __future__ import annotations

import re

from project_brain.base.text import one_line
from project_brain.importers import labels, logs, statuses
from project_brain.importers.piece import Piece
from project_brain.importers.source_folder import ImportedFile, squeezed
from project_brain.markdown import frontmatter, links

_DEFAULT = ("default", "defaultvalue")


def tasks(document: ImportedFile, plans: list[Piece]) -> list[Piece]:
    log, by_path = logs.Log(document), {plan.document.path: plan for plan in plans}
    states: dict[Piece, set[str]] = {}
    for row in labels.rows(labels.shown(log.text)):
        title = row.get("task", "taskname")
        if labels.is_nothing(title):
            continue
        task, status = log.cut_row(row, "task", title), statuses.of_work(row.get("status"))
        if title.startswith("~~") and status != "done":
            status = "dropped"
        task.fields.update(status=status, priority=statuses.level(row.get("priority")))
        for link in links.find(task.text, frontmatter.Header()):
            plan = by_path.get(document.source.resolve(link.target, document, link.is_wiki) or "")
            if plan and "plan" not in task.related:
                task.relate("plan", plan)
                task.created = document.date(plan.document.get("created"))
                states.setdefault(plan, set()).add(status)
    # DevBrain leaves a plan "active" for ever.
    for plan, reached in states.items():
        if reached <= {"done", "dropped"} and plan.fields["status"] != "dropped":
            plan.fields["status"] = "done"
    return log.pieces()


def variables(document: ImportedFile) -> list[Piece]:
    log = logs.Log(document)
    for row in labels.rows(labels.shown(log.text)):
        name = labels.plain(row.get("variablename", "variable", "envvar", "environmentvariable"))
        if not name and row.get(*_DEFAULT, "required"):
            name = labels.plain(row.get("name", "key"))
        if not re.fullmatch(r"[\w.-]{1,100}", name):
            continue
        default = labels.plain(row.get(*_DEFAULT))
        # The default goes in the header alone, where a secret one is hidden.
        row.cells = {key: cell for key, cell in row.cells.items() if squeezed(key) not in _DEFAULT}
        log.cut_row(row, "config", name).fields.update(
            value_type=labels.plain(row.get("type")) or "string",
            default="" if squeezed(default) in ("", "none", "na") else default,
            required=squeezed(row.get("required")).startswith(("yes", "true", "required")),
            summary=one_line(labels.plain(row.get("description", "purpose")), 300),
        )
    return log.pieces()
