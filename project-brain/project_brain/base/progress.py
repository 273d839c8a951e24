"""One line of progress on stderr: on a terminal only, once the work proves slow, then erased."""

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


def track(label: str, items: Collection[Item]) -> Iterator[Item]:
    """The items, counted as each is done: `for path in track("Indexing", paths)`."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield from items
        return
    due, drawn = time.monotonic() + _QUIET_SECONDS, 0
    try:
        for done, item in enumerate(items, 1):
            yield item
            if time.monotonic() >= due:
                due = time.monotonic() + _REDRAW_SECONDS
                bar = ("#" * (_BAR_CELLS * done // len(items))).ljust(_BAR_CELLS, "-")
                drawn = _draw(f"{one_line(label)} {done:,}/{len(items):,} [{bar}]", drawn)
    finally:
        if drawn:
            _draw("", drawn)


def _draw(line: str, over: int) -> int:
    """Write a line over one of that length, and give its own."""
    # Spaces in place of an escape code work on every terminal. A line that wrapped would stay.
    try:
        line = line[: (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1]
        sys.stderr.write(f"\r{line:<{over}}\r")
        sys.stderr.flush()
    except OSError:
        return 0  # The terminal has gone; the work goes on.
    return len(line)
