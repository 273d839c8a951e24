"""The YAML that people write in notes: maps, lists, scalars and comments.

Anchors, aliases, tags, explicit keys and several documents are reported, never guessed at.
Plain scalars follow YAML 1.2's core schema, and dates stay text.
"""

from __future__ import annotations

import re

from project_brain.markdown.yaml_scalars import YamlError, block_scalar, quoted_scalar, typed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container
    from typing import Any

_MAX_DEPTH = 40
_BLANKS = re.compile(r"[ \t]*")
# Where a plain scalar stops on its line, outside and inside brackets.
_PLAIN_END = re.compile(r":(?=[ \t\n])|(?<=[ \t])#|\n")
_FLOW_PLAIN_END = re.compile(r":(?=[ \t\n,\[\]{}])|(?<=[ \t])#|[\n,\[\]{}]")
# A whole top-level entry in one of the forms that nearly all take: a scalar, or a list of them.
_SCALAR = r"""(?:"[^"\\\n]*"|'[^'\n]*'|\w[^\n:#]*(?::[^\s:#][^\n:#]*)*(?<![ \t]))"""
_COMMON_ENTRY = re.compile(
    rf"(?m)^((\w+):(?: ({_SCALAR})| \[(\w[\w-]*(?:, \w[\w-]*)*)\]|((?:\n  - {_SCALAR})+))\n)"
)
# From the line break, which is several times faster to find than a `^`.
_MARKER = re.compile(r"\n(?:(?:---|\.\.\.)(?=\s)|(<{7}|={7}|>{7}))")
_UNSUPPORTED = {"&": "an anchor", "*": "an alias", "!": "a tag", "%": "a directive"}


class Span:
    """Where a top-level entry lies: its key, the place after its colon, and its value's end."""

    __slots__ = ("after_colon", "end", "start")

    def __init__(self, start: int, after_colon: int, end: int) -> None:
        self.start = start
        self.after_colon = after_colon
        self.end = end


def parse(text: str, text_keys: Container[str] = ()) -> tuple[Any, dict[str, Span]]:
    """Read `\\n`-ended lines. Under the top-level `text_keys`, `1.10` and `true` stay text."""
    reader = _Reader(text if text.endswith("\n") else text + "\n", text_keys)
    try:
        return reader.document(), reader.spans
    except YamlError as error:
        error.line = text.count("\n", 0, error.position) + 1
        raise


def common_fields(text: str, text_keys: Container[str]) -> dict[str, object] | None:
    """What `parse` would give, several times as fast. None unless each entry has a common form."""
    fields: dict[str, object] = {}
    unread = len(text)
    for entry, key, scalar, inline, block in _COMMON_ENTRY.findall(text):
        if key in fields:
            return None
        unread -= len(entry)
        keep_text = key.lower() in text_keys
        if scalar:
            fields[key] = scalar[1:-1] if scalar[0] in "\"'" else typed(scalar, keep_text)
        else:
            items = inline.split(", ") if inline else block.split("\n  - ")[1:]
            fields[key] = [i[1:-1] if i[0] in "\"'" else typed(i, keep_text) for i in items]
    return None if unread or not fields else fields


