"""Tokens, and the brackets that group them."""

from __future__ import annotations

from collections.abc import Iterator

from project_brain.base.text import digest_text

WORD = "word"
NUMBER = "number"
STRING = "string"
ATOM = "atom"  # Any other literal: a regular expression, a JSX element, a here-document.
MARK = "mark"
OPEN = "open"
CLOSE = "close"
DIRECTIVE = "directive"  # A preprocessor line, or a comment that a compiler obeys.
LINE = "line"  # Starts a statement in a language of indented blocks.

LITERALS = (NUMBER, STRING, ATOM)
# A string's text is a quote, its style, STYLE_END and its content, so it never equals a word.
STYLE_END = "\x01"
_REWOUND = 8
CLOSER_OF = {"(": ")", "[": "]", "{": "}", "<": ">"}
_OPENER_OF = {")": "(", "]": "[", "}": "{"}


class Token:
    """`form` is what a fingerprint sees; it is empty for a token that does not count."""

    __slots__ = ("depth", "end", "form", "kind", "partner", "start", "starts_line", "text")

    def __init__(self, kind: str, text: str, start: int, end: int, starts_line: bool = False):
        self.kind = kind
        self.text = self.form = text
        self.start = start
        self.end = end
        self.starts_line = starts_line
        self.partner = 0
        self.depth = 0


def terminator(at: int) -> Token:
    """A semicolon that the source only implies."""
    return Token(MARK, ";", at, at)


def padded(tokens: list[Token]) -> list[Token]:
    """Between two terminators that do not count, so that every real token has neighbours."""
    first, last = terminator(0), terminator(tokens[-1].end if tokens else 0)
    first.form = last.form = ""
    return [first, *tokens, last]


def pair(tokens: list[Token]) -> None:
    """Give each bracket its partner's index. One that is never closed runs to the end."""
    stack: list[int] = []
    branches: list[tuple[int, list[int]]] = []  # The top of the stack at each open `#if`.
    for at, token in enumerate(tokens):
        if token.kind == OPEN:
            token.partner = len(tokens) - 1
            stack.append(at)
        elif token.kind == CLOSE:
            while token.text == "}" and stack and tokens[stack[-1]].text in ("(", "["):
                tokens[stack.pop()].partner = at - 1
            opener = tokens[stack[-1]].text if stack else ""
            if stack and _OPENER_OF.get(token.text, opener) == opener:
                token.partner = stack.pop()
                tokens[token.partner].partner = at
            else:
                token.kind = MARK
        elif token.kind == DIRECTIVE and token.text.startswith("#if"):
            branches.append((max(0, len(stack) - _REWOUND), stack[-_REWOUND:]))
        elif token.kind == DIRECTIVE and branches and token.text.startswith("#el"):
            # Each branch may open or close the same block.
            height, top = branches[-1]
            for opener_at in stack[height:]:
                if opener_at not in top:
                    tokens[opener_at].partner = at - 1
            stack[height:] = top
        elif token.kind == DIRECTIVE and token.text.startswith("#endif"):
            del branches[-1:]


def outermost(tokens: list[Token], start: int, stop: int) -> Iterator[int]:
    """The indexes from `start` up to `stop`, with each bracketed group given by its opener."""
    while start < stop:
        yield start
        start = max(start, tokens[start].partner) + 1


def forms(tokens: list[Token], depth: int = 0) -> list[str]:
    """What counts in these tokens. Block depth is measured from `depth`."""
    return [
        f";{token.depth - depth}" if token.kind == LINE else token.form
        for token in tokens
        if token.form
    ]


def fingerprint(code: list[str]) -> str:
    return digest_text("\0".join(code))
