"""Tokens of a format in which every bracket must close."""

from __future__ import annotations

from project_brain.citations.formats.block import Malformed
from project_brain.citations.syntax import lexer, normalise
from project_brain.citations.syntax.language import Language
from project_brain.citations.syntax.tokens import MARK, OPEN, Token, outermost


def lex_balanced(text: str, language: Language) -> list[Token]:
    tokens = lexer.lex(text, language)
    require_balance(tokens, text)
    lexer.normalise(tokens, language)
    return tokens


def require_balance(tokens: list[Token], text: str) -> None:
    for at, token in enumerate(tokens):
        is_stray = token.kind == MARK and token.text in (")", "]", "}")
        if is_stray or (token.kind == OPEN and not normalise.is_closed(tokens, at)):
            raise Malformed(text, token.start)


def lines_of(tokens: list[Token], start: int, stop: int) -> list[list[int]]:
    """The outermost tokens, in one run for each line that starts outside any bracket."""
    runs: list[list[int]] = []
    for at in outermost(tokens, start, stop):
        if tokens[at].starts_line or not runs:
            runs.append([])
        runs[-1].append(at)
    return runs


def span_of(tokens: list[Token], run: list[int]) -> tuple[int, int]:
    return run[0], max(run[-1], tokens[run[-1]].partner)
