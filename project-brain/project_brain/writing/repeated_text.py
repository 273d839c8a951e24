"""Text in which the writer has repeated what we add ourselves: a header, a title, a bullet."""

from __future__ import annotations

import re

from project_brain.base.text import BOM, unix_newlines
from project_brain.markdown import frontmatter, sections
from project_brain.markdown.fields import as_list
from project_brain.notes.header_keys import normalised

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

# Only with one of these is it a note's header, and not some YAML that the note is about.
_TELLING = (
    "id",
    "type",
    "title",
    "status",
    "tags",
    "aliases",
    "summary",
    "created",
    "cites",
    "next",
)
_WORKED_OUT = ("id", "type", "created", "branch", "commit", "author", "agent", "after", "was")
_AS_READ_PRINTS = re.compile(
    r".{1,500}\.md: .{1,500}\nhash: [0-9a-f]{16}(?:\n[^\n]+)*(?:\n\n|\n?\Z)"
)
_BULLET = re.compile(r"(?:[-*•]|\d{1,2}[.)]) +(?:\[ \] +)?")


def split_header(
    body: str, present: Mapping[str, Any] | None = None
) -> tuple[dict[str, object], str]:
    """The fields of a header at the top of `body` that differ from `present`, and the rest."""
    text = unix_newlines(body).removeprefix(BOM)
    printed = _AS_READ_PRINTS.match(text)
    if printed:
        return {}, text[printed.end() :]
    header = frontmatter.read(text)
    if not any(str(key).lower() in _TELLING for key in header.fields):
        return {}, body
    fields = {
        key: value
        for key, value in normalised(header.fields).items()
        if key not in _WORKED_OUT and as_list(value) != as_list((present or {}).get(key))
    }
    return fields, text[header.body_start :]


def without_title(title: str, body: str) -> str:
    return sections.without_heading(unix_newlines(body), [bare_title(title)])


def bare_title(title: str) -> str:
    """Without a heading's marks."""
    return re.sub(r"^\s*#{1,6} +(?=\S)", "", title)


def as_steps(items: Sequence[str], headings: Sequence[str]) -> list[str]:
    """One step an item, with no bullet of its own, even where one item is a whole list."""
    steps = []
    for item in items:
        text = sections.without_heading(unix_newlines(item).strip(), headings).strip()
        is_list = _BULLET.match(text) is not None
        for step in re.split(rf"\n+(?={_BULLET.pattern})", text) if is_list else [text]:
            bullet = _BULLET.match(step)
            steps.append(step[bullet.end() if bullet else 0 :].strip())
    return list(filter(None, steps))
