"""The text between one exact pair of marker lines in a Markdown file."""

from __future__ import annotations

import re
from typing import Any

from project_brain.hosts.settings_files.base import Format, Unreadable, append_lines, cut_lines
from project_brain.markdown import commonmark
from project_brain.markdown.splice import Draft

BEGIN = "<!-- project-brain:begin -->"
END = "<!-- project-brain:end -->"
_MARKER = re.compile(rf"^({BEGIN}|{END})[ \t]*(?:\n|\Z)", re.M)


class MarkedSection(Format):
    def get(self, text: str, where: list[str]) -> Any:
        markers = _markers(text)
        # Formatters put blank lines around the markers, which is no edit of the user's.
        return text[markers[0].end() : markers[1].start()].strip("\n") if markers else None

    def put(self, draft: Draft, where: list[str], value: Any) -> None:
        markers = _markers(draft.text)
        if markers:
            draft.replace(markers[0].end(), markers[1].start(), value + "\n")
            return
        append_lines(draft, f"{BEGIN}\n{value}\n{END}\n")
        if not _markers(draft.text):
            raise Unreadable("it ends inside a code fence that is never closed")

    def drop(self, draft: Draft, where: list[str], made: list[list[str]]) -> None:
        begin, end = _markers(draft.text)
        cut_lines(draft, begin.start(), end.end())


def _markers(text: str) -> list[re.Match[str]]:
    """The pair, or nothing. Markers that are quoted as code do not count."""
    code = [range(b.start, b.end) for b in commonmark.blocks(text) if b.kind == "code"]
    found = [m for m in _MARKER.finditer(text) if not any(m.start() in block for block in code)]
    if found and [marker[1] for marker in found] != [BEGIN, END]:
        raise Unreadable(
            f"its markers are not one pair of {BEGIN} and {END}", text, found[0].start()
        )
    return found
