"""Another project's brain, of this Project Brain or the earlier one."""

from __future__ import annotations

import os
import re
import tempfile

from project_brain.base import files
from project_brain.importers.piece import Piece, whole
from project_brain.importers.source_folder import ImportedFile
from project_brain.index.catalog import Catalog
from project_brain.index.current_status import STATUS_RELATIONS
from project_brain.notes import brain, scan
from project_brain.notes.kinds import KINDS, kind_of


def read(documents: list[ImportedFile]) -> list[Piece]:
    source = documents[0].source if documents else None
    if source is None:
        return []
    above, is_inside, _ = (source.folder + os.sep).partition(os.sep + brain.FOLDER + os.sep)
    folder = os.path.join(above, brain.FOLDER) if is_inside else source.folder
    if not brain.is_brain(folder) or files.is_within(os.path.join(folder, "raw"), source.folder):
        return []
    if not is_inside and not any(d.path.startswith("wiki/") for d in documents):
        return []  # Plenty of other folders have a CLAUDE.md.
    pieces = {}
    for document in documents:
        path = files.relative(document.file, folder)
        if document.text.startswith(scan.GENERATED_MARK) or path.startswith("cache/"):
            source.leave_out(document, "it is generated")
        else:
            pieces[path] = _convert(document, path)
    _give_present_statuses(folder, pieces)
    return list(pieces.values())


def _convert(document: ImportedFile, path: str) -> Piece:
    first, _, rest = path.partition("/")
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


def _give_present_statuses(folder: str, pieces: dict[str, Piece]) -> None:
    """Where the records that decide one do not come along."""
    other = brain.Brain(os.path.dirname(folder), folder)
    with tempfile.TemporaryDirectory() as other.cache, Catalog(other) as catalog:
        for entry in catalog.notes():
            deciding = catalog.naming(entry.key, *STATUS_RELATIONS)
            if entry.path in pieces and any(record.path not in pieces for record in deciding):
                kind, status = kind_of(entry.kind), entry.status
                pieces[entry.path].later_status = (
                    status if status in kind.statuses else kind.closed_as
                )
