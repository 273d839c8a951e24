"""Stamp some paragraphs or list items, so as to know them again once moved, wrapped or renumbered."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache

from project_brain.base.text import digest_text

_MARKER = r"[ \t]*(?:[-*+]|\d{1,3}[.)])[ \t]"
_BLOCK = re.compile(rf"(?m)^(?:{_MARKER})?(#.*|[ \t]*\S.*(?:\n(?!{_MARKER}|[#|])[ \t]*\S.*)*)")


def _mark(*texts: str) -> str:
    return digest_text(" ".join(" ".join(texts).split()))[:8]


@lru_cache(maxsize=8)
class Passages:
    """A text's blocks. A stamp is the mark of a passage's first, their count, and the mark of all."""

    def __init__(self, text: str) -> None:
        blocks = [block for block in _BLOCK.finditer(text) if re.search(r"\w", block[1])]
        self._texts = [block[1] for block in blocks]
        self._marks = [*map(_mark, self._texts)]
        self._starts = [block.start() for block in blocks]
        self._ends = [block.end() for block in blocks]

    def stamp(self, start: int, end: int) -> str:
        """Of the blocks that this span touches. Empty if it holds no words."""
        first, stop = bisect_right(self._ends, start), bisect_left(self._starts, end)
        return self._stamp(first, stop) if first < stop else ""

    def _stamp(self, first: int, stop: int) -> str:
        # A section has also changed if something was added at its end.
        goes_on = (
            self._texts[first][0] == "#" and "".join(self._texts[stop : stop + 1])[:1] not in "#"
        )
        return (
            f"{self._marks[first]}.{stop - first}.{_mark(*self._texts[first:stop], '…' * goes_on)}"
        )

    def __contains__(self, stamp: str) -> bool:
        match = re.fullmatch(r"(\w+)\.(\d{1,6})\.\w+", stamp)
        starts = (at for at, mark in enumerate(self._marks) if match and mark == match[1])
        return any(match and self._stamp(at, at + int(match[2])) == stamp for at in starts)
