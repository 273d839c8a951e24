"""Cline's memory bank, and those of the tools that copied it."""

from __future__ import annotations

from collections import Counter

from project_brain.memory.importing import labels, logs
from project_brain.memory.importing.piece import Piece, whole
from project_brain.memory.importing.source import Document
from project_brain.notes import sections
from project_brain.text import one_line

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
    "next": ("next step", "next action", "next session", "up next", "what's next", "next up"),
    "blocked": ("blocker", "blocked"),
    "summary": ("current focus", "current work", "current state", "current status"),
}


def _role(document: Document) -> str:
    name = document.name.lstrip("0123456789")
    return name if name in _KINDS else ""


def read(documents: list[Document]) -> list[Piece]:
    members = [document for document in documents if _role(document) and document.body.strip()]
    counts = Counter(document.folder for document in members)
    return [
        piece
        for document in members
        if counts[document.folder] > 1 or document.folders[-1] == "memorybank"
        for piece in logs.of_decisions(document) or [_convert(document)]
    ]


def _convert(document: Document) -> Piece:
    piece = whole(document, _KINDS[_role(document)])
    text = labels.shown(document.body)
    updated = labels.first(text, r"(?:last )?(?:updated?|modified)|date")
    piece.created = document.date(document.get("created"), document.get("updated"), updated)
    if piece.kind == "handoff":
        for key in ("next", "blocked"):
            piece.fields[key] = [step for part in _under(text, key) for step in labels.steps(part)]
        focus = next((part for part in _under(text, "summary") if part), "")
        if focus and not document.get("summary"):
            piece.fields["summary"] = one_line(labels.plain(focus.lstrip("#-* ")), 400)
    return piece


def _under(text: str, key: str) -> list[str]:
    wanted = [
        section
        for section in sections.sections(text)
        if any(words in section.title.lower() for words in _HEADINGS[key])
    ]
    return [text[section.body_start : section.end].strip() for section in logs.outermost(wanted)]
