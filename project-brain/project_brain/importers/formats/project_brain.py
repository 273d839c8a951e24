"""Another project's brain, of this Project Brain or the earlier one."""

from __future__ import annotations

import re

from project_brain.importers.piece import Piece, whole
from project_brain.importers.source_folder import ImportedFile
from project_brain.notes import brain, scan
from project_brain.notes.kinds import KINDS


def read(documents: list[ImportedFile]) -> list[Piece]:
    source = documents[0].source if documents else None
    if source is None or not brain.is_brain(source.folder):
        return []
    if source.name != brain.FOLDER and not any(d.path.startswith("wiki/") for d in documents):
        return []  # Plenty of other folders have a CLAUDE.md.
    pieces = []
    for document in documents:
        if document.text.startswith(scan.GENERATED_MARK) or document.path.startswith("cache/"):
            source.leave_out(document, "it is generated")
        else:
            pieces.append(_convert(document))
    return pieces


def _convert(document: ImportedFile) -> Piece:
    first, _, rest = document.path.partition("/")
    kind = rest.partition("/")[0]
    if first == "records" and kind in KINDS and re.fullmatch(r"\w{12}", document.get("id")):
        piece = whole(document, kind)
        piece.key = document.get("id")  # Other records name it by this.
        return piece
    piece = whole(document)
    piece.is_raw = first == "raw"
    if first == "audit":
        piece.fields["type"] = "audit"
        if rest.startswith("resolved/"):
            piece.fields["status"] = "resolved"
    return piece
