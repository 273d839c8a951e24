"""CommonMark's block structure, as far as notes need it: what is a heading, and what is code."""

from __future__ import annotations

import re

# Beyond CommonMark: the no-break space that some keyboards type after a #.
_ATX = re.compile(r"(#{1,6})(?:[ \t\xa0]+|$)")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_LIST_MARKER = re.compile(r"(?:[-+*]|(\d{1,9})[.)])(?= |$)")
_BLOCK_TAGS = (
    "address|article|aside|base|basefont|blockquote|body|caption|center|col|colgroup|dd|details"
    "|dialog|dir|div|dl|dt|fieldset|figcaption|figure|footer|form|frame|frameset|h[1-6]|head"
    "|header|hr|html|iframe|legend|li|link|main|menu|menuitem|nav|noframes|ol|optgroup|option|p"
    "|param|search|section|summary|table|tbody|td|tfoot|th|thead|title|tr|track|ul"
)
_ATTRIBUTE = r"""\s+[a-z_:][\w.:-]*(?:\s*=\s*(?:[^\s"'=<>`]+|'[^']*'|"[^"]*"))?"""
# How an HTML block opens and what closes it; a blank line where nothing is given.
_HTML_BLOCKS = (
    (r"<(?:script|pre|style|textarea)(?:\s|>|$)", r"</(?:script|pre|style|textarea)>"),
    (r"<!--", "-->"),
    (r"<\?", r"\?>"),
    (r"<![a-z]", ">"),
    (r"<!\[CDATA\[", r"\]\]>"),
    (rf"</?(?:{_BLOCK_TAGS})(?:\s|/?>|$)", ""),
)
_LONE_TAG = rf"(?:<[a-z][a-z0-9-]*(?:{_ATTRIBUTE})*\s*/?>|</[a-z][a-z0-9-]*\s*>)\s*$"
_DEFINITION = r"""\[(?:[^\[\]\\]|\\.){1,999}\]: *(?:<[^<>]*>|[^ <]\S*)(?: +["'(].*["')])? *$"""
_BLOCK_MARKS = "#>`~<=-+*_0123456789"  # Only a line that starts with one ends a paragraph.
_QUOTE = 0  # In the stack of containers; a list item is its content's width.
_MAX_NESTING = 50


class Block:
    """A heading, paragraph, code or html block. `start` and `end` are offsets of whole lines."""

    __slots__ = ("end", "kind", "level", "lines", "nested", "start")

    def __init__(self, kind: str, start: int, nested: bool) -> None:
        self.kind = kind
        self.start = self.end = start
        self.nested = nested
        self.level = 0
        self.lines: list[str] = []

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def blocks(text: str, start: int = 0) -> list[Block]:
    """The leaf blocks of clean text, from the offset `start`."""
    parser = _Parser()
    for line in text[start:].removesuffix("\n").split("\n"):
        end = min(start + len(line) + 1, len(text))
        parser.feed(line, start, end)
        start = end
    return parser.blocks


def opening_blocks(text: str) -> list[Block]:
    """The leaf blocks up to the first paragraph, without parsing the rest."""
    parser, start = _Parser(), 0
    while start < len(text):
        before, end = parser.open, text.find("\n", start) + 1 or len(text)
        parser.feed(text[start:end].removesuffix("\n"), start, end)
        if before and before is not parser.open and before.kind == "paragraph":
            break
        start = end
    return parser.blocks


def headings(text: str, start: int = 0) -> list[Block]:
    return [block for block in blocks(text, start) if block.kind == "heading"]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _is_rule(content: str) -> bool:
    mark = content[0]
    return mark in "*-_" and not content.strip(mark + " ") and content.count(mark) >= 3


