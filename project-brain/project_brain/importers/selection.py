"""Leave out of a vault what is not to be imported: other projects, and this brain's own copies."""

from __future__ import annotations

import os
import re
from functools import cache, partial

from project_brain.base import files
from project_brain.base.errors import not_one_of
from project_brain.base.text import digest, some
from project_brain.importers.source_folder import SourceFolder, squeezed
from project_brain.integrations.obsidian import manifest
from project_brain.notes.brain import Brain

_OF_A_PROJECT = re.compile(
    r"(?i)(?:projects/([^/]+)/|(?:raw/(?:artifacts|code|projects)|wiki/code|(?:wiki|archive)/episodes)"
    r"/([^/]+)/|wiki/projects/([^/]+)\.md$)"
)


def leave_out_mirrored(brain: Brain, source: SourceFolder) -> None:
    """The copies that `mirror` made, unless one is edited or the brain no longer has its note."""
    copies_in = cache(partial(manifest.copies_in, brain))
    for document in source.documents:
        vault, projects, rest = document.file.rpartition(f"{os.sep}Projects{os.sep}")
        digests = projects and copies_in(vault).get(files.relative(document.file, vault))
        if not digests or digest(files.read_bytes(document.file)) not in digests:
            continue
        place = rest.replace(os.sep, "/").partition("/")[2]
        if os.path.isfile(brain.file(place)):
            source.originals[document.path] = place
        elif place.startswith(("wiki/", "records/")):
            continue
        source.leave_out(document, "it is a copy that `mirror` made of this brain")


def keep_to_project(brain: Brain, source: SourceFolder, name: str) -> None:
    """The one that is named, or else has this project's name. Documents of no project stay."""
    matches = ((document, _OF_A_PROJECT.match(document.path)) for document in source.documents)
    owners = {document: match[match.lastindex or 0] for document, match in matches if match}
    held = {squeezed(owner): owner for owner in owners.values()}
    names = sorted(held.values())
    if not name and len(held) > 1 and not brain.is_personal:
        name = held.get(squeezed(os.path.basename(brain.root)), "")
        if not name:
            source.warnings.append(
                f"It holds {len(held)} projects ({some(names)}); --project NAME imports only one."
            )
    if name and squeezed(name) not in held:
        raise not_one_of("project", name, names or ["none: leave out --project"])
    for document in source.remaining if name else ():
        if squeezed(owners.get(document, name)) != squeezed(name):
            source.leave_out(document, "it belongs to another project")
