"""The declarations of a source file, and fingerprints of its code."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from project_brain.base.text import digest_text
from project_brain.citations.languages import LanguageRow, language_of
from project_brain.citations.source_file import MAX_LEXED
from project_brain.citations.syntax import lexer
from project_brain.citations.syntax.declaration import Declaration
from project_brain.citations.syntax.language import Language
from project_brain.citations.syntax.tokens import Token, fingerprint, forms


def outline(path: str, text: str) -> Outline | None:
    """None for a file in no known language, or too large to lex. `text` is from `text.decode`."""
    row = language_of(path, text)
    if row is None or len(text) > MAX_LEXED:
        return None
    try:
        return Outline(row, text)
    except lexer.TooDeep:
        return None


def _grammar(row: LanguageRow) -> Language:
    module, name = row.grammar.split(":")
    grammar: Language = getattr(
        __import__(f"project_brain.citations.syntax.{module}", fromlist=[name]), name
    )
    return grammar


class Outline:
    """`declarations` are in file order, and leave out the local ones that `everything` includes."""

    def __init__(self, row: LanguageRow, text: str) -> None:
        self.language = row.name
        self.scheme = row.scheme
        self._text = text
        self._grammar = _grammar(row)
        self._tokens = lexer.lex(text, self._grammar)
        self._index(self._grammar.find(self._tokens, text))

    def _index(self, declarations: Sequence[Declaration]) -> None:
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self._text.split("\n"))]
        found = sorted(declarations, key=lambda d: d.spans[-1][0])
        self.everything = [d for d in found if d.kind not in ("package", "impl")]
        self.declarations = [d for d in self.everything if not d.is_local]
        self.packages = {p for d in found if d.kind == "package" for p in d.name.split(".")}
        self._by_name: dict[str, list[Declaration]] = {}
        self._by_short_name: dict[str, list[Declaration]] = {}
        # Each pin compares its code with every namesake, and one file may hold hundreds.
        self._stamps: dict[str, str] = {}
        self._fingerprints: dict[str, str] = {}
        for declaration in self.everything:
            declaration.first_line, declaration.last_line = self.lines(declaration)[-1]
            self._by_name.setdefault(declaration.name, []).append(declaration)
            self._by_short_name.setdefault(declaration.short_name, []).append(declaration)

    def lines(self, declaration: Declaration) -> list[tuple[int, int]]:
        """The first and last line of each of its spans."""
        return [self._lines_of(self._tokens[a], self._tokens[b]) for a, b in declaration.spans]

    def _lines_of(self, first: Token, last: Token) -> tuple[int, int]:
        end = max(last.start, last.end - 1)
        return bisect_right(self._line_starts, first.start), bisect_right(self._line_starts, end)

    def named(self, name: str) -> list[Declaration]:
        """Every declaration of this name: overloads count as one, and a field gives way."""
        found = self._by_name.get(name) or self._by_short_name.get(name, [])
        found = [declaration for declaration in found if not declaration.is_local] or found
        return [declaration for declaration in found if declaration.kind != "field"] or found

    def namesakes(self, name: str) -> list[str]:
        """The qualified names that end as this one does."""
        own_name = name.rpartition(".")[2]
        return [other for other in self._by_name if other.rpartition(".")[2] == own_name]

    @cached_property
    def tokens(self) -> list[Token]:
        """Normalised, which finding a name has no need of."""
        lexer.normalise(self._tokens, self._grammar)
        return self._tokens

    def comments_within(self, token: Token) -> list[tuple[int, int]]:
        """The offsets of the comments in a literal's holes, or between its joined pieces."""
        text = self._text[token.start : token.end]
        if not any(opener in text for opener in ("#", "//", "/*")):
            return []
        inner = lexer.Lexer(text, self._grammar)
        inner.code(0)
        return [(token.start + start, token.start + end) for start, end in inner.comments]

    def code(self, declarations: list[Declaration]) -> list[str]:
        """The normalised tokens of these declarations."""
        code = []
        for declaration in declarations:
            for first, last in declaration.spans:
                code += forms(self.tokens[first : last + 1], declaration.depth)
            code.append("")
        return code

    def text(self, declarations: list[Declaration]) -> str:
        """Their source, from first token to last."""
        return "\n".join(
            self._text[self._tokens[first].start : self._tokens[last].end]
            for declaration in declarations
            for first, last in declaration.spans
        )

    def stamp(self, name: str) -> str:
        """The hash of a name's source."""
        if name not in self._stamps:
            self._stamps[name] = digest_text(self.text(self.named(name)))
        return self._stamps[name]

    def fingerprint(self, name: str) -> str:
        """The hash of a name's normalised tokens."""
        if name not in self._fingerprints:
            self._fingerprints[name] = fingerprint(self.code(self.named(name)))
        return self._fingerprints[name]

    def body(self, name: str) -> str:
        """A short fingerprint that leaves out the declaration's name, and so survives a rename."""
        found = self.named(name)
        return fingerprint([form for form in self.code(found) if form != found[0].own_name])[:6]

    @cached_property
    def bodies(self) -> dict[str, list[str]]:
        """The names that have each `body`. Members that depend on their position are left out."""
        bodies: dict[str, list[str]] = {}
        for name, found in self._by_name.items():
            if not found[0].is_positional:
                bodies.setdefault(self.body(name), []).append(name)
        return bodies

    @cached_property
    def code_by_line(self) -> tuple[list[str], list[int], list[int]]:
        """The file's normalised tokens, the first line of each, and the last."""
        lines = [self._lines_of(token, token) for token in self.tokens if token.form]
        return forms(self.tokens), [a for a, _ in lines], [b for _, b in lines]

    def code_on_lines(self, first: int, last: int) -> list[str]:
        """The normalised tokens of these lines; none if a token runs over either end."""
        code, firsts, lasts = self.code_by_line
        start, stop = bisect_left(firsts, first), bisect_right(firsts, last)
        if (start and lasts[start - 1] >= first) or (stop and lasts[stop - 1] > last):
            return []
        return code[start:stop]
