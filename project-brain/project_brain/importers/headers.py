"""An imported note's header: our fields, then the author's own lines, comments included."""

from __future__ import annotations

import re
from typing import Any

from project_brain.importers.piece import Piece
from project_brain.markdown import frontmatter, yaml_writer
from project_brain.markdown.fields import as_list
from project_brain.notes.header_keys import RULE_NAMES

# Keys that would change other notes or stop an agent, in a note whose author meant nothing of the kind.
_BOOKKEEPING = (
    "supersedes", "closes", "updates", "pins", "after", "was", "moved_from", "amends", "passage",
    *(name for name in RULE_NAMES if name != "forbid"),
)  # fmt: skip
_KEPT_AS = "original_"


def compose(piece: Piece, ours: dict[str, Any]) -> str:
    """The whole note. An author's key that we need for another value is renamed, not dropped."""
    # An empty summary says that nothing may be quoted.
    ours = {k: v for k, v in ours.items() if v not in (None, "", []) or (k, v) == ("summary", "")}
    header = piece.document.header
    if piece.entry or not header.body_start:
        return frontmatter.compose(ours, piece.text)
    written = piece.document.text[header.start : header.end]
    theirs = header.fields
    clashes = [key for key in theirs if key in ours and as_list(theirs[key]) != as_list(ours[key])]
    if not piece.is_native:
        clashes += [key for key in _BOOKKEEPING if key in theirs and key not in ours]
    renamed = written
    for key in sorted(header.spans.keys() & clashes, key=lambda key: -header.spans[key].start):
        at = header.spans[key].start
        at += renamed[at] in "\"'"
        renamed = renamed[:at] + _KEPT_AS + renamed[at:]
    added = {key: value for key, value in ours.items() if key in clashes or key not in theirs}
    body = piece.text.strip("\n")
    text = f"---\n{yaml_writer.dump(added)}{renamed}---\n{body}\n"
    result = frontmatter.read(text)
    if not result.problem and len(result.fields) == len(added) + len(theirs):
        return text
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", written)))
    usable = {k: v for k, v in piece.document.fields.items() if k not in (*ours, *_BOOKKEEPING)}
    return frontmatter.compose({**ours, **usable}, f"{body}\n\n{fence}yaml\n{written}{fence}")
