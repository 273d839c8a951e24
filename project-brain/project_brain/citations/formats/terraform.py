"""Terraform and other HCL. A block goes by the address that other code uses for it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from project_brain.citations.formats.block import MAX_DEPTH, NamedBlock, Reading
from project_brain.citations.formats.brackets import lex_balanced, lines_of, span_of
from project_brain.citations.formats.key_tree import content
from project_brain.citations.syntax import normalise
from project_brain.citations.syntax.language import (
    ALPHANUMERIC,
    LETTER,
    SLASH_COMMENTS,
    Language,
    Quote,
)
from project_brain.citations.syntax.lexer import Lexer, Run, TooDeep
from project_brain.citations.syntax.tokens import ATOM, STRING, WORD, Token

_ADDRESSES = {"resource": "", "variable": "var", "locals": "local"}


def _read_heredoc(lexer: Lexer, run: Run, start: int, end: int) -> int:
    from textwrap import dedent

    opener = lexer.text[start:end]
    closer = re.compile(rf"^[ \t]*{opener.strip('<-' + chr(10))}[ \t]*$", re.M)
    closed = closer.search(lexer.text, end)
    stop, after = closed.span() if closed else (len(lexer.text), len(lexer.text))
    body = lexer.text[end:stop]
    return run.add(ATOM, "<<" + (dedent(body) if opener[2] == "-" else body), start, after)


_HCL = Language(
    quotes=(Quote('"', hole=r"[$%]\{", kept=r"\$\$\{|%%\{"),),
    comments=rf"#[^\n]*|{SLASH_COMMENTS}",
    name=rf"{LETTER}(?:{ALPHANUMERIC}|-)*",
    readers=((r"<<-?\w[\w-]*\n", _read_heredoc),),
    normalisers=(normalise.trailing_commas(),),
)


def read(text: str) -> Reading:
    tokens = lex_balanced(text, _HCL)
    return tokens, list(_body(tokens, 1, len(tokens) - 1, (), 0))


def _body(
    tokens: list[Token], start: int, stop: int, parents: Sequence[str], depth: int
) -> Iterator[NamedBlock]:
    if depth > MAX_DEPTH:
        raise TooDeep
    for run in _entries(tokens, start, stop):
        count = next((i for i, at in enumerate(run) if tokens[at].kind not in (WORD, STRING)), 0)
        if not count or tokens[run[count]].text not in ("=", ":", "{"):
            continue
        parts = [content(tokens[at]) for at in run[:count]]
        is_block = tokens[run[count]].text == "{"
        names = [f"{parent}.{'.'.join(parts)}" for parent in parents] or [".".join(parts)]
        if is_block and not parents and parts[0] in _ADDRESSES:
            names.insert(0, ".".join(filter(None, (_ADDRESSES[parts[0]], *parts[1:]))) or names[0])
        # `#queue` means the variable or the local, rather than an argument of that name.
        kind = "field" if parents and list(parents) != ["local", "locals"] else "block"
        span = span_of(tokens, run[:-1] if tokens[run[-1]].text == "," else run)
        yield NamedBlock(
            names[0], kind, [span], aliases=names[1:], context=parents[0] if parents else ""
        )
        opener = run[count if is_block else min(count + 1, len(run) - 1)]
        if tokens[opener].text == "{" and tokens[opener + 1].text != "for":
            yield from _body(tokens, opener + 1, tokens[opener].partner, names, depth + 1)


def _entries(tokens: list[Token], start: int, stop: int) -> list[list[int]]:
    """A line break ends an entry, and so does a comma in an object."""
    entries: list[list[int]] = []
    for line in lines_of(tokens, start, stop):
        entries.append([])
        for at in line:
            if entries[-1] and tokens[entries[-1][-1]].text == ",":
                entries.append([])
            entries[-1].append(at)
    return entries
