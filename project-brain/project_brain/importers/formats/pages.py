"""Markdown that needs no converting: any folder, and the vaults whose notes are already pages."""

from __future__ import annotations

from project_brain.importers.decisions import decision_logs
from project_brain.importers.piece import Piece, whole
from project_brain.importers.source_folder import ImportedFile
from project_brain.notes.kinds import CAPTURES

_BRAIN_VAULT_TYPES = ("project", "concept", "person", "decision", "scratch")


def read(documents: list[ImportedFile]) -> list[Piece]:
    return [whole(document) for document in documents]


def read_captures(documents: list[ImportedFile]) -> list[Piece]:
    """obsidian-brain's."""
    return read([d for d in documents if d.get("type").lower() in CAPTURES and d.get("areas")])


def read_brain_vault(documents: list[ImportedFile]) -> list[Piece]:
    has_manifest = any(document.path.lower() == "manifest.md" for document in documents)
    has_index = any(d.name == "index" and d.get("type").lower() == "project" for d in documents)
    if not (has_manifest or has_index):
        return []
    typed = (d for d in documents if d.get("type").lower() in _BRAIN_VAULT_TYPES)
    return [
        piece for document in typed for piece in decision_logs.read(document) or [whole(document)]
    ]
