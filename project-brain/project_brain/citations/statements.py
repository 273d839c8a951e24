"""Cited code without its comments and docstrings, in any language or none."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate

from project_brain.citations.excerpt import Declared
from project_brain.citations.languages import TEXT_SCHEME
from project_brain.citations.syntax.tokens import STRING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.citations.excerpt import Excerpt
    from project_brain.citations.syntax.tokens import Token


def line_starts(excerpt: Excerpt) -> list[int]:
    """The offset of each line of its file."""
    return [0, *accumulate(len(line) + 1 for line in excerpt.source.lines)]


def line_spans(excerpt: Excerpt) -> list[tuple[int, int]]:
    """The offsets of its lines, comments and all."""
    starts = line_starts(excerpt)
    return [(starts[first - 1], starts[last]) for first, last in excerpt.line_ranges()]


def tokens_of(excerpt: Excerpt) -> list[Token]:
    """Empty for an excerpt that is compared as text."""
    outline = excerpt.source.outline
    if outline is None or excerpt.scheme in ("", TEXT_SCHEME):
        return []
    if isinstance(excerpt, Declared):
        spans = (span for found in excerpt.declarations for span in found.spans)
        return [token for first, last in spans for token in outline.tokens[first : last + 1]]
    return [
        t for start, end in line_spans(excerpt) for t in outline.tokens if start <= t.start < end
    ]


def code_spans(excerpt: Excerpt) -> list[tuple[int, int]]:
    """The offsets of its code."""
    spans: list[tuple[int, int]] = []
    for token in tokens_of(excerpt):
        # A string that does not count is a docstring, or was joined to the one before it.
        is_new = not spans or not spans[-1][0] <= token.start < spans[-1][1]
        if is_new and token.end > token.start and (token.form or token.kind != STRING):
            spans.append((token.start, token.end))
    return spans or line_spans(excerpt)


def code_lines(excerpt: Excerpt) -> list[int]:
    """The numbers of its lines that hold code."""
    starts, lines = line_starts(excerpt), excerpt.source.lines
    numbers = {
        number
        for start, end in code_spans(excerpt)
        for number in range(bisect_right(starts, start), bisect_right(starts, end - 1) + 1)
    }
    return [n for n in sorted(numbers) if n <= len(lines) and lines[n - 1].strip()]
