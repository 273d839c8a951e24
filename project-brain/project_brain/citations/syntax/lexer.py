"""Text to tokens, for any language in the table, in time that is linear in the text."""

from __future__ import annotations

import re
from functools import cache

from project_brain.citations.syntax import tokens as kinds
from project_brain.citations.syntax.language import OPERATORS, Language, Quote
from project_brain.citations.syntax.tokens import CLOSER_OF, STYLE_END, Token, forms, padded, pair

_MAX_NESTING = 60
_HOLE_START, _HOLE_END = "\x02", "\x03"
_PLAIN = {name: name for name in (kinds.WORD, kinds.MARK, kinds.NUMBER, kinds.DIRECTIVE)}


class TooDeep(Exception):
    """Strings and code are nested further than any real program nests them."""


class Run:
    """The tokens of a file, or of one hole in a string, as they are being read."""

    def __init__(self) -> None:
        self.tokens: list[Token] = []
        self.open: list[int] = []
        self.last_opener = 0  # Of the bracket that closed most recently.
        self.at_line_start = True

    def add(self, kind: str, text: str, start: int, end: int) -> int:
        self.tokens.append(Token(kind, text, start, end, self.at_line_start))
        self.at_line_start = False
        return end

    def back(self, count: int = 1) -> Token:
        """A token already read; a terminator before the first."""
        return self.tokens[-count] if len(self.tokens) >= count else kinds.terminator(0)


def lex(text: str, language: Language) -> list[Token]:
    """A file's tokens, padded, laid out and paired, but not yet normalised."""
    lexer = Lexer(text, language)
    return lexer.arrange(lexer.code(0)[0])


def normalise(tokens: list[Token], language: Language) -> None:
    for normaliser in language.normalisers:
        normaliser(tokens)


def read_verbatim(lexer: Lexer, run: Run, start: int, end: int) -> int:
    """Make an atom of the text as it is written."""
    return run.add(kinds.ATOM, lexer.text[start:end], start, end)


def read_nested_comment(lexer: Lexer, run: Run, start: int, end: int) -> int:
    depth, stop = 1, len(lexer.text)
    for mark in re.compile(r"/\*|\*/").finditer(lexer.text, end):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            stop = mark.end()
            break
    run.at_line_start = run.at_line_start or lexer.text.find("\n", end, stop) >= 0
    return stop


@cache
def _pattern(language: Language) -> re.Pattern[str]:
    groups = [
        *((f"reader{at}", pattern) for at, (pattern, _) in enumerate(language.readers)),
        (kinds.DIRECTIVE, language.directives),
        ("newline", r"\n[ \t\n]*"),
        ("comment", language.comments),
        *((f"quote{at}", quote.opener) for at, quote in enumerate(language.quotes)),
        (kinds.WORD, language.name),
        (kinds.OPEN, r"[(\[{]"),
        (kinds.CLOSE, r"[)\]}]"),
        (kinds.NUMBER, language.numeral),
        ("joint", r"\\\n"),
        (kinds.MARK, "|".join(filter(None, (language.operators, OPERATORS, ".")))),
        ("end", r"\Z"),
    ]
    alternatives = "|".join(f"(?P<{name}>{pattern})" for name, pattern in groups if pattern)
    return re.compile(rf"[ \t\f]*(?:{alternatives})", re.ASCII)