class _Parser:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.containers: list[int] = []
        self.item_is_empty = False
        self.open: Block | None = None
        self.fence = ""
        self.fence_indent = 0
        self.html_end = ""
        self.blank_code_lines: list[str] = []
        self.start = self.end = 0

    def feed(self, line: str, start: int, end: int) -> None:
        self.start, self.end = start, end
        is_in_paragraph = self.open is not None and self.open.kind == "paragraph"
        if self.open and is_in_paragraph and line.lstrip(" \t")[:1] not in _BLOCK_MARKS:
            self.add(self.open, line.expandtabs(4).strip(" "))  # As most lines are.
            return
        rest, matched = self.enter_containers(line.expandtabs(4))
        self.item_is_empty = False
        if matched == len(self.containers) and self.continue_verbatim(rest):
            return
        paragraph = self.open if is_in_paragraph else None
        while True:
            indent, content = _indent(rest), rest.strip(" ")
            interrupts = paragraph is not None and matched == len(self.containers)
            if indent >= 4 or not content or matched >= _MAX_NESTING:
                break
            if paragraph and interrupts and self.underline(paragraph, content):
                return
            opened = self.container_at(rest, indent, interrupts)
            if opened is None:
                break
            width, rest = opened
            self.containers[matched:] = [width]
            self.item_is_empty = width != _QUOTE and not rest.strip(" ")
            matched += 1
            self.open = paragraph = None
        self.leaf(rest, matched, paragraph)

    def enter_containers(self, rest: str) -> tuple[str, int]:
        for matched, width in enumerate(self.containers):
            indent = _indent(rest)
            if width == _QUOTE:
                if indent > 3 or rest[indent : indent + 1] != ">":
                    return rest, matched
                rest = rest[indent + 1 :].removeprefix(" ")
            elif indent == len(rest):
                if self.item_is_empty and matched == len(self.containers) - 1:
                    return rest, matched
                rest = rest[width:]
            elif indent >= width:
                rest = rest[width:]
            else:
                return rest, matched
        return rest, len(self.containers)

    def continue_verbatim(self, rest: str) -> bool:
        block, content = self.open, rest.strip(" ")
        if block is None or block.kind == "paragraph":
            return False
        if block.kind == "html":
            if not content and not self.html_end:
                return False
            self.add_html(block, rest)
        elif self.fence:
            if (
                _indent(rest) < 4
                and content.startswith(self.fence)
                and not content.strip(content[0])
            ):
                block.end, self.open = self.end, None
            else:
                self.add(block, rest[min(_indent(rest), self.fence_indent) :])
        elif not content:
            self.blank_code_lines.append(rest[4:])
        elif _indent(rest) >= 4:
            block.lines += self.blank_code_lines
            self.blank_code_lines = []
            self.add(block, rest[4:])
        else:
            return False
        return True

    def underline(self, paragraph: Block, content: str) -> bool:
        if content[0] not in "=-" or content.strip(content[0]):
            return False
        lines = paragraph.lines
        definitions = 0
        while definitions < len(lines) and re.match(_DEFINITION, lines[definitions]):
            definitions += 1
        if definitions == len(lines):
            return False
        paragraph.kind, paragraph.level = "heading", 1 if content[0] == "=" else 2
        paragraph.lines, paragraph.end, self.open = lines[definitions:], self.end, None
        return True

    def container_at(self, rest: str, indent: int, interrupts: bool) -> tuple[int, str] | None:
        if rest[indent] == ">":
            return _QUOTE, rest[indent + 1 :].removeprefix(" ")
        marker = _LIST_MARKER.match(rest, indent)
        if not marker or _is_rule(rest.strip(" ")):
            return None
        after = rest[marker.end() :]
        is_empty = not after.strip(" ")
        if interrupts and (is_empty or (marker[1] and int(marker[1]) != 1)):
            return None
        gap = 1 if is_empty or _indent(after) > 4 else _indent(after)
        return marker.end() + gap, after[gap:]

    def leaf(self, rest: str, matched: int, paragraph: Block | None) -> None:
        indent, content = _indent(rest), rest.strip(" ")
        atx = fence = html_end = None
        is_break = not content
        if content and indent < 4:
            atx, fence, is_break = _ATX.match(content), _FENCE.match(content), _is_rule(content)
            html_end = _html_end(content, paragraph is not None) if content[0] == "<" else None
        if paragraph and not (is_break or atx or fence or html_end is not None):
            self.add(paragraph, content)  # Possibly a lazy line, whose containers stay open.
            return
        del self.containers[matched:]
        self.open, self.fence, self.blank_code_lines = None, "", []
        if is_break:
            return
        if atx:
            heading = self.begin("heading")
            heading.level, self.open = len(atx[1]), None
            title = content[atx.end() :]
            bare = title.rstrip("#")
            heading.lines = [bare.rstrip(" ") if bare[-1:] in ("", " ") else title]
        elif fence:
            self.begin("code")
            self.fence, self.fence_indent = fence[0], indent
        elif html_end is not None:
            self.html_end = html_end
            self.add_html(self.begin("html"), rest)
        elif indent >= 4:
            self.add(self.begin("code"), rest[4:])
        else:
            self.add(self.begin("paragraph"), content)

    def begin(self, kind: str) -> Block:
        self.open = Block(kind, self.start, bool(self.containers))
        self.open.end = self.end
        self.blocks.append(self.open)
        return self.open

    def add(self, block: Block, content: str) -> None:
        block.lines.append(content)
        block.end = self.end

    def add_html(self, block: Block, rest: str) -> None:
        self.add(block, rest)
        if self.html_end and re.search(self.html_end, rest, re.I):
            self.open = None


def _html_end(content: str, in_paragraph: bool) -> str | None:
    for opening, closing in _HTML_BLOCKS:
        if re.match(opening, content, re.I):
            return closing
    return "" if not in_paragraph and re.match(_LONE_TAG, content[:2000], re.I) else None
