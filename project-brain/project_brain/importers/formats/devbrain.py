"""A project in a DevBrain vault: its shared logs become a record for each entry."""

from __future__ import annotations

import re

from project_brain.base.text import one_line
from project_brain.importers import labels, logs, statuses
from project_brain.importers.decisions import decision_logs
from project_brain.importers.formats import devbrain_bugs
from project_brain.importers.piece import Piece, whole
from project_brain.importers.source_folder import ImportedFile, squeezed
from project_brain.markdown import frontmatter, links

_LOGS = ("decisions", "handoff", "bugtracking", "configurations", "plan")
_DEFAULT = ("default", "defaultvalue")
_PAGE_KINDS = {"architecture": "architecture", "features": "feature"}


def _is_branch_note(document: ImportedFile) -> bool:
    return document.stem.lower().startswith("branch-") and bool(document.get("branch"))


def read(documents: list[ImportedFile]) -> list[Piece]:
    names: dict[str, set[str]] = {}
    for document in documents:
        names.setdefault(document.folder, set()).add(document.name)
    folders = {document.folder for document in documents if _is_branch_note(document)}
    for folder, present in names.items():
        if len(present.intersection(_LOGS)) > 1 and present & {"handoff", "bugtracking"}:
            folders.add(folder)
    pieces: list[Piece] = []
    for folder in sorted(folders):
        pieces += _project(folder, documents)
    # The pointers would otherwise pass for a memory bank's active context.
    return pieces + [whole(document) for document in documents if document.get("active_branch")]


def _project(folder: str, documents: list[ImportedFile]) -> list[Piece]:
    beside = [document for document in documents if document.folder == folder]
    pieces = [_branch_note(document) for document in beside if _is_branch_note(document)]
    for document in documents:
        parent, _, name = document.folder.rpartition("/")
        if parent == folder and squeezed(name) in _PAGE_KINDS:
            pieces.append(whole(document, _PAGE_KINDS[squeezed(name)]))
        elif parent == folder and squeezed(name) == "plans":
            pieces.append(_plan(document))
    found = {document.name: document for document in beside if document.name in _LOGS}
    if "decisions" in found:
        pieces += decision_logs.read(found["decisions"], every_section=True)
    if "handoff" in found:
        active = next((d.get("active_branch") for d in beside if d.get("active_branch")), "")
        pieces += _handoffs(found["handoff"], _of_kind(pieces, "progress"), active)
    if "bugtracking" in found:
        pieces += devbrain_bugs.read(found["bugtracking"], _of_kind(pieces, "decision"))
    if "plan" in found:
        pieces += _tasks(found["plan"], _of_kind(pieces, "plan"))
    if "configurations" in found:
        pieces += _variables(found["configurations"])
    _hand_over_from_branch_notes(pieces)
    _retire_handoffs_of_ended_branches(pieces)
    return pieces


def _of_kind(pieces: list[Piece], kind: str) -> list[Piece]:
    return [piece for piece in pieces if piece.kind == kind]


def _branch_note(document: ImportedFile) -> Piece:
    branch = document.get("branch")
    purpose = labels.first(labels.shown(document.body), "overview|purpose")
    piece = whole(document, "progress", purpose=one_line(purpose, 300), status="active")
    if document.get("status").lower() not in ("", "active"):
        piece.fields["status"] = "retired"
    piece.title = f"Branch {branch}"
    piece.names.append(branch)
    return piece


def _plan(document: ImportedFile) -> Piece:
    piece = whole(document, "plan", status=statuses.of_work(document.get("status")))
    if document.get("branch"):
        piece.fields["branch"] = labels.plain(document.get("branch"))
    piece.title = document.get("plan_name")
    return piece


def _tasks(document: ImportedFile, plans: list[Piece]) -> list[Piece]:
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


def _variables(document: ImportedFile) -> list[Piece]:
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


def _handoffs(document: ImportedFile, branch_notes: list[Piece], active_branch: str) -> list[Piece]:
    log = logs.Log(document)
    for section in log.entries():
        piece = log.cut_section(section, "handoff")
        text = labels.shown(piece.text)
        summary = labels.passage(text, "summary") or text.partition("\n")[2].strip()
        agent = re.search(r"\(([^()]{1,60})\)\s*$", section.title)
        piece.created = document.date(section.title, labels.first(text, "date"))
        piece.title = one_line(labels.plain(summary.partition("\n")[0]), 100) or piece.title
        piece.fields.update(
            branch=labels.plain(labels.first(text, "branch"))
            or _branch_of(section.title, branch_notes)
            or active_branch,
            agent=agent[1] if agent else labels.first(text, "agent"),
            summary=one_line(summary, 400),
            **_steps(text),
        )
    return log.pieces()


def _steps(text: str) -> dict[str, list[str]]:
    return {
        "next": labels.steps(labels.passage(text, "next(?: session(?: start)?| steps| actions)?")),
        "blocked": labels.steps(labels.passage(text, "blocked(?: on)?|blockers")),
    }


def _branch_of(heading: str, branch_notes: list[Piece]) -> str:
    """A handoff does not name its branch, but that branch's note logs its time."""
    time = re.search(r"\d{4}-\d\d-\d\dT[\d:.]+", heading)
    logging = (note for note in branch_notes if time and f"`session` {time[0]}" in note.text)
    return next((note.document.get("branch") for note in logging), "")


def _hand_over_from_branch_notes(pieces: list[Piece]) -> None:
    """A live branch with next steps and no handoff: its note is the handoff."""
    handed_over = {piece.fields["branch"] for piece in _of_kind(pieces, "handoff")}
    for note in _of_kind(pieces, "progress"):
        steps, branch = _steps(labels.shown(note.text)), note.document.get("branch")
        if any(steps.values()) and branch not in handed_over and note.fields["status"] == "active":
            note.kind = "handoff"
            note.fields.update(steps, branch=branch)


def _retire_handoffs_of_ended_branches(pieces: list[Piece]) -> None:
    notes = _of_kind(pieces, "progress")
    ended = {note.document.get("branch") for note in notes if note.fields["status"] == "retired"}
    for handoff in _of_kind(pieces, "handoff"):
        if handoff.fields["branch"] in ended:
            handoff.fields["status"] = "retired"
