"""A note's frontmatter: its syntax, and the schema of its kind."""

from __future__ import annotations

from collections.abc import Iterator

from project_brain.base import clock
from project_brain.base.errors import did_you_mean
from project_brain.lint.issue import ERROR, INFO, WARNING, Issue
from project_brain.markdown.fields import by_name
from project_brain.notes.kinds import KINDS, is_live, kind_of
from project_brain.notes.note import Note
from project_brain.recall import rule_compiler

# What the earlier Project Brain wrote on its pages.
_EARLIER_KINDS = ("entity", "overview", "synthesis")
_EARLIER_STATUSES = ("draft", "active", "stale", "superseded", "proposed", "accepted", "rejected")
_SYNTHESISED = ("architecture", "feature", "concept", "source")
_PROVENANCE_KEYS = ("sources", "source", "cites", "url", "imported_from")


def check(note: Note) -> Iterator[Issue]:
    if note.header.problem:
        line, message = note.header.problem
        problem = f"The frontmatter cannot be read: {message}."
        remedy = "Fix this line; until then the note's fields are ignored."
        # A template is not YAML until it is filled in.
        is_template = "{{" in note.text.split("\n", line)[line - 1]
        # That may be good YAML, of a sort that we do not read.
        severity = INFO if is_template else WARNING if "not supported" in message else ERROR
        yield Issue(severity, "frontmatter", note.path, line, problem, remedy)
        return
    yield from _identity(note)
    yield from _values(note)
    yield from _kind_fields(note)
    yield from _call_rules(note)
    if note.path.startswith("wiki/") and is_live(note.status):
        yield from _content(note)


def _at(
    note: Note, key: str, severity: str, problem: str, remedy: str, category: str = ""
) -> Issue:
    span = by_name(note.header.spans).get(key)
    line = note.text.count("\n", 0, note.header.start + span.start) + 1 if span else 1
    category = category or ("audit" if note.kind == "audit" else "schema")
    return Issue(severity, category, note.path, line, problem, remedy)


def _call_rules(note: Note) -> Iterator[Issue]:
    for key, problem in rule_compiler.problems(note.get_list):
        what, _, remedy = problem.rpartition(" is not enforced. ")
        yield _at(note, key, WARNING, f"The rule {what} is not enforced.", remedy)


def _identity(note: Note) -> Iterator[Issue]:
    if note.is_record and not note.get("id"):
        remedy = "Write records with `project-brain add`, or move this file to wiki/."
        yield _at(note, "id", WARNING, "The record has no id.", remedy)
    if note.kind not in KINDS and note.kind not in _EARLIER_KINDS:
        hint = did_you_mean(note.kind, KINDS)
        yield _at(
            note,
            "type",
            WARNING if hint or note.is_record else INFO,
            f"The type {note.kind!r} is not a known kind, so the note counts as a page.",
            hint.strip() or "`project-brain add --help` lists the kinds.",
        )


def _values(note: Note) -> Iterator[Issue]:
    statuses, status = kind_of(note.kind).statuses, note.status
    is_tolerated = not is_live(status) or (not note.is_record and status in _EARLIER_STATUSES)
    if status not in statuses and not is_tolerated:
        yield _at(
            note,
            "status",
            WARNING if note.kind in KINDS and note.kind != "page" else INFO,
            f"The status {status!r} is not known, so the note counts as in force.",
            f"Use one of: {', '.join(statuses)}.",
        )
    created = note.get("created")
    if created and "{{" not in created and not clock.parse(created):
        problem = f"{created[:40]!r} is not a clear date."
        yield _at(note, "created", WARNING, problem, "Write it like 2026-12-25.")


def _kind_fields(note: Note) -> Iterator[Issue]:
    for field in kind_of(note.kind).fields:
        value = note.get(field.key)
        if field.required and not value and is_live(note.status):
            problem = f"The {note.kind} has no `{field.key}`."
            remedy = f"Add `{field.key}:` with the id or path of the note that it is about."
            # In the wiki, `type: audit` may well be the report of a security audit.
            is_own_word = note.kind == "audit" and note.path.startswith("wiki/")
            yield _at(note, field.key, WARNING if is_own_word else ERROR, problem, remedy)
        elif value and field.choices and value.lower() not in field.choices:
            problem = f"The {field.key} {value[:40]!r} is not known."
            yield _at(note, field.key, WARNING, problem, f"Use one of: {', '.join(field.choices)}.")
    if note.kind == "audit" and not (note.body.strip() or note.get("title")):
        remedy = "Add a title, or a Comment section."
        yield _at(note, "", WARNING, "The audit does not say what is wrong.", remedy)


def _content(note: Note) -> Iterator[Issue]:
    if not note.title_and_summary()[1]:
        remedy = "Add `summary:` or an opening paragraph; listings and the brief show it."
        yield _at(note, "summary", WARNING, "The page has no summary.", remedy, "missing-summary")
    is_grounded = any(map(note.get_list, _PROVENANCE_KEYS)) or "{{src " in note.body
    if note.kind in _SYNTHESISED and not is_grounded:
        problem = f"The {note.kind} page does not say where its facts came from."
        remedy = "List files under `sources:`, or cite the code."
        yield _at(note, "sources", WARNING, problem, remedy, "missing-sources")
