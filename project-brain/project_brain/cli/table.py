"""Rows in aligned columns that fit the terminal."""

from __future__ import annotations

from typing import NamedTuple

from project_brain.base.text import one_line
from project_brain.cli.screen import Screen, cells, clip, wrap

_GAP = "  "
_COMFORTABLE = 36  # What the main column keeps while any other can still make way.
_SMALLEST = 6


class Column(NamedTuple):
    """The `main` one takes the room that is left, and `wraps` or is cut. `spare` ones go first."""

    heading: str
    main: bool = False
    wraps: bool = False
    spare: bool = False
    figures: bool = False


class Row:
    """A cell is a text, or a text and its style. `remarks` are lines to go under the row."""

    def __init__(self, *given: str | tuple[str, str], remarks: list[str] | None = None) -> None:
        pairs = [(cell, "") if isinstance(cell, str) else cell for cell in given]
        self.texts = [one_line(text) for text, _ in pairs]
        self.styles = [style for _, style in pairs]
        self.remarks = remarks or []


def table(screen: Screen, columns: list[Column], rows: list[Row]) -> list[str]:
    widths = _widths(screen.width, columns, rows)
    heading = Row(*((column.heading.upper(), "dim") for column in columns))
    return [line for row in (heading, *rows) for line in _lines(screen, columns, widths, row)]


def _widths(room: int, columns: list[Column], rows: list[Row]) -> dict[int, int]:
    """The width of each column that is shown, by its number. An empty one is not."""
    widths = {
        at: max(longest, cells(column.heading))
        for at, column in enumerate(columns)
        if (longest := max((cells(row.texts[at]) for row in rows), default=0)) or column.main
    }
    main = next(at for at, column in enumerate(columns) if column.main)
    wanted, widths[main] = widths[main], min(widths[main], _COMFORTABLE)

    def excess() -> int:
        return sum(widths.values()) + len(_GAP) * (len(widths) - 1) - room

    for at in reversed([at for at in widths if columns[at].spare]):
        if excess() > 0:
            del widths[at]
    while excess() > 0:
        widest = max(widths, key=widths.__getitem__)
        if widths[widest] > _SMALLEST:
            widths[widest] -= 1
        else:
            del widths[max(at for at in widths if at != main)]
    widths[main] = min(wanted, widths[main] - excess())
    return widths


def _lines(screen: Screen, columns: list[Column], widths: dict[int, int], row: Row) -> list[str]:
    texts = {
        at: wrap(row.texts[at], width) if columns[at].wraps else [clip(row.texts[at], width)]
        for at, width in widths.items()
    }
    lines = []
    for line in range(max(map(len, texts.values()))):
        padded = []
        for at, width in widths.items():
            text = texts[at][line] if line < len(texts[at]) else ""
            shown, padding = screen.paint(text, row.styles[at]), " " * (width - cells(text))
            padded.append(padding + shown if columns[at].figures else shown + padding)
        lines.append(_GAP.join(padded).rstrip(" "))
    return lines + row.remarks
