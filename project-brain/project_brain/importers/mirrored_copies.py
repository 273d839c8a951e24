"""Keep the copies that `mirror` made of this brain from coming back into it."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.base.text import digest
from project_brain.importers.source_folder import SourceFolder
from project_brain.integrations.obsidian import manifest
from project_brain.notes.brain import Brain


def leave_out(brain: Brain, source: SourceFolder) -> None:
    """An edited copy is imported, and so is one whose note the brain no longer has."""
    by_vault: dict[str, dict[str, list[str]]] = {}
    for document in source.documents:
        vault, projects, rest = document.file.rpartition(f"{os.sep}Projects{os.sep}")
        if not projects:
            continue
        if vault not in by_vault:
            by_vault[vault] = manifest.copies_in(brain, vault)
        digests = by_vault[vault].get(files.relative(document.file, vault))
        if not digests or digest(files.read_bytes(document.file)) not in digests:
            continue
        place = rest.replace(os.sep, "/").partition("/")[2]
        if os.path.isfile(brain.file(place)):
            source.originals[document.path] = place
        elif place.startswith(("wiki/", "records/")):
            continue
        source.leave_out(document, "it is a copy that `mirror` made of this brain")
