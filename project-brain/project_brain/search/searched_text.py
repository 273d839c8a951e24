"""What of a note is searched."""

from __future__ import annotations

from project_brain.citations.citation import Citation
from project_brain.markdown.fields import as_list

# Every record has these, or they hold ids and hashes, so they would match without meaning to.
_BOOKKEEPING = frozenset((
    "title", "type", "status", "created", "date", "updated", "modified", "branch", "commit",
    "author", "agent", "session", "after", "supersedes", "closes", "updates", "to", "was", "pins",
    "plan", "violates", "target", "files", "uncommitted", "priority", "severity", "required",
    "value_type", "cssclasses", "forked_from", "earlier", "landed", "spared", "amends", "stalled",
    "still_blocked",
    "import_key", "import_gave", "passage", "amended", "amended_by", "kept_versions",
))  # fmt: skip


def header_lines(path: str, fields: dict[str, object]) -> list[tuple[str, str]]:
    """The searched part of a header, and a page's file name: each line's label and its text."""
    lines = []
    for key, value in fields.items():
        name = key.lower()
        if name not in _BOOKKEEPING:
            texts = _texts(value)
            texts = [Citation.read(text).written for text in texts] if name == "cites" else texts
            lines += [(key, line) for text in texts for line in text.split("\n")]
    if not path.startswith("records/"):
        lines.append(("file", path.rpartition("/")[2][:-3].replace("\n", " ")))
    return lines


def _texts(value: object) -> list[str]:
    if isinstance(value, dict):
        return [f"{key} {text}" for key, inner in value.items() for text in _texts(inner)]
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    return as_list(value)
