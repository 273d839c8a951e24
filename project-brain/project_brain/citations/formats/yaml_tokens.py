"""YAML as the tokens of its flow style, so that indentation, comments and most quotes do not count.

Unlike the parser of notes' headers it builds no values, and takes all that real files have:
anchors, tags, several documents, and the lines of a Helm or Jinja template.
"""

from __future__ import annotations

import re

from project_brain.citations.formats.block import MAX_DEPTH, Malformed
from project_brain.citations.syntax.lexer import TooDeep
from project_brain.citations.syntax.tokens import ATOM, CLOSE, MARK, OPEN, STRING, STYLE_END, Token

_QUOTED = r""""(?:[^"\\]|\\[\s\S])*"|'(?:[^']|'')*'(?!')"""
_PROPERTY = r"!<[^>\n]*>|[&!][^\s,\[\]{}]*"
_GAP = re.compile(r"(?:[ \t\n]+|(?<![^ \t\n])#[^\n]*)*")
_MARKER = re.compile(r"(?:---|\.\.\.)(?!\S)")
_TEMPLATE = re.compile(r"\{\{-? ?/\*[\s\S]*?\*/ ?-?\}\}|\{[{%#][^\n]*")
_KEY = re.compile(
    rf"((?:(?:{_PROPERTY})[ \t]+){{0,2}})"
    r"""("(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*'"""
    r"""|(?![-?:](?!\S))[^\s"'\[{|>#&!](?:[^\s:]|:(?=\S)|[ \t]+(?=[^\s#:]|:\S))*)"""
    r"[ \t]*:(?!\S)"
)
_ENTRY = re.compile(r"[-?:](?!\S)")
_PROPERTIES = re.compile(_PROPERTY)
_STRING = re.compile(_QUOTED)
_PLAIN_LINE = re.compile(r"[^ \t\n]+(?:[ \t]+[^ \t\n#][^ \t\n]*)*")
_NEXT_LINE = re.compile(r"(?:[ \t]*\n)+( *)[ \t]*(?=[^ \t\n#])")
_SCALAR_HEADER = re.compile(r"[|>][-+0-9]{0,2}")
_IN_FLOW = re.compile(
    rf"(?P<open>[\[{{])|(?P<close>[\]}}])|(?P<quoted>{_QUOTED})"
    rf"|(?P<mark>,|(?<=[\"'\]}}]):|[:?](?![^\s,\[\]{{}}])|{_PROPERTY}|\*[^\s,\[\]{{}}]+)"
    r"|(?P<plain>(?:[^\s:,\[\]{}]|:(?=[^\s,\[\]{}])|\s+(?=[^\s#:,\[\]{}]|:[^\s,\[\]{}]))+)"
)
_BREAKS = re.compile(r"(?<![ \t])[ \t]*\n[ \t\n]*")  # Tried once in a run of blanks, not at each.
_NOT_TEXT = frozenset("y n yes no on off true false null".split())


