"""DevBrain's Bug-tracking.md. Its tools write headings; an agent's first draft has lists or tables."""

from __future__ import annotations

import re

from project_brain.base.text import one_line
from project_brain.importers import dates, labels, logs, statuses
from project_brain.importers.decisions import parsing
from project_brain.importers.piece import Piece
from project_brain.importers.source_folder import ImportedFile, squeezed
from project_brain.markdown.sections import Section
from project_brain.notes.kinds import LEVELS

# A word in a section's heading, and the kind and status of its entries.
_GROUPS = (
    ("history", "", ""),
    ("drift", "drift", "open"),
    ("unresolved", "bug", "open"),
    ("resolved|fixed|closed", "bug", "resolved"),
    ("active|open|known|bugs|issues", "bug", "open"),
)
_CLOSED_AS = {"done": "resolved", "dropped": "dropped"}


def read(document: ImportedFile, decided: list[Piece]) -> list[Piece]:
    log = logs.Log(document)
    for group in log.entries():
        matching = (row for row in _GROUPS if re.search(row[0], group.title, re.I))
        _, kind, status = next(matching, _GROUPS[0])
        for piece in _entries(log, group, kind) if kind else ():
            _describe(piece, status)
            if kind == "drift":
                _link_to_decision(piece, decided)
    return log.pieces()


def _entries(log: logs.Log, group: Section, kind: str) -> list[Piece]:
    pieces = _listed(
        log, group.body_start, group.parts[0].start if group.parts else group.end, kind
    )
    for section in group.parts:
        if squeezed(section.title).removesuffix("severity").removesuffix("priority") in LEVELS:
            graded = _entries(log, section, kind)
            for piece in graded:
                piece.fields["severity"] = statuses.level(section.title)
            pieces += graded
        else:
            pieces.append(log.cut_section(section, kind))
    return pieces


def _listed(log: logs.Log, start: int, end: int, kind: str) -> list[Piece]:
    text, pieces = labels.shown(log.text[start:end]), []
    spans = labels.item_spans(text)
    for first, last in spans:
        line = labels.item_text(text[first:last]).partition("\n")[0]
        if not labels.is_nothing(line):
            bold = re.match(r"\*\*([^*]{8,}?):?\*\*", line)
            pieces.append(log.cut(start + first, start + last, kind, bold[1] if bold else line))
    for row in [] if spans else labels.rows(text):
        title = row.get("title", "bug", "issue", "summary", "description")
        if not labels.is_nothing(title):
            pieces.append(log.cut_row(row, kind, title, start))
    return pieces


def _describe(piece: Piece, status: str) -> None:
    text = labels.shown(piece.text)
    stated = statuses.of_work(labels.first(text, "status"))
    struck = piece.entry.startswith("~~") or re.match(r"\S+\s+\[[xX]\]", text)
    piece.title = parsing.bare_title(piece.entry) or piece.title
    piece.created = piece.document.date(
        labels.first(text, "date|reported|found"),
        piece.entry if dates.span(piece.entry) else "",
        labels.first(text, "resolved|fixed"),
    )
    piece.fields["status"] = "resolved" if struck else _CLOSED_AS.get(stated, status)
    piece.fields["branch"] = labels.plain(labels.first(text, "branch"))
    if piece.kind == "bug":
        piece.fields.setdefault("severity", statuses.level(labels.first(text, "severity|priority")))
    if text.startswith("#"):
        told = (part for part in text.split("\n\n") if not part.lstrip().startswith(("#", "**")))
        piece.fields["summary"] = one_line(labels.plain(next(told, "")), 300)


def _link_to_decision(drift: Piece, decided: list[Piece]) -> None:
    """Its heading links to the decision's heading or title."""
    named = {
        squeezed(name.rpartition("#")[2]) for name in re.findall(r"\[\[(.+?)\]\]", drift.entry)
    }
    found = [each for each in decided if named & {squeezed(each.entry), squeezed(each.title)}]
    if len(found) == 1:
        drift.relate("violates", found[0])
