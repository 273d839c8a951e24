"""An indexed note's text, read from its file without a parser, which hooks cannot afford."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.base.errors import Refused
from project_brain.base.text import decode, digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain


def body(brain: Brain, entry: Entry) -> str | None:
    """All that is below the header and the title, redacted. None if the file cannot be read just now."""
    try:
        text = decode(files.read_bytes(brain.file(entry.path))).strip()
    except (OSError, Refused):
        return None
    if entry.has_credential:
        from project_brain.base.secrets import redacted

        text = redacted(text)
    if entry.has_header:
        text = text.partition("\n---")[2].partition("\n")[2].strip()
    first, _, rest = text.partition("\n")
    return rest.strip() if first.strip() == f"# {entry.title}" else text


def as_indexed(brain: Brain, entry: Entry) -> bytes | None:
    """A note's bytes. None if they cannot be read, or are no longer those that the catalog read."""
    file = os.path.join(brain.folder, entry.path)
    try:
        data = None if os.path.islink(file) else files.read_bytes(file)
    except OSError:
        return None
    return data if data is not None and digest(data) == entry.hash else None
