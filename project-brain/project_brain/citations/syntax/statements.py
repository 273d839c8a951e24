"""Cut a block into statements, and reduce each to a skeleton that a pattern can match."""

from __future__ import annotations

from collections.abc import Iterator

from project_brain.citations.syntax.language import words
from project_brain.citations.syntax.tokens import (
    ATOM,
    DIRECTIVE,
    OPEN,
    STRING,
    STYLE_END,
    WORD,
    Token,
    outermost,
)

SPACE = "\x01"  # Stands for a space within one item of a skeleton.
PEEK = "\0"  # Joins the first tokens inside a group to its opener.
_PEEKED_TOKENS = 12
_SKELETON_ITEMS = 100
_BEFORE_GENERICS = words("; = ? :: . { } : ] ) < , => | &")
_BEFORE_REQUIREMENTS = words("requires && || and or")
_LISTS = ("enum", "object", "fields")  # Places whose members are separated by commas.


class Statement:
    """Tokens `first` to `last`. In `items`, a group or a list of type arguments is one index."""

    def __init__(self, first: int) -> None:
        self.first = self.last = first
        self.items: list[int] = []
        self.generics: set[int] = set()


class Cutter:
    """Where a language's statements end: at a terminator, and with `at_braces` after a block.

    Braces are no block after one of `assigners` or straight after one of `before_value`. Where
    `block_marks` are given, they are a block only in a statement that has one of those, other
    than straight after one of `attributes`.
    """

    def __init__(
        self,
        *,
        at_braces: bool = False,
        assigners: str = "=",
        before_value: str = "",
        after_block: str = "",
        block_marks: str = "",
        attributes: str = "",
        labels: str = "",
        peeks: str = "",
        has_generics: bool = True,
        attaches_directives: bool = False,
    ) -> None:
        self.at_braces = at_braces
        self.assigners = words(assigners)
        self.before_value = words(before_value)
        self.after_block = words(after_block)  # What continues a statement after its block.
        self.block_marks = words(block_marks)
        self.attributes = words(attributes)
        self.labels = words(labels)
        self.peeks = words(peeks)
        self.has_generics = has_generics
        self.attaches_directives = attaches_directives

    def cut(self, tokens: list[Token], start: int, stop: int, place: str) -> Iterator[Statement]:
        while start < stop:
            statement, start = self._next(tokens, start, stop, place)
            if statement.items:
                yield statement

    def _next(
        self, tokens: list[Token], start: int, stop: int, place: str
    ) -> tuple[Statement, int]:
        statement, end = Statement(start), "," if place in _LISTS else ";"
        items = statement.items
        angles: list[int] = []
        is_value, has_block = end != ";", not self.block_marks or tokens[start].text == "{"
        for at in outermost(tokens, start, stop):
            token, before = tokens[at], tokens[at - 1].text
            text = token.text
            if text == ";" and is_value and _awaits_operand(tokens, statement, token):
                continue
            if (
                text == ";"
                or (text == end and not angles)
                or (text == ":" and before in self.labels)
            ):
                return statement, at + 1
            statement.last = min(max(at, token.partner), stop - 1)
            if token.kind == DIRECTIVE:
                if at == start and not self.attaches_directives:
                    items.append(at)
                    break
                continue
            if text == "{" and _holds_requirements(tokens, at):
                continue
            if angles and text in (">", ">="):
                del items[angles.pop() + 1 :]
                statement.generics.add(items[-1])
                if text == ">":
                    continue
            items.append(at)
            if before == "operator":
                continue
            if text == "[" and before == "!" and tokens[at - 2].text == "#":
                break  # Rust's inner attribute belongs to what encloses it.
            if text == "<" and (
                place == "fields" or (self.has_generics and _may_open_generics(tokens, at))
            ):
                angles.append(len(items) - 1)
            elif not angles:
                is_value = is_value or text in self.assigners
                has_block = has_block or (
                    text in self.block_marks and before not in self.attributes
                )
                if text == "{" and self.at_braces and has_block and not is_value:
                    following = _text_after(tokens, statement.last)
                    if before not in self.before_value and following not in self.after_block:
                        break
        return statement, statement.last + 1

    def skeleton(self, tokens: list[Token], statement: Statement, items: list[int]) -> str:
        """The items, each followed by a space. A group is its opener, and type arguments `<>`."""
        parts = []
        for at in items[:_SKELETON_ITEMS]:
            token = tokens[at]
            if at in statement.generics:
                parts.append("<>")
            elif token.kind == OPEN and token.text in self.peeks:
                inside = tokens[at : min(token.partner, at + _PEEKED_TOKENS) + 1]
                parts.append(PEEK.join(map(_item, inside)))
            else:
                parts.append(_item(token))
        return " ".join(parts) + " "


def _text_after(tokens: list[Token], at: int) -> str:
    """Of the next token that is not a directive."""
    while tokens[at + 1].kind == DIRECTIVE:
        at += 1
    return tokens[at + 1].text


def _awaits_operand(tokens: list[Token], statement: Statement, terminator: Token) -> bool:
    """A line break after `>` or `*` looks like an end, as after `A<B>` or `import a.*`."""
    is_item = statement.items[-1:] == [statement.last]
    is_implied = terminator.start == terminator.end
    return is_item and is_implied and tokens[statement.last].text in (">", "*")


def _holds_requirements(tokens: list[Token], opener: int) -> bool:
    """In C++, `requires requires (T a) { … }` is part of a header, and `requires (A) {` ends one."""
    at = (tokens[opener - 1].partner if tokens[opener - 1].text == ")" else opener) - 1
    return tokens[at].text == "requires" and tokens[at - 1].text in _BEFORE_REQUIREMENTS


def _may_open_generics(tokens: list[Token], at: int) -> bool:
    """Not in `a < b` or `1<2`."""
    before, token, after = tokens[at - 1 : at + 2]
    if before.end < token.start and token.end < after.start and not after.starts_line:
        return before.text == "template"
    return before.kind == WORD or before.text in _BEFORE_GENERICS


def _item(token: Token) -> str:
    if token.kind == ATOM:
        return '"'
    if token.kind == STRING:
        return '"' + token.text[:80].partition(STYLE_END)[2].replace(" ", SPACE).replace("\n", "")
    return token.text[:200].replace(" ", SPACE).replace("\n", SPACE)