class _Reader:
    def __init__(self, text: str, text_keys: Container[str]) -> None:
        self.text = text
        self.text_keys = text_keys
        self.spans: dict[str, Span] = {}
        self.at = 0
        self.value_end = 0
        self.depth = 0
        self.keep_text = False

    def fail(self, message: str) -> YamlError:
        return YamlError(message, min(self.at, len(self.text) - 1))

    def document(self) -> Any:
        marker = _MARKER.search("\n" + self.text)
        if marker:
            what = "a merge conflict marker" if marker[1] else "a second document"
            raise YamlError(f"{what} is in the way", marker.start())
        indent = self.next_content()
        value = self.node(indent, -1) if indent >= 0 else None
        if self.next_content() >= 0:
            raise self.fail("this line's indentation matches nothing above it")
        return value

    def next_content(self) -> int:
        """From a line's start, skip blank and comment lines; give the next indent, or -1."""
        text = self.text
        while self.at < len(text):
            end = text.index("\n", self.at)
            line = text[self.at : end]
            content = line.lstrip(" \t")
            if content and content[0] != "#":
                indent = len(line) - len(content)
                if "\t" in line[:indent]:
                    raise self.fail("a tab is used for indentation; use spaces")
                return indent
            self.at = end + 1
        return -1

    def skip_blanks(self) -> str:
        self.at = _BLANKS.match(self.text, self.at).end()  # type: ignore[union-attr]
        return self.text[self.at]

    def end_line(self) -> None:
        character = self.skip_blanks()
        if character != "\n" and not (character == "#" and self.text[self.at - 1] in " \t"):
            raise self.fail("unexpected text after a value; put the whole value in single quotes")
        self.at = self.text.index("\n", self.at) + 1

    def is_dash(self, at: int) -> bool:
        return self.text[at] == "-" and self.text[at + 1] in " \t\n"

    def descend(self) -> None:
        self.depth += 1
        if self.depth > _MAX_DEPTH:
            raise self.fail("the nesting is too deep")

    def node(self, column: int, parent: int) -> Any:
        """The node that starts at `column` of the current line. Ends at a line's start."""
        self.descend()
        self.skip_blanks()
        start = self.at
        if self.is_dash(start):
            value: Any = self.sequence(column)
        else:
            is_mapping = self.key() is not None
            self.at = start
            value = self.mapping(column) if is_mapping else self.inline(parent)
        self.depth -= 1
        return value

    def sequence(self, column: int) -> list[Any]:
        items = []
        while True:
            dash = self.at
            self.value_end = self.at = dash + 1
            if self.skip_blanks() in "#\n":
                items.append(self.below(column, dash_may_align=False))
            else:
                items.append(self.node(column + self.at - dash, column))
            if self.next_content() != column or not self.is_dash(self.at + column):
                return items
            self.at += column

    def mapping(self, column: int) -> dict[str, object]:
        entries: dict[str, object] = {}
        top = self.depth == 1
        while True:
            start = self.at
            key = self.key()
            if key is None:
                self.at = start
                raise self.fail("expected `key: value`")
            if key in entries:
                raise self.fail(f"the key {key!r} appears twice")
            if top:
                self.keep_text = key.lower() in self.text_keys
            self.value_end = after_colon = self.at
            if self.skip_blanks() in "#\n":
                entries[key] = self.below(column, dash_may_align=True)
            else:
                entries[key] = self.inline(column)
            if top:
                self.spans[key] = Span(start, after_colon, self.value_end)
            if self.next_content() != column:
                return entries
            self.at += column

    def below(self, parent: int, dash_may_align: bool) -> Any:
        self.end_line()
        indent = self.next_content()
        aligned_list = dash_may_align and indent == parent and self.is_dash(self.at + indent)
        return self.node(indent, parent) if indent > parent or aligned_list else None

    def key(self) -> str | None:
        """Read `key:` if that is what comes next."""
        text, start = self.text, self.at
        if text[start] in "\"'":
            key, self.at = quoted_scalar(text, start)
            if "\n" in text[start : self.at]:
                return None
            self.skip_blanks()
        elif text[start] in "[{|>" or self.is_dash(start):
            return None
        else:
            self.check_plain_start("")
            key = self.plain_line(_PLAIN_END)
        if text[self.at] != ":" or text[self.at + 1] not in " \t\n":
            return None
        if key == "<<" and text[start] == "<":
            raise self.fail("a merge key is not supported")
        self.at += 1
        return key

    def inline(self, parent: int) -> Any:
        first = self.text[self.at]
        if first in "|>":
            value, self.at, self.value_end = block_scalar(self.text, self.at, parent)
            return value
        item = self.flow() if first in "[{\"'" else self.plain(parent, "")
        self.value_end = self.at
        if first not in "[{\"'" and self.skip_blanks() == ":":
            raise self.fail("a value holds `: `; put the whole value in quotes")
        self.end_line()
        return item

    def check_plain_start(self, stops: str) -> None:
        first, second = self.text[self.at], self.text[self.at + 1 : self.at + 2]
        if first in _UNSUPPORTED:
            raise self.fail(
                f"{_UNSUPPORTED[first]} is not supported; quote the value if it is text"
            )
        if first in "@`,]}#|>" or (first in "-?:" and second in " \t\n" + stops):
            raise self.fail(f"a value cannot start with {first!r}; put it in quotes")

    def plain_line(self, ending: re.Pattern[str]) -> str:
        start = self.at
        self.at = ending.search(self.text, start).start()  # type: ignore[union-attr]
        return self.text[start : self.at].rstrip(" \t")

    def plain(self, parent: int, stops: str) -> Any:
        self.check_plain_start(stops)
        text, ending = self.text, _FLOW_PLAIN_END if stops else _PLAIN_END
        pieces: list[str] = []
        gap, end = "", self.at
        while True:
            start = self.at
            piece = self.plain_line(ending)
            if not piece:
                break
            pieces += [gap, piece]
            end = start + len(piece)
            breaks = 0
            line = self.at
            while self.at < len(text) - 1 and text[self.at] == "\n":
                breaks += 1
                line = self.at = self.at + 1
                self.skip_blanks()
            indent = len(text[line : self.at].partition("\t")[0])
            if not breaks or indent <= parent or text[self.at] == "#":
                break
            gap = "\n" * (breaks - 1) or " "
        self.at = end
        return typed("".join(pieces), self.keep_text)

    def skip_flow_space(self) -> str:
        while True:
            character = self.skip_blanks()
            if character != "\n" and not (character == "#" and self.text[self.at - 1] in " \t\n"):
                return character
            self.at = self.text.index("\n", self.at) + 1
            if self.at == len(self.text):
                raise self.fail("a bracket is never closed")

    def flow(self) -> Any:
        first = self.text[self.at]
        if first in "\"'":
            value, self.at = quoted_scalar(self.text, self.at)
            return value
        if first not in "[{":
            return self.plain(-1, ",[]{}")
        self.descend()
        closer = "]" if first == "[" else "}"
        items: list[Any] = []
        entries: dict[str, object] = {}
        self.at += 1
        while self.skip_flow_space() != closer:
            item = self.flow()
            paired = self.skip_flow_space() == ":"
            if paired or first == "{":
                if not isinstance(item, str) or item in entries:
                    raise self.fail("a key in braces must be text and appear once; quote the value")
                self.at += paired
                paired_value = None if self.skip_flow_space() in "," + closer else self.flow()
                if first == "{":
                    entries[item] = paired_value
                item = {item: paired_value}
            items.append(item)
            if self.skip_flow_space() == ",":
                self.at += 1
            elif self.text[self.at] != closer:
                raise self.fail(f"expected a comma or {closer}")
        self.at += 1
        self.depth -= 1
        return items if first == "[" else entries
