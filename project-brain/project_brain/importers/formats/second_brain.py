"""second-brain's vault: hubs, artifacts, candidates, and the episodes of its older layout."""

from __future__ import annotations

import re

from project_brain.importers.piece import Piece, whole
from project_brain.importers.source_folder import ImportedFile
from project_brain.notes.kinds import HUB_LIMIT

_ARTIFACT = re.compile(r"(?i)(?:raw/artifacts|(?:wiki|archive)/episodes)/")
_HUB = re.compile(r"(?i)wiki/projects/[^/]+$")


def read(documents: list[ImportedFile]) -> list[Piece]:
    hubs = [document for document in documents if _HUB.match(document.path)]
    if not hubs and not any(_ARTIFACT.match(document.path) for document in documents):
        return []
    pieces = []
    for document in documents:
        path = document.path.lower()
        if path.startswith("raw/projects/"):
            document.source.leave_out(document, "it is a transcript, and those stay out of a brain")
        elif _ARTIFACT.match(path):
            pieces.append(whole(document, "artifact"))
        elif path.startswith("inbox/candidates/"):
            pieces.append(whole(document, "task", status="todo", priority="low"))
        elif document in hubs:
            is_only_hub = len(hubs) == 1 and len(document.body) <= HUB_LIMIT
            pieces.append(whole(document, "hub" if is_only_hub else "page"))
        elif path.startswith(("raw/", "wiki/")):
            pieces.append(whole(document))
            pieces[-1].is_raw = path.startswith("raw/")
    return pieces