class Scanner:
    """`documents` are the indexes at which each document's tokens start."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.tokens = [Token(MARK, "", 0, 0)]
        self.documents: list[int] = []
        while self._skip() < len(text):
            if self._is_at_marker():
                self.at += 3
            elif text[self.at] == "%" and not self._column():
                self.at = self._line_end(self.at)
            else:
                self.documents.append(len(self.tokens))
                self._value(-1, False, 0)
                if self._skip() < len(text) and not self._is_at_marker():
                    raise Malformed(text, self.at)
        self.tokens.append(Token(MARK, "", len(text), len(text)))

    def _line_end(self, at: int) -> int:
        return self.text.find("\n", at) % (len(self.text) + 1)

    def _column(self) -> int:
        return self.at - self.text.rfind("\n", 0, self.at) - 1

    def _starts_line(self) -> bool:
        return not self.text[self.at - self._column() : self.at].strip(" \t")

    def _is_at_marker(self) -> bool:
        return bool(_MARKER.match(self.text, self.at)) and not self._column()

    def _add(self, kind: str, text: str, end: int) -> None:
        self.tokens.append(Token(kind, text, self.at, end))
        self.at = end

    def _imply(self, kind: str, text: str) -> None:
        at = self.at if kind == OPEN else self.tokens[-1].end
        self.tokens.append(Token(kind, text, at, at))

    def _skip(self) -> int:
        """To the next content. A template's line counts, but says nothing about the structure."""
        while True:
            gap = _GAP.match(self.text, self.at)
            self.at = gap.end() if gap else self.at
            template = _TEMPLATE.match(self.text, self.at)
            if not template or not self._starts_line():
                return self.at
            self._add(ATOM, template[0].rstrip(), template.end())

    def _has_left(self, indent: int) -> bool:
        """Whether the next content is outside a collection at this indentation."""
        if self._skip() >= len(self.text) or self._is_at_marker():
            return True
        return self._starts_line() and self._column() < indent

    def _indicator(self) -> str:
        return self.text[self.at] if _ENTRY.match(self.text, self.at) else ""

    def _value(self, indent: int, after_key: bool, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise TooDeep
        while True:
            # A list may stand as far left as its key.
            if self._has_left(indent) or (
                self._has_left(indent + 1) and not (after_key and self._indicator() == "-")
            ):
                return self._imply(MARK, "~")
            if self._starts_line() or not after_key:
                if self._indicator() == "-":
                    return self._sequence(self._column(), depth)
                if self._indicator() or _KEY.match(self.text, self.at):
                    return self._mapping(self._column(), depth)
            found = _PROPERTIES.match(self.text, self.at)
            if not found:
                return self._scalar(indent)
            self._add(MARK, found[0], found.end())

    def _sequence(self, column: int, depth: int) -> None:
        self._imply(OPEN, "[")
        while True:
            self.at += 1
            self._value(column, False, depth + 1)
            if self._has_left(column) or self._column() != column or self._indicator() != "-":
                return self._imply(CLOSE, "]")
            self._imply(MARK, ",")

    def _mapping(self, column: int, depth: int) -> None:
        self._imply(OPEN, "{")
        while True:
            key = _KEY.match(self.text, self.at)
            if key:
                for each in _PROPERTIES.finditer(self.text, *key.span(1)):
                    self._add(MARK, each[0], each.end())
                self.at = key.start(2)
                self._text(key.end(2))
                self._add(MARK, ":", key.end())
                self._value(column, True, depth + 1)
            elif self._indicator() in ("?", ":"):
                self._add(MARK, self._indicator(), self.at + 1)
                self._value(column, self._has_left(column + 1), depth + 1)
            else:
                raise Malformed(self.text, self.at)
            if self._has_left(column):
                return self._imply(CLOSE, "}")
            if self._column() != column:
                raise Malformed(self.text, self.at)
            if self._indicator() != ":":
                self._imply(MARK, ",")

    def _scalar(self, indent: int) -> None:
        text = self.text
        header, quoted = _SCALAR_HEADER.match(text, self.at), _STRING.match(text, self.at)
        if header:
            return self._block_scalar(header, indent)
        if quoted:
            self._text(quoted.end())
        elif text[self.at] in "[{" and not _TEMPLATE.match(text, self.at):
            self._flow()
        elif text[self.at] in "\"'":
            raise Malformed(text, self.at)
        else:
            return self._text(self._plain_end(indent))
        # A template may leave more on the line, as in "{{ a "b" }}".
        rest = text[self.at : self._line_end(self.at)]
        if rest.strip() and not rest.lstrip().startswith("#"):
            self._add(ATOM, rest.rstrip(), self.at + len(rest))
        return None

    def _plain_end(self, indent: int) -> int:
        at = self.at
        while True:
            line = _PLAIN_LINE.match(self.text, at)
            assert line  # It starts at content.
            more = _NEXT_LINE.match(self.text, line.end())
            if not more or len(more[1]) <= indent:
                return line.end()
            at = more.end()
            if not more[1] and _MARKER.match(self.text, at):
                return line.end()

    def _text(self, end: int) -> None:
        """A plain or quoted scalar. Quotes count wherever they could decide its type or its escapes."""
        written = self.text[self.at : end]
        quote = written[0] if written[0] in "\"'" else ""
        if quote == '"' and "\\" in written:
            return self._add(STRING, f'"\\{STYLE_END}{written[1:-1]}', end)
        content = written[1:-1].replace(quote * 2, quote) if quote else written
        content = _BREAKS.sub(lambda gap: "\n" * (gap[0].count("\n") - 1) or " ", content)
        if quote or (
            (content[0].isalpha() or content[0] == "/") and content.lower() not in _NOT_TEXT
        ):
            return self._add(STRING, f'"{STYLE_END}{content}', end)
        return self._add(MARK if content[0] == "*" else ATOM, content, end)

    def _block_scalar(self, header: re.Match[str], indent: int) -> None:
        text, lines = self.text, []
        digits = header[0].strip("|>-+")
        margin = max(indent, 0) + int(digits) if digits.isdecimal() else None
        at, end = self._line_end(self.at), header.end()
        while at + 1 < len(text):
            line = text[at + 1 : self._line_end(at + 1)]
            width = len(line) - len(line.lstrip(" "))
            if line.strip(" "):
                margin = max(width, indent + 1) if margin is None else margin
                is_template = bool(_TEMPLATE.match(line, width))
                if (width < margin and not is_template) or _MARKER.match(line):
                    break
                line = line[min(width, margin) :]
            else:
                line = line[margin:] if margin is not None else ""
            lines.append(line)
            at = self._line_end(at + 1)
            end = at if line or "+" in header[0] else end
        content = "".join(line + "\n" for line in lines)
        content = content if "+" in header[0] else content.rstrip("\n")
        self._add(STRING, f'"{header[0]}{STYLE_END}{content}', end)

    def _flow(self) -> None:
        depth = 0
        while True:
            found = _IN_FLOW.match(self.text, self._skip())
            if not found:
                raise Malformed(self.text, self.at)
            depth += bool(found["open"]) - bool(found["close"])
            if found["close"] and self.tokens[-1].text == ",":
                self.tokens[-1].form = ""
            if found["quoted"] or found["plain"]:
                self._text(found.end())
            else:
                kind = OPEN if found["open"] else CLOSE if found["close"] else MARK
                self._add(kind, found[0], found.end())
            if not depth:
                return
