"""Cline's memory bank, and those of the tools that copied it."""

from __future__ import annotations

import re
from collections import Counter

from project_brain.base.text import one_line
from project_brain.importers import dates, labels, logs
from project_brain.importers.decisions import decision_logs
from project_brain.importers.piece import Piece, whole
from project_brain.importers.source_folder import ImportedFile
from project_brain.markdown import sections

# By squeezed file name. Where the work was left is a handoff, so that the brief starts from it.
_KINDS = {
    "projectbrief": "page",
    "productcontext": "page",
    "systempatterns": "architecture",
    "techcontext": "architecture",
    "activecontext": "handoff",
    "progress": "progress",
    "decisionlog": "page",
}
_HEADINGS = {
    "next": "next (?:step|action|session|up)|up next|what.s next",
    "blocked": "blocker|blocked",
}
_FOCUS = (r"current (?:\w+ )?(?:focus|work)", "current stat(?:e|us)")
# Models sometimes save a file inside the code block in which they wrote it.
_WRAPPED = re.compile(r"(?s)\s*`{3,}(?:markdown|md)\n(.*?)(?:\n`{3,})?\s*")


def _role(document: ImportedFile) -> str:
    name = document.name.lstrip("0123456789")
    return name if name in _KINDS else ""


def read(documents: list[ImportedFile]) -> list[Piece]:
    members = [document for document in documents if _role(document) and document.body.strip()]
    counts = Counter(document.folder for document in members)
    return [
        piece
        for document in members
        if counts[document.folder] > 1 or document.folders[-1] == "memorybank"
        for piece in decision_logs.read(document) or [_convert(document)]
    ]


def _convert(document: ImportedFile) -> Piece:
    piece = whole(document, _KINDS[_role(document)])
    wrapped = _WRAPPED.fullmatch(document.body)
    text = labels.shown(wrapped[1] if wrapped else document.body)
    updated = labels.first(text, r"(?:last )?(?:updated?|modified)|date")
    piece.created = document.date(document.get("created"), document.get("updated"), updated)
    if piece.kind == "handoff":
        for key, words in _HEADINGS.items():
            piece.fields[key] = [s for part in _under(text, words) for s in labels.steps(part)]
        focus = next((part for words in _FOCUS for part in _under(text, words) if part), "")
        if focus and not document.get("summary"):
            piece.fields["summary"] = _summary(focus)
    return piece


def _summary(focus: str) -> str:
    """Roo Code appends a timestamped line for each change of focus, so its last is the present."""
    lines = [labels.item_text(line.strip()).lstrip("# ") for line in focus.split("\n")]
    stamped = [at for at, line in enumerate(lines) if re.match(r"\W{0,3}\d{4}-\d\d-\d\d", line)]
    present = lines[max(stamped, key=lambda at: (dates.read(lines[at]) or "", at), default=0) :]
    return one_line(labels.plain(" ".join(present)).lstrip("* "), 400)


def _under(text: str, words: str) -> list[str]:
    wanted = [s for s in sections.sections(text) if re.search(words, s.title, re.I)]
    parts = [text[section.body_start : section.end].strip() for section in logs.outermost(wanted)]
    return parts or [labels.passage(text, f"(?:{words})s?")]
