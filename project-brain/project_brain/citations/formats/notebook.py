"""A Jupyter notebook's source, without the outputs, counters and metadata that each run rewrites."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from project_brain.citations.formats.block import Malformed, Reading
from project_brain.citations.syntax.declaration import Declaration
from project_brain.citations.syntax.tokens import Token

_BETWEEN = re.compile(r"[\s,:]*")
_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"')
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|[^\\]")
_DECODER = json.JSONDecoder(strict=False)


class Cell:
    """`span` is where the file has its source, as JSON."""

    def __init__(self, kind: str, source: str, span: tuple[int, int]) -> None:
        self.kind = kind
        self.source = source
        self.span = span

    def offsets(self, text: str) -> list[int]:
        """Where the file has each character of the source, and then its end."""
        strings = _STRING.finditer(text, *self.span)
        found = (c.start() for s in strings for c in _CHARACTER.finditer(text, *s.span(1)))
        return [*found, self.span[1]]


def _items(text: str, opener: int) -> Iterator[tuple[object, int, int]]:
    """The values in an array, or the keys and values in an object, with their offsets."""
    at = opener + 1
    while True:
        gap = _BETWEEN.match(text, at)
        start = gap.end() if gap else at
        if text[start : start + 1] in ("]", "}"):
            return
        value, at = _DECODER.raw_decode(text, start)
        yield value, start, at


def _span(text: str, opener: int, key: str) -> tuple[int, int]:
    items = list(_items(text, opener))
    return {name: (start, end) for (name, _, _), (_, start, end) in zip(items[::2], items[1::2])}[
        key
    ]


def cells(text: str) -> list[Cell]:
    """Those that hold anything."""
    found = []
    try:
        for cell, start, _ in _items(text, _span(text, text.index("{"), "cells")[0]):
            if not isinstance(cell, dict):
                raise Malformed(text, start)
            source = "".join(cell["source"])
            if source.strip():
                found.append(Cell(str(cell["cell_type"]), source, _span(text, start, "source")))
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise Malformed(text, getattr(error, "pos", 0)) from None
    return found


def read(text: str) -> Reading:
    """The Python declarations of its code cells."""
    from project_brain.citations.syntax import lexer
    from project_brain.citations.syntax.python import PYTHON

    tokens: list[Token] = []
    declarations: list[Declaration] = []
    for cell in (cell for cell in cells(text) if cell.kind == "code"):
        own, offsets = lexer.lex(cell.source, PYTHON), cell.offsets(text)
        for declared in PYTHON.find(own, cell.source):
            declared.spans = [(a + len(tokens), b + len(tokens)) for a, b in declared.spans]
            declarations.append(declared)
        lexer.normalise(own, PYTHON)
        for token in own:
            start, last = offsets[token.start], offsets[token.end - 1]
            written = _CHARACTER.match(text, last) if token.end > token.start else None
            token.start, token.end = start, written.end() if written else start
        tokens += own
    return tokens, declarations
