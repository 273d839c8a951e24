"""Read a preprocessor line as one token."""

from __future__ import annotations

import re

from project_brain.citations.syntax.language import ALPHANUMERIC, NUMERAL, OPERATORS, SLASH_COMMENTS
from project_brain.citations.syntax.lexer import Lexer, Run
from project_brain.citations.syntax.tokens import DIRECTIVE

_PIECE = re.compile(
    rf"""[ \t]*(?:(?P<skipped>\\\n|{SLASH_COMMENTS})|(?P<end>\n|\Z)"""
    r"""|(?P<piece>(?<=include )<[^>\n]{1,300}>"""
    rf"""|"(?:[^"\\\n]|\\[\s\S])*"?|'(?:[^'\\\n]|\\.)*'?"""
    rf"""|{NUMERAL}|{ALPHANUMERIC}+|{OPERATORS}|##|.))"""
)


def read_directive(lexer: Lexer, run: Run, start: int, end: int) -> int:
    if not run.at_line_start:
        return 0
    pieces: list[str] = []
    at = end
    while True:
        piece = _PIECE.match(lexer.text, at)
        assert piece
        if piece.lastgroup == "end":
            run.add(DIRECTIVE, "#" + "\0".join(pieces), start, end)
            return at
        if piece.lastgroup == "piece":
            # `#define F(x)` takes an argument, and `#define F (x)` does not.
            is_spaced = len(pieces) == 2 and pieces[0] == "define" and piece.start("piece") > end
            pieces.append(" (" if is_spaced and piece["piece"] == "(" else piece["piece"])
            end = piece.end()
        at = piece.end()
