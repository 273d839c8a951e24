"""A report as plain text or as Markdown, in which nothing that a note says can become markup."""

from __future__ import annotations

import re

from project_brain.base.text import one_line, printable
from project_brain.commands._shared import at_most

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    Item = TypeVar("Item")

# `@name` and `#12` would notify people and link issues. A word joiner keeps them text.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$!]|[@#](?=\w)|:(?=\w+:)")
_BLOCK_START = re.compile(r"(?:\d+(?=[.)])|(?=[-+=#]))")
_DIFF_LINES = 30
_TEXT_LINES = 40
_WIDTH = 200


class PlainReport:
    """Text from notes goes through `words` or `code`, or is given to `quote` or `diff`."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def words(self, text: str, limit: int = 300) -> str:
        return one_line(text, limit)

    def code(self, text: str) -> str:
        return one_line(text, 300)

    def title(self, text: str) -> str:
        return f'"{self.words(text, 200)}"'

    def heading(self, text: str) -> None:
        self.lines += ["", text]

    def under(self, heading: str, items: list[Item]) -> list[Item]:
        """Write the heading if there are items, and return them."""
        if items:
            self.heading(heading)
        return items

    def say(self, text: str) -> None:
        self.lines.append(text)

    def item(self, text: str) -> None:
        self.lines.append(f"- {text}")

    def detail(self, text: str) -> None:
        self.lines.append(f"  {text}")

    def quote(self, text: str) -> None:
        self.lines += [f"  | {line}".rstrip() for line in _cut(text, _TEXT_LINES, 2000)]

    def diff(self, text: str | None) -> None:
        self.lines += [f"    {line}" for line in _cut(text or "", _DIFF_LINES, _WIDTH)]

    def text(self) -> str:
        return "\n".join(self.lines).strip()


class MarkdownReport(PlainReport):
    # GitHub refuses a comment of over 65,536 characters.
    _LONGEST = 60_000

    def words(self, text: str, limit: int = 300) -> str:
        pieces = re.split(r"(?<!`)`([^`]+)`(?!`)", one_line(text, limit))
        escaped = "".join(
            f"`{piece}`" if at % 2 else _MARKUP.sub(_escape, piece)
            for at, piece in enumerate(pieces)
        )
        start = _BLOCK_START.match(escaped)
        return f"{start[0]}\\{escaped[start.end() :]}" if start else escaped

    def code(self, text: str) -> str:
        marks = _fence(text, 1)
        padding = " " * (len(marks) > 1)
        return f"{marks}{padding}{one_line(text, 300)}{padding}{marks}"

    def title(self, text: str) -> str:
        return f"**{self.words(text, 200)}**"

    def heading(self, text: str) -> None:
        self.lines += ["", f"### {text}", ""]

    def say(self, text: str) -> None:
        self.lines += ["", text, ""]

    def detail(self, text: str) -> None:
        self.lines += ["", f"  {text}", ""]

    def quote(self, text: str) -> None:
        lines = _cut(text, _TEXT_LINES, 2000)
        if any(line.startswith(("```", "~~~", "    ", "\t", "|")) for line in lines):
            self._block("text", lines)  # Its layout is part of what it says.
        elif lines:
            self.lines += ["", *(f"  > {self.words(line, 2000)}  " for line in lines), ""]

    def diff(self, text: str | None) -> None:
        self._block("diff", _cut(text or "", _DIFF_LINES, _WIDTH))

    def _block(self, language: str, lines: list[str]) -> None:
        marks = _fence("\n".join(lines), 3)
        if lines:
            self.lines += ["", f"  {marks}{language}", *(f"  {x}" for x in lines), f"  {marks}", ""]

    def text(self) -> str:
        text = re.sub(r"\n{3,}", "\n\n", super().text())
        if len(text) <= self._LONGEST:
            return text
        whole_items = text[: text.rfind("\n- ", 0, self._LONGEST)]
        return f"{whole_items}\n\nCut short here. `project-brain review` shows the rest."


def _escape(mark: re.Match[str]) -> str:
    return f"{mark[0]}&#8288;" if mark[0] in "@#:" else f"\\{mark[0]}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max(shortest, 1 + max(map(len, re.findall("`+", text)), default=0))


def _cut(text: str, most: int, width: int) -> list[str]:
    lines = [line[:width] + "…" * (len(line) > width) for line in printable(text).splitlines()]
    return at_most(most, lines, "… {:,} more lines")
