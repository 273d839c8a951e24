"""What every format can do, and the simplest one: a whole file."""

from __future__ import annotations

from typing import Any

from project_brain.markdown.splice import Draft


class Unreadable(ValueError):
    """Why a file cannot be edited safely."""

    def __init__(self, problem: str, text: str = "", offset: int = -1) -> None:
        line = text.count("\n", 0, offset) + 1
        super().__init__(f"{problem} (line {line})" if offset >= 0 else problem)


class Format:
    """`where` is a part's address in the file. `blank` stands in for a file that is missing."""

    blank = ""

    def get(self, text: str, where: list[str]) -> Any:
        """The part's value, or None if it is absent."""
        raise NotImplementedError

    def put(self, draft: Draft, where: list[str], value: Any) -> None:
        raise NotImplementedError

    def drop(self, draft: Draft, where: list[str], made: list[list[str]]) -> None:
        """Remove the part, and any of the containers in `made` that this leaves empty."""
        raise NotImplementedError

    def absent_parents(self, text: str, where: list[str]) -> list[list[str]]:
        """The containers that `put` would have to make."""
        return []


class WholeFile(Format):
    def get(self, text: str, where: list[str]) -> Any:
        return text or None

    def put(self, draft: Draft, where: list[str], value: Any) -> None:
        draft.replace(0, len(draft.text), value)

    def drop(self, draft: Draft, where: list[str], made: list[list[str]]) -> None:
        draft.replace(0, len(draft.text), "")


def append_lines(draft: Draft, lines: str) -> None:
    """Add at the end, after a blank line."""
    text = draft.text
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    draft.replace(len(text), len(text), gap + lines)


def cut_lines(draft: Draft, start: int, end: int) -> None:
    """Remove whole lines and the blank one before them, unless it now parts two paragraphs."""
    spare_gap = draft.text.endswith("\n\n", 0, start) and draft.text[end : end + 1] in ("", "\n")
    draft.replace(start - spare_gap, end, "")
