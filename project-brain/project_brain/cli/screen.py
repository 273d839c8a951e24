"""A terminal: how wide it is, whether it takes colour, and how many cells a text fills."""

from __future__ import annotations

import os
import sys
from unicodedata import category, east_asian_width

from project_brain.base.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TextIO

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34, "cyan": 36}
_NARROWEST = 20
_USUAL_WIDTH = 80


class Screen:
    def __init__(self, width: int, has_colour: bool) -> None:
        self.width = max(width, _NARROWEST)
        self.has_colour = has_colour

    @staticmethod
    def of(stream: TextIO) -> Screen:
        asked = os.environ.get("COLUMNS", "")
        try:
            width = int(asked) if asked.isdecimal() else 0
            width = width or os.get_terminal_size(stream.fileno()).columns
        except OSError:
            width = 0
        return Screen(width or _USUAL_WIDTH, _takes_colour())

    def paint(self, text: str, style: str = "") -> str:
        """All text reaches the terminal through here, so the only escape codes are ours."""
        text = printable(text)
        if not (self.has_colour and style and text):
            return text
        codes = ";".join(str(_CODES[name]) for name in style.split())
        return f"\x1b[{codes}m{text}\x1b[0m"


def _takes_colour() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    # The old Windows console prints escape codes as text; the terminals that obey them say so.
    return sys.platform != "win32" or bool({"WT_SESSION", "TERM_PROGRAM", "TERM"} & set(os.environ))


def cells(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_cells_of, text))


def _cells_of(character: str) -> int:
    if category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if east_asian_width(character) in ("W", "F") else 1


def _fitting(text: str, width: int) -> int:
    """How many of its first characters fit."""
    for count, character in enumerate(text):
        width -= _cells_of(character)
        if width < 0:
            return count
    return len(text)


def clip(text: str, width: int) -> str:
    return text if cells(text) <= width else text[: _fitting(text, width - 1)].rstrip() + "…"


def wrap(text: str, width: int) -> list[str]:
    """Lines that fit, broken at spaces where there are any. `textwrap` counts wide letters as one."""
    lines, start = [], 0
    while start < len(text):
        rest = text[start : start + width * 4 + 1]
        end = max(1, _fitting(rest, width))
        space = rest.rfind(" ", 1, end + 1) if end < len(rest) else -1
        lines.append(rest[: space if space > 0 else end])
        start += space + 1 if space > 0 else end
    return lines or [""]
