"""Claude Code's own memory: a file for each fact, and MEMORY.md as their index."""

from __future__ import annotations

from project_brain.importers.piece import Piece, whole
from project_brain.importers.source_folder import ImportedFile
from project_brain.markdown.fields import as_text

# Feedback is a correction that should not have to be made twice.
_KINDS = {"feedback": "gotcha", "project": "page", "reference": "page", "user": "person"}


def _fact(document: ImportedFile, key: str) -> str:
    """Later versions moved all but the name and description under `metadata`."""
    nested = document.field("metadata")
    return document.get(key) or as_text(nested.get(key) if isinstance(nested, dict) else None)


def read(documents: list[ImportedFile]) -> list[Piece]:
    indexed = {d.folder for d in documents if d.name == "memory"}
    facts = [
        document
        for document in documents
        if _fact(document, "type").lower() in _KINDS
        and (document.get("name") and document.get("description") or document.folder in indexed)
    ]
    folders = {document.folder for document in facts}
    indexes = [d for d in documents if d.name == "memory" and d not in facts]
    indexes = [d for d in indexes if d.folder in folders or d.folders[-1] == "memory"]
    about_user = [d for d in facts if _fact(d, "type").lower() == "user" and d.source.is_shared]
    for document in (*about_user, *indexes) if about_user else ():
        document.source.leave_out(document, "it tells of you; --in personal takes it")
    pieces = [*map(_convert, facts), *map(whole, indexes)]
    return [piece for piece in pieces if piece.document.path not in piece.document.source.skipped]


def _convert(document: ImportedFile) -> Piece:
    piece = whole(document, _KINDS[_fact(document, "type").lower()])
    name = document.get("name")
    piece.names.append(name)
    piece.title = name if " " in name else name.replace("-", " ").replace("_", " ")
    piece.created = document.date(_fact(document, "created"), _fact(document, "modified"))
    return piece
