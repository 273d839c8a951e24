"""SQL's tokens and statements, in the dialects of PostgreSQL, MySQL, SQLite, SQL Server and Oracle."""

from __future__ import annotations

import re
from collections.abc import Iterator

from project_brain.citations.syntax import lexer
from project_brain.citations.syntax.language import ALPHANUMERIC, LETTER, Language, Quote, words
from project_brain.citations.syntax.lexer import Lexer, Run
from project_brain.citations.syntax.tokens import ATOM, STRING, WORD, Token, forms

_BATCH_END = "\x1e"  # Stands for GO, a lone slash, or the delimiter that a MySQL script chose.
_BATCH_LINE = re.compile(r"(?im)^(?:[ \t]*go(?: \d+)?|/)[ \t]*$")
_DELIMITER = re.compile(r"(?im)^[ \t]*delimiter[ \t]+(\S+)[ \t]*$")
_IS_MYSQL = re.compile(r"(?im)^delimiter |\) *engine *=|\bauto_increment\b|^create table [a-z ]*`")
_OTHER_LANGUAGE = re.compile(r"(?i)\blanguage\s+'?(?!sql\b|plpgsql\b)\w")
_ROUTINES = words("function procedure proc trigger package event")
_KINDS = _ROUTINES | words(
    "table view index type domain sequence policy schema rule aggregate role"
)
_CLOSED_BY_NAME = words("if loop while repeat for")


def _read_dollar_quote(reader: Lexer, run: Run, start: int, end: int) -> int:
    """A routine's body is code, if it is in SQL."""
    text, tag = reader.text, reader.text[start:end]
    stop = text.find(tag, end) % (len(text) + 1)
    body, end = text[end:stop], min(stop + len(tag), len(text))
    header = text[max(0, start - 500) : start].rpartition(";")[2]
    around = f"{header} {text[end : end + 500].partition(';')[0]}"
    if run.back().text.lower() in ("as", "do") and not _OTHER_LANGUAGE.search(around):
        inner = lexer.Lexer(body, reader.language)
        inner.nesting = reader.nesting + 1
        if inner.nesting < 5:
            body = "\0".join(forms(_folded(inner.code(0)[0])))
    return run.add(ATOM, "$$" + body, start, end)


_NAME = rf"(?!\$){LETTER}{ALPHANUMERIC}*"
_COMMENTS = r"--[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_IDENTIFIERS = (Quote("`", style="i", raw=True, doubles=True),)
_STANDARD = Language(
    comments=_COMMENTS,
    directives=r"/\*\+[^*]*\*/",
    name=_NAME,
    quotes=(
        Quote("[eE]'", "'", style="e", multiline=True, doubles=True),
        Quote("'", raw=True, multiline=True, doubles=True),
        Quote('"', style="i", raw=True, doubles=True),
        *_IDENTIFIERS,
    ),
    readers=(
        (r"\$(?:[A-Za-z_]\w*)?\$", _read_dollar_quote),
        (r"(?i:from stdin;)\n[\s\S]*?(?:(?<=\n)\\\.|\Z)", lexer.read_verbatim),  # A dump's rows.
        (r"\\[a-z][^\n]*", lexer.read_verbatim),  # A command to psql.
    ),
)
_MYSQL = Language(
    comments=rf"#[^\n]*|{_COMMENTS}",
    directives=r"/\*[!+][\s\S]*?(?:\*/|\Z)",
    name=_NAME,
    quotes=(Quote("['\"]", multiline=True, doubles=True), *_IDENTIFIERS),
)


def _folded(tokens: list[Token]) -> list[Token]:
    for token in tokens:
        if token.kind == WORD:
            token.form = token.text.lower()
    return tokens


def lex(text: str) -> list[Token]:
    is_mysql = bool(_IS_MYSQL.search(text))
    marked = _with_delimiters_marked(text) if is_mysql else _BATCH_LINE.sub(_batch_end, text)
    return _folded(lexer.lex(marked, _MYSQL if is_mysql else _STANDARD))


def _batch_end(found: re.Match[str]) -> str:
    return _BATCH_END.ljust(len(found[0]))


def _with_delimiters_marked(text: str) -> str:
    pieces, at, delimiter = [], 0, ";"
    for found in (*_DELIMITER.finditer(text), None):
        piece = text[at : found.start() if found else len(text)]
        ending = rf"(?m){re.escape(delimiter)}(?=[ \t]*$)"
        pieces.append(piece if delimiter == ";" else re.sub(ending, _batch_end, piece))
        if found:
            pieces.append(_batch_end(found))
            at, delimiter = found.end(), found[1]
    return "".join(pieces)


def subject(tokens: list[Token], first: int) -> tuple[str, int]:
    """The kind of thing that a statement creates, alters or drops, and the index of that word."""
    if tokens[first].form in ("create", "alter", "drop"):
        for at in range(first + 1, min(first + 16, len(tokens))):
            if tokens[at].form in _KINDS:
                return tokens[at].form, at
            if tokens[at].text in (";", _BATCH_END) or tokens[at].form in ("as", "on", "create"):
                break
    return "", first


def split(tokens: list[Token]) -> Iterator[tuple[int, int]]:
    """Each statement's first and last token, without what ends it."""
    at, stop = 1, len(tokens) - 1
    batch_ends = [at for at, token in enumerate(tokens) if token.text == _BATCH_END][::-1]
    while at < stop:
        while batch_ends and batch_ends[-1] < at:
            batch_ends.pop()
        limit = batch_ends[-1] if batch_ends else stop
        is_routine = tokens[at].form != "drop" and subject(tokens, at)[0] in _ROUTINES
        if is_routine:
            # Where scripts have batches, a routine's body is the rest of its batch.
            end = limit if batch_ends else _routine_end(tokens, at, stop)
        else:
            end = _plain_end(tokens, at, limit)
        last = end - 1 - (end > at and tokens[end - 1].text == ";")
        if last >= at:
            yield at, last
        at = end + (tokens[end].text in (";", _BATCH_END))


def _plain_end(tokens: list[Token], first: int, stop: int) -> int:
    at = first
    while at < stop and tokens[at].text != ";":
        if tokens[at].kind == ATOM and not tokens[at].text.startswith("$$"):
            return at + 1
        # SQL Server needs no semicolons.
        if at > first and tokens[at].starts_line and tokens[at].form == "create":
            break
        at = max(at, tokens[at].partner) + 1
    return min(at, stop)


def _routine_end(tokens: list[Token], first: int, stop: int) -> int:
    """Semicolons inside BEGIN and END do not end it, nor do those of the declarations before."""
    depth, awaits_body = 0, False
    for at in range(first + 1, stop):
        word, before, after = tokens[at].form, tokens[at - 1].form, tokens[at + 1]
        if before == ".":
            continue
        if word == "begin" and after.form not in ("tran", "transaction", ";"):
            depth, awaits_body = depth + 1, False
        elif word == "case" and before != "end":
            depth += 1
        elif word == "end" and after.form not in _CLOSED_BY_NAME:
            depth -= 1
        elif word in ("as", "is") and not depth:
            is_quoted = after.kind in (ATOM, STRING)
            awaits_body = not is_quoted and (
                awaits_body or after.form not in ("not", "null", "distinct")
            )
        elif word == "execute" and after.form in ("function", "procedure"):
            awaits_body = False
        elif word == ";" and depth <= 0 and not awaits_body:
            return at
        elif word == "create" and not depth and subject(tokens, at)[0] in _ROUTINES:
            return at
    return stop
