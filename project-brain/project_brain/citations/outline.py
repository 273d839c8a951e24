"""The declarations of a source file, and fingerprints of its code."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate

from project_brain.citations.languages import language_of
from project_brain.citations.syntax import lexer
from project_brain.citations.syntax.tokens import forms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.citations.languages import Row
    from project_brain.citations.syntax.declaration import Declaration
    from project_brain.citations.syntax.language import Language
    from project_brain.citations.syntax.tokens import Token

MAX_LEXED = 2 * 1024 * 1024


def outline(path: str, text: str) -> Outline | None:
    """None for a file in no known language, or too large to lex. `text` is from `text.decode`."""
    row = language_of(path, text)
    if row is None or len(text) > MAX_LEXED:
        return None
    try:
        return Outline(row, text)
    except lexer.TooDeep:
        return None


def _grammar(row: Row) -> Language:
    module, name = row.grammar.split(":")
    grammar: Language = getattr(
        __import__(f"project_brain.citations.syntax.{module}", fromlist=[name]), name
    )
    return grammar


class Outline:
    """`declarations` are in file order, and leave out the local ones that `everything` includes."""

    def __init__(self, row: Row, text: str) -> None:
        self.language = row.name
        self.scheme = row.scheme
        self._text = text
        self._grammar = _grammar(row)
        self._tokens = lexer.lex(text, self._grammar)
        self._is_normalised = False
        self._line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self.everything = sorted(self._grammar.find(self._tokens), key=lambda d: d.spans[-1][0])
        self.declarations = [found for found in self.everything if not found.is_local]
        self._by_name: dict[str, list[Declaration]] = {}
        self._by_short_name: dict[str, list[Declaration]] = {}
        for found in self.everything:
            first, last = found.spans[-1]
            found.first_line = self.line_of(self._tokens[first].start)
            found.last_line = self.line_of(self._tokens[last].end - 1)
            self._by_name.setdefault(found.name, []).append(found)
            self._by_short_name.setdefault(found.short_name, []).append(found)

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def named(self, name: str) -> list[Declaration]:
        """Every declaration of this name: overloads and accessors count as one."""
        found = self._by_name.get(name) or self._by_short_name.get(name, [])
        return [declaration for declaration in found if not declaration.is_local] or found

    @property
    def tokens(self) -> list[Token]:
        if not self._is_normalised:
            lexer.normalise(self._tokens, self._grammar)
            self._is_normalised = True
        return self._tokens

    def code(self, declarations: list[Declaration]) -> list[str]:
        """The normalised tokens of these declarations."""
        return [
            form
            for declaration in declarations
            for first, last in declaration.spans
            for form in (*forms(self.tokens[first : last + 1], declaration.depth), "")
        ]

    def text(self, declarations: list[Declaration]) -> str:
        """Their source, from first token to last."""
        return "\n".join(
            self._text[self._tokens[first].start : self._tokens[last].end]
            for declaration in declarations
            for first, last in declaration.spans
        )
