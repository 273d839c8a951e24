"""Narrow a vault of several projects to one."""

from __future__ import annotations

import re

from project_brain.base.errors import not_one_of
from project_brain.importers.source_folder import ImportedFile, SourceFolder, squeezed

_OF_A_PROJECT = re.compile(
    r"(?i)(?:projects/([^/]+)/|(?:raw/(?:artifacts|code|projects)|wiki/code|(?:wiki|archive)/episodes)"
    r"/([^/]+)/|wiki/projects/([^/]+)\.md$)"
)


def _project(document: ImportedFile) -> str:
    match = _OF_A_PROJECT.match(document.path)
    return match[match.lastindex or 0] if match else ""


def names(source: SourceFolder) -> list[str]:
    return sorted(
        {squeezed(name): name for name in map(_project, source.documents) if name}.values()
    )


def narrow(source: SourceFolder, name: str) -> None:
    """To the documents of that project, and those of none."""
    if squeezed(name) not in map(squeezed, names(source)):
        raise not_one_of("project", name, names(source) or ["none: leave out --project"])
    for document in source.remaining:
        if squeezed(_project(document)) not in ("", squeezed(name)):
            source.leave_out(document, "it belongs to another project")
