"""A record's whole text squeezed into one line, for the brief and for pushed notes."""

from __future__ import annotations

from project_brain.base.text import one_line
from project_brain.index import note_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain

_LONGEST = 600
_HAS_OWN_SUMMARY = ("summary", "description", "imported_from")


def of(brain: Brain, entry: Entry) -> str:
    """Only for what we wrote: its header is found without a parser, which hooks cannot afford."""
    if not (entry.is_record and entry.get("agent")) or any(map(entry.get, _HAS_OWN_SUMMARY)):
        return entry.summary
    body = note_text.body(brain, entry)
    if body is None:
        return entry.summary  # During a rebase, its commit may not be replayed yet.
    lines, is_code = [], False
    for line in body[: _LONGEST * 4].split("\n"):
        marks, _, heading = line.partition(" ")
        if line.lstrip().startswith(("```", "~~~")):
            is_code = not is_code
        elif is_code or set(marks) != {"#"}:
            lines.append(line)
        elif heading != entry.title:
            lines.append(heading.rstrip(": ") + ":")
    return one_line(" ".join(lines), _LONGEST) or entry.summary
