"""SQL. A name covers every statement of the file that creates, alters or drops it.

A table and a column also cover the constraints and indexes that bind them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from project_brain.citations.formats import sql_statements
from project_brain.citations.formats.block import NamedBlock, Reading
from project_brain.citations.formats.key_tree import content
from project_brain.citations.syntax.language import words
from project_brain.citations.syntax.tokens import STRING, WORD, Token, outermost

_BEFORE_NAME = words("if not exists only concurrently body")
_BEFORE_ADDED = words("add column constraint if not exists")
_DEFAULT_SCHEMAS = ("public", "dbo", "main")
_CONSTRAINTS = words("primary foreign unique check exclude like")
_TABLE_ITEMS = _CONSTRAINTS | words("constraint key index fulltext spatial")
_PASSED_OVER = words("add if not exists with nocheck")
# These start a statement that may alter a table somewhere inside it.
_WRAPPING = words("do if begin rename exec execute")
_QUERY_NAME = re.compile(r"(?m)^-- ?name: ?([\w-]+)")  # As sqlc, aiosql and yesql have it.


def read(text: str) -> Reading:
    tokens = sql_statements.lex(text)
    blocks: list[NamedBlock] = []
    spellings: dict[str, str] = {}
    columns: dict[str, list[str]] = {}  # By table, in lower case.
    bindings = _Bindings(text, tokens, blocks, columns)
    for first, last in sql_statements.split(tokens):
        for name in _QUERY_NAME.findall(text, tokens[first - 1].end, tokens[first].start):
            blocks.append(NamedBlock(name, "query", [(first, last)]))
        kind, at = sql_statements.subject(tokens, first)
        for parts, after in _names(text, tokens, at + 1, last) if kind else ():
            written = ".".join(parts)
            own = _own_name(parts)
            name = spellings.setdefault(own.lower(), own)
            aliases = [written.lower(), name.lower()]
            blocks.append(NamedBlock(name, "statement", [(first, last)], aliases=aliases))
            if kind != "table":
                continue
            if tokens[first].form == "create" and tokens[after].text == "(":
                own_columns = list(_columns(text, tokens, after))
                columns[name.lower()] = [column for column, _ in own_columns]
            else:
                named = {content(token).lower() for token in tokens[after : last + 1]}
                known = {column.lower(): column for column in columns.get(name.lower(), ())}
                known = {**{c.lower(): c for c in _added(text, tokens, after, last)}, **known}
                own_columns = [(known[c], (first, last)) for c in known if c in named]
                columns[name.lower()] = list(known.values())
            for column, span in own_columns:
                also = [f"{alias}.{column.lower()}" for alias in aliases]
                blocks.append(
                    NamedBlock(
                        f"{name}.{column}", "field", [span], aliases=also, context=aliases[1]
                    )
                )
            bindings.in_table(name, first, after, last)
            if tokens[first].form != "drop":
                break
        if kind == "index":
            bindings.in_index(first, at, last)
        elif not kind and tokens[first].form in _WRAPPING:
            bindings.in_wrapper(first, last)
    return tokens, [*blocks, *bindings.added()]


class _Bindings:
    """Gathers the constraints and indexes that are written apart from what they bind."""

    def __init__(
        self, text: str, tokens: list[Token], blocks: list[NamedBlock], tables: dict[str, list[str]]
    ) -> None:
        self.text, self.tokens, self.blocks, self.tables = text, tokens, blocks, tables
        self.spans: dict[str, set[tuple[int, int]]] = {}  # By table or column, in lower case.
        self.named: dict[str, list[str]] = {}  # What each constraint or index binds.

    def words(self, first: int, last: int) -> list[str]:
        return [content(token).lower() for token in self.tokens[first : last + 1]]

    def bind(self, names: list[str], span: tuple[int, int]) -> None:
        for name in names:
            self.spans.setdefault(name, set()).add(span)

    def columns(self, table: str, words: list[str]) -> list[str]:
        own = words[: words.index("references")] if "references" in words else words
        return [f"{table}.{word}" for word in own[own.index("(") :]] if "(" in own else []

    def in_table(self, name: str, first: int, after: int, last: int) -> None:
        table, is_created = name.lower(), self.tokens[first].form == "create"
        if is_created and self.tokens[after].text != "(":
            return
        if self.tokens[first].form == "drop" or self.words(after, after + 1) == ["rename", "to"]:
            self.bind(self.all_columns(table), (first, last))
        bounds = (after, self.tokens[after].partner) if is_created else (after - 1, last + 1)
        for start, end in _items(self.tokens, *bounds):
            words = self.words(start, end)
            words = [
                w for w in words[2 * (words[:2] == ["with", "check"]) :] if w not in _PASSED_OVER
            ]
            span = (start, end) if is_created else (first, last)
            if words[:1] and words[0] in _TABLE_ITEMS:
                bound = self.columns(table, words)
                self.bind(bound, span)
                for own in words[: words.index("(")] if bound else ():
                    if own == "primary" or own not in _TABLE_ITEMS:
                        self.named[f"{table}.{own}"] = bound
            elif is_created:  # A column, which may have a key or a named constraint of its own.
                named = [b for a, b in zip(words, words[1:]) if a == "constraint"]
                for own in (*named, *({"primary"} & {*words})):
                    self.named[f"{table}.{own}"] = [f"{table}.{words[0]}"]
            elif len(words) > 2 and words[1] in _TABLE_ITEMS:  # DROP CONSTRAINT, and the like.
                # PostgreSQL names a column's own constraint as in `users_email_key`.
                column = words[2].removeprefix(table + "_").rpartition("_")[0]
                words += ["primary"] * (f"{table}_pkey" in words)
                bound = [name for own in words[1:] for name in self.named.get(f"{table}.{own}", ())]
                every = self.all_columns(table)
                guessed = [name for name in every if name == f"{table}.{column}"]
                self.bind(bound or guessed or every, span)  # In doubt, it may be any column's.

    def all_columns(self, table: str) -> list[str]:
        return [f"{table}.{column.lower()}" for column in self.tables.get(table, ())]

    def in_wrapper(self, first: int, last: int) -> None:
        """It binds each table that it names, with the columns that it names."""
        written = self.text[self.tokens[first].start : self.tokens[last].end].lower()
        words = set(
            re.findall(r"\w+", re.sub(r"references\s+[^\s(]+\s*(?:\([^()]*\))?", "", written))
        )
        if words.isdisjoint(("table", "index", "sp_rename")):
            return  # It only reads or fills them.
        for table in (name for name in self.tables if name.rpartition(".")[2] in words):
            every = self.all_columns(table)
            named = [name for name in every if name.rpartition(".")[2] in words]
            may_lose_any = not (named or words.isdisjoint(("drop", "rename", "sp_rename")))
            self.bind([table, *(every if may_lose_any else named)], (first, last))

    def in_index(self, first: int, at: int, last: int) -> None:
        on = next((i for i in range(at, last) if self.tokens[i].form == "on"), last)
        names = [parts[-1].lower() for parts, _ in _names(self.text, self.tokens, at + 1, last)]
        for parts, after in _names(self.text, self.tokens, on + 1, last):
            table = _own_name(parts).lower()
            bound = [table, *self.columns(table, self.words(after, last))]
            self.bind(bound, (first, last))
            for name in names:
                bound += self.named.get(f"{table}.{name}", ())
                self.named[name] = self.named[f"{table}.{name}"] = bound
        for name in names:
            self.bind(self.named.get(name, []), (first, last))

    def added(self) -> Iterator[NamedBlock]:
        for block in self.blocks:
            self.spans.get(block.name.lower(), set()).difference_update(block.spans)
        for block in (each for each in self.blocks if each.kind != "query"):
            for span in self.spans.pop(block.name.lower(), ()):
                yield NamedBlock(block.name, block.kind, [span], is_added=True)


def _own_name(parts: list[str]) -> str:
    return ".".join(parts[parts[0].lower() in _DEFAULT_SCHEMAS and len(parts) > 1 :])


def _items(tokens: list[Token], opener: int, closer: int) -> Iterator[tuple[int, int]]:
    """The first and last token of each part of a list with commas."""
    commas = [at for at in outermost(tokens, opener + 1, closer) if tokens[at].text == ","]
    for before, stop in zip([opener, *commas], [*commas, closer]):
        if before + 1 < stop:
            yield before + 1, stop - 1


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
    for start, end in _items(tokens, opener, tokens[opener].partner):
        if tokens[start].form not in _CONSTRAINTS:
            name, _ = _identifier(text, tokens, start + (tokens[start].form == "constraint"))
            if name:
                yield name, (start, end)


def _added(text: str, tokens: list[Token], start: int, last: int) -> Iterator[str]:
    """The columns and constraints that an ALTER TABLE adds."""
    for at in range(start, last):
        if tokens[at].form == "add":
            while at < last and tokens[at].form in _BEFORE_ADDED:
                at += 1
            name, _ = _identifier(text, tokens, at)
            if name and tokens[at].form not in _CONSTRAINTS:
                yield name
