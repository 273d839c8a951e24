"""One line of progress on stderr: on a terminal only, once the work proves slow, then erased.

for path in progress.track("Indexing", paths): ...

with Progress("Mining", total) as progress:  # Leave `total` out if it is not known.
    progress.step()
"""

from __future__ import annotations

import os
import sys
import time

from project_brain.base.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator
    from typing import TypeVar

    Item = TypeVar("Item")

_QUIET_SECONDS = 0.4
_REDRAW_SECONDS = 0.1
_BAR_CELLS = 20


class Progress:
    def __init__(self, label: str, total: int = 0) -> None:
        self._label, self._total = label, total
        self._done = self._drawn = 0
        self._watched = sys.stderr is not None and sys.stderr.isatty()
        self._due = time.monotonic() + _QUIET_SECONDS

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        if self._drawn:
            self._draw("")

    def step(self) -> None:
        self._done += 1
        if self._watched and time.monotonic() >= self._due:
            self._due = time.monotonic() + _REDRAW_SECONDS
            self._draw(self._line())

    def _line(self) -> str:
        label = one_line(self._label)
        if not self._total:
            return f"{label} {self._done:,}"
        filled = min(_BAR_CELLS, _BAR_CELLS * self._done // self._total)
        return f"{label} {self._done:,}/{self._total:,} [{'#' * filled:-<{_BAR_CELLS}}]"

    def _draw(self, line: str) -> None:
        # Spaces in place of an escape code work on every terminal. A line that wrapped would stay.
        try:
            line = line[: (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1]
            sys.stderr.write(f"\r{line:<{self._drawn}}\r")
            sys.stderr.flush()
        except OSError:
            self._watched = False  # The terminal has gone; the work goes on.
        self._drawn = len(line)


def track(label: str, items: Collection[Item]) -> Iterator[Item]:
    with Progress(label, len(items)) as progress:
        for item in items:
            yield item
            progress.step()