class Lexer:
    def __init__(self, text: str, language: Language) -> None:
        self.text = text
        self.language = language
        self.pattern = _pattern(language)
        self.nesting = 0
        self.comments: list[tuple[int, int]] = []
        self.memo: dict[str, set[str]] = {}  # What readers work out once for a file.
        self._given_up: dict[str, int] = {}
        self.pending: list[tuple[str, bool]] = []  # Here-documents that start on the next line.

    def give_up(self, what: str, at: int) -> None:
        """A reader searched the rest of this line in vain. Doing so again would be quadratic."""
        self._given_up[what] = self.text.find("\n", at) % (len(self.text) + 1)

    def is_hopeless(self, what: str, at: int) -> bool:
        return at < self._given_up.get(what, 0)

    def arrange(self, tokens: list[Token]) -> list[Token]:
        layout = self.language.layout
        tokens = padded(layout(tokens, self.text) if layout else tokens)
        pair(tokens)
        return tokens

    def code(self, at: int, stops: tuple[str, ...] = ()) -> tuple[list[Token], int]:
        """Tokens up to the end, or up to one of `stops` outside brackets, and where that is."""
        text, match, run = self.text, self.pattern.match, Run()
        tokens, opened = run.tokens, run.open
        while True:
            found = match(text, at)
            assert found and found.lastgroup  # The last alternatives match anything.
            group = found.lastgroup
            start, at = found.span(group)
            if stops and not opened and found[group] in stops:
                return tokens, start
            if group in _PLAIN:
                tokens.append(Token(group, text[start:at], start, at, run.at_line_start))
                run.at_line_start = False
            elif group == "newline":
                run.at_line_start = True
            elif group == kinds.OPEN:
                opened.append(len(tokens))
                run.add(group, text[start], start, at)
            elif group == kinds.CLOSE:
                run.last_opener = opened.pop() if opened else 0
                run.add(group, text[start], start, at)
            elif group == "comment":
                run.at_line_start = run.at_line_start or "\n" in found[group]
                self.comments.append((start, at))
            elif group == "end":
                return tokens, at
            elif group != "joint":
                at = self._special(group, run, start, at)

    def _special(self, group: str, run: Run, start: int, end: int) -> int:
        if group.startswith("quote"):
            quote = self.language.quotes[int(group[5:])]
            content, end = self.string(quote, self.text[start:end], end)
            return run.add(kinds.STRING, content, start, end)
        end = self.language.readers[int(group[6:])][1](self, run, start, end)
        return end or self._operator(run, start)

    def _operator(self, run: Run, start: int) -> int:
        """What a reader declined is an ordinary operator."""
        found = re.compile(r"<<=?|.=(?![=~>])|.").match(self.text, start)
        assert found
        return run.add(kinds.MARK, found[0], start, found.end())

    def hole(self, at: int, closer: str, formats: bool = False) -> tuple[str, int]:
        """The normalised code from `at` to its closing bracket, and the offset after that."""
        self.nesting += 1
        if self.nesting > _MAX_NESTING:
            raise TooDeep
        tokens, end = self.code(at, (closer, ":", ":=") if formats else (closer,))
        echoes = formats and any(token.text == "=" for token in tokens[-3:])  # As in f"{x = }".
        if formats:
            tokens = [Token(kinds.OPEN, "(", at, at), *tokens, Token(kinds.CLOSE, ")", end, end)]
        tokens = self.arrange(tokens)
        normalise(tokens, self.language)
        content = self.text[at:end] if echoes else "\0".join(forms(tokens))
        if formats:
            at, end = end, self._format_end(end)
            content += self.text[at:end]
        self.nesting -= 1
        return _HOLE_START + content + _HOLE_END, min(end + 1, len(self.text))

    def _format_end(self, at: int) -> int:
        depth = 0
        for found in re.compile(r"[{}\n]").finditer(self.text, at):
            depth += 1 if found[0] == "{" else -1
            if depth < 0 or found[0] == "\n":
                return found.start()
        return len(self.text)

    def string(self, quote: Quote, opener: str, at: int, nests: str = "") -> tuple[str, int]:
        """A string's token text and its end. One that is never closed stops with its line."""
        closer = quote.closer or opener.lstrip("bBcfFrRtTuU$@")[::-1]
        stop = _stops(quote, closer, nests).search
        letters = opener.rstrip("'\"").lower()
        style = "".join(sorted(letters)) if quote.style is None else quote.style
        text, pieces, depth = self.text, ['"', style, STYLE_END], 0
        while True:
            found = stop(text, at)
            if found is None or found.lastgroup == "newline":
                end = found.start() if found else len(text)
                return "".join((*pieces, text[at:end], "\n")), end
            pieces.append(text[at : found.start()])
            piece, at = found[0], found.end()
            if found.lastgroup == "closer":
                if not depth:
                    return "".join(pieces), at
                depth -= 1
            elif found.lastgroup == "nested":
                depth += 1
            elif found.lastgroup == "hole":
                piece, at = self.hole(at, CLOSER_OF[piece[-1]], quote.formats)
            elif found.lastgroup == "doubled":
                piece = piece[0]
            elif piece in ("\\'", '\\"') and not style.count("r"):
                piece = piece[1]
            pieces.append(piece)


_compiled_stops: dict[tuple[object, ...], re.Pattern[str]] = {}


def _stops(quote: Quote, closer: str, nests: str) -> re.Pattern[str]:
    """What interrupts a string's plain content."""
    shape = (quote.raw, quote.multiline, quote.hole, quote.kept, quote.formats, quote.doubles)
    key = (closer, nests, *shape)
    if key not in _compiled_stops:
        doubled = [r"\{\{|\}\}"] * quote.formats + [re.escape(closer * 2)] * quote.doubles
        escape = r"\\[^{}]" if quote.formats else r"\\[\s\S]"
        groups = {
            "doubled": "|".join(doubled),
            "hole": quote.hole,
            "kept": quote.kept,
            "escape": "" if quote.raw else escape,
            # Kotlin's """a"""" ends at the last of its quotes.
            "closer": re.escape(closer) + ('(?!")' if quote.raw and closer == '"""' else ""),
            "nested": re.escape(nests),
            "newline": "" if quote.multiline else r"\n",
        }
        _compiled_stops[key] = re.compile(
            "|".join(f"(?P<{name}>{pattern})" for name, pattern in groups.items() if pattern)
        )
    return _compiled_stops[key]
