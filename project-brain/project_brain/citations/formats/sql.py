"""SQL. A name covers every statement of the file that creates, alters or drops it."""

from __future__ import annotations

import re

from project_brain.citations.formats import sql_statements
from project_brain.citations.formats.block import NamedBlock
from project_brain.citations.formats.key_tree import content
from project_brain.citations.syntax.language import words
from project_brain.citations.syntax.tokens import STRING, WORD, outermost

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from project_brain.citations.formats.block import Reading
    from project_brain.citations.syntax.tokens import Token

_BEFORE_NAME = words("if not exists only concurrently body")
_DEFAULT_SCHEMAS = ("public", "dbo", "main")
_CONSTRAINTS = words("primary foreign unique check exclude like")
_QUERY_NAME = re.compile(r"(?m)^-- ?name: ?([\w-]+)")  # As sqlc, aiosql and yesql have it.


def read(text: str) -> Reading:
    tokens = sql_statements.lex(text)
    blocks: list[NamedBlock] = []
    spellings: dict[str, str] = {}
    columns: dict[str, list[str]] = {}
    for first, last in sql_statements.split(tokens):
        for name in _QUERY_NAME.findall(text, tokens[first - 1].end, tokens[first].start):
            blocks.append(NamedBlock(name, "query", [(first, last)]))
        kind, at = sql_statements.subject(tokens, first)
        for parts, after in _names(text, tokens, at + 1, last) if kind else ():
            written = ".".join(parts)
            own = ".".join(parts[parts[0].lower() in _DEFAULT_SCHEMAS and len(parts) > 1 :])
            name = spellings.setdefault(own.lower(), own)
            aliases = [written.lower(), name.lower()]
            blocks.append(NamedBlock(name, "statement", [(first, last)], aliases=aliases))
            if kind != "table":
                continue
            if tokens[first].form == "create" and tokens[after].text == "(":
                own_columns = list(_columns(text, tokens, after))
                columns[name] = [column for column, _ in own_columns]
            else:
                named = {content(token).lower() for token in tokens[after : last + 1]}
                known = {column.lower(): column for column in columns.get(name, ())}
                known = {**{c.lower(): c for c in _added(text, tokens, after, last)}, **known}
                own_columns = [(known[c], (first, last)) for c in known if c in named]
                columns[name] = list(known.values())
            for column, span in own_columns:
                also = [f"{alias}.{column.lower()}" for alias in aliases]
                blocks.append(
                    NamedBlock(
                        f"{name}.{column}", "field", [span], aliases=also, context=aliases[1]
                    )
                )
            if tokens[first].form != "drop":
                break
    return tokens, blocks


def _identifier(text: str, tokens: list[Token], at: int) -> tuple[str, int]:
    """The name that starts here, if one does, and the index after it."""
    token = tokens[at]
    if token.text == "[" and token.partner > at:
        return text[token.end : tokens[token.partner].start].strip(), token.partner + 1
    return (content(token), at + 1) if token.kind in (WORD, STRING) else ("", at)


def _names(text: str, tokens: list[Token], at: int, last: int) -> Iterator[tuple[list[str], int]]:
    """Each dotted name of a list, and the index after it."""
    while at < last and tokens[at].form in _BEFORE_NAME and tokens[at + 1].text not in ("(", "."):
        at += 1
    parts: list[str] = []
    while at <= last and tokens[at].form != "on":  # An index need not have a name.
        part, at = _identifier(text, tokens, at)
        if not part:
            return
        parts.append(part)
        if at > last or tokens[at].text != ".":
            yield parts, min(at, last)
            if at > last or tokens[at].text != ",":
                return
            parts = []
        at += 1


def _columns(text: str, tokens: list[Token], opener: int) -> Iterator[tuple[str, tuple[int, int]]]:
    closer = tokens[opener].partner
    commas = [at for at in outermost(tokens, opener + 1, closer) if tokens[at].text == ","]
    for before, stop in zip([opener, *commas], [*commas, closer]):
        start = before + 1
        if start < stop and tokens[start].form not in _CONSTRAINTS:
            name, _ = _identifier(text, tokens, start + (tokens[start].form == "constraint"))
            if name:
                yield name, (start, stop - 1)


def _added(text: str, tokens: list[Token], start: int, last: int) -> Iterator[str]:
    """The columns and constraints that an ALTER TABLE adds."""
    for at in range(start, last):
        if tokens[at].form == "add":
            while at < last and tokens[at].form in (
                "add",
                "column",
                "constraint",
                "if",
                "not",
                "exists",
            ):
                at += 1
            name, _ = _identifier(text, tokens, at)
            if name and tokens[at].form not in _CONSTRAINTS:
                yield name
