"""Cited code as tokens and statements, without comments or docstrings, in any language or none."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

from project_brain.citations import comments
from project_brain.citations.excerpt import Declared
from project_brain.citations.languages import TEXT_SCHEME
from project_brain.citations.syntax.tokens import ATOM, CLOSE, LINE, MARK, OPEN, STRING, WORD, Token

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.citations.excerpt import Excerpt

_LINE = re.compile(r"^([ \t]*)(\S(?:[^\n]*\S)?)", re.MULTILINE)


@lru_cache(maxsize=8)
def line_starts(excerpt: Excerpt) -> list[int]:
    """The offset of each line of its file."""
    return [0, *accumulate(len(line) + 1 for line in excerpt.source.lines)]


def line_spans(excerpt: Excerpt) -> list[tuple[int, int]]:
    """The offsets of its lines, comments and all."""
    starts = line_starts(excerpt)
    ranges: list[list[int]] = []
    for first, last in excerpt.line_ranges():
        if ranges and ranges[-1][0] <= first <= ranges[-1][1] + 1:
            ranges[-1][1] = max(last, ranges[-1][1])
        else:
            ranges.append([first, last])
    return [(starts[first - 1], starts[last]) for first, last in ranges]


@lru_cache(maxsize=8)
def tokens_of(excerpt: Excerpt) -> list[Token]:
    """The excerpt's tokens, or none if it is compared as text."""
    outline = excerpt.source.outline
    if outline is None or excerpt.scheme in ("", TEXT_SCHEME):
        return []
    if isinstance(excerpt, Declared):
        return declared_tokens(excerpt)
    tokens = outline.tokens
    return [t for start, end in line_spans(excerpt) for t in tokens if start <= t.start < end]


def declared_tokens(excerpt: Declared) -> list[Token]:
    spans = (span for found in excerpt.declarations for span in found.spans)
    return [token for first, last in spans for token in excerpt.outline.tokens[first : last + 1]]


@lru_cache(maxsize=8)
def code_spans(excerpt: Excerpt) -> list[tuple[int, int]]:
    """The offsets of its code."""
    spans: list[tuple[int, int]] = []
    for token in tokens_of(excerpt) or plain_tokens(excerpt):
        # A string that does not count is a docstring, or was joined to the one before it.
        is_new = not spans or not spans[-1][0] <= token.start < spans[-1][1]
        if is_new and token.end > token.start and (token.form or token.kind != STRING):
            spans.append((token.start, token.end))
    return spans


def code_lines(excerpt: Excerpt) -> list[int]:
    """The numbers of its lines that hold code."""
    starts, lines = line_starts(excerpt), excerpt.source.lines
    numbers: set[int] = set()
    line_start = line_end = 0
    for start, end in code_spans(excerpt):
        if not line_start <= start < end <= line_end:  # Most tokens are on the line of the last.
            last = bisect_right(starts, end - 1)
            numbers.update(range(bisect_right(starts, start), last + 1))
            line_start, line_end = starts[last - 1], starts[min(last, len(lines))]
    return [n for n in sorted(numbers) if n <= len(lines) and lines[n - 1].strip()]


class Clause:
    """A statement, a block's heading, or one item of a list, a map or a signature."""

    def __init__(self, tokens: list[Token], parent: Clause | None) -> None:
        # A helper that gains an underscore is the same helper.
        self.forms = tuple(t.form.lstrip("_#") if t.kind == WORD else t.form for t in tokens)
        self.start, self.end = tokens[0].start, tokens[-1].end
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0


class _Splitter:
    def __init__(self) -> None:
        self.found: list[Clause] = []
        self._run: list[Token] = []
        self._opened: list[str] = []
        self._braces: list[Clause | None] = [None]  # The heading of each open block.
        self._indents: list[tuple[int, Clause]] = []  # The same for blocks made by indenting.
        self._level, self._line_start = -1, 0

    def close(self) -> Clause | None:
        run, self._run = self._run, []
        if all(token.kind in (MARK, OPEN, CLOSE) for token in run):
            return None
        self.found.append(Clause(run, self._parent()))
        return self.found[-1]

    def _parent(self) -> Clause | None:
        return self._braces[-1] or (self._indents[-1][1] if self._indents else None)

    def _start_line(self, level: int) -> None:
        self.close()
        if self._line_start < len(self.found):
            self._indents.append((self._level, self.found[self._line_start]))
        self._indents = [(depth, heading) for depth, heading in self._indents if depth < level]
        self._level, self._line_start = level, len(self.found)

    def _divides(self, mark: str) -> bool:
        """Whether a mark ends a statement. Commas part the cited parameters, but no arguments."""
        is_in_call = self._opened[-1:] == ["("] and (self._opened[1:] or self._parent())
        return mark == ";" or mark.startswith("\n") or (mark == "," and not is_in_call)

    def add(self, token: Token) -> None:
        if token.kind == LINE:
            if token.form:
                self._start_line(token.depth)
        elif token.kind == MARK and self._divides(token.text):
            self.close()
        elif not token.form:
            return
        elif token.kind == OPEN and token.text not in ("(", "["):
            self._run += [token] if token.text != "{" else []
            self._braces.append(self.close() or self._parent())
            self._opened.append(token.text)
        elif token.kind == CLOSE and self._opened and self._opened.pop() not in ("(", "["):
            self.close()
            self._braces.pop()
        else:
            self._opened += [token.text] if token.kind == OPEN else []
            self._run.append(token)
            if token.text.endswith("\n") or (token.kind == WORD and token.text.endswith(".")):
                self.close()  # A line or a sentence of Markdown.


def split(tokens: list[Token]) -> list[Clause]:
    """The statements, cut at the code's own punctuation so that reformatting changes nothing."""
    splitter = _Splitter()
    for token in tokens:
        splitter.add(token)
    splitter.close()
    return splitter.found


def plain_tokens(excerpt: Excerpt) -> list[Token]:
    """Tokens for text in no known language: each line is a statement, nested by indentation."""
    text, tokens = comments.blanked(excerpt.source), []
    spans = line_spans(excerpt)
    if not any(text[start:end].strip() for start, end in spans):
        text = excerpt.source.text  # The comments are what was cited.
    for line in (line for span in spans for line in _LINE.finditer(text, *span)):
        tokens.append(Token(LINE, ";", line.start(2), line.start(2)))
        tokens[-1].depth = len(line[1].expandtabs(8))
        tokens.append(Token(ATOM, " ".join(line[2].split()), *line.span(2)))
    return tokens
