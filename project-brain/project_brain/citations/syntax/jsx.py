"""Read a JSX element as one token. Its text is not code: it may hold `//` or an apostrophe."""

from __future__ import annotations

import re

from project_brain.citations.syntax.language import LETTER
from project_brain.citations.syntax.lexer import Lexer, Run
from project_brain.citations.syntax.tokens import ATOM, STYLE_END

_TAG = rf"{LETTER}[^\s<>/{{}}()=,;'\"]*"
_OPENING = re.compile(
    rf"<(?:>|(?!const\s)(?P<name>{_TAG})(?<!:)(?:(?P<bare>\s*>)|\s*[/<{{]|\s+(?!extends\s+[^=>/]){LETTER}))",
    re.ASCII,
)
_IN_TAG = re.compile(
    r"""\s*(?:(?P<comment>//[^\n]*|/\*[\s\S]*?(?:\*/|\Z))|(?P<string>"[^"]*"|'[^']*')"""
    r"""|(?P<part>/>|=>|[^\s<>/{="']+|[\s\S]|\Z))""",
    re.ASCII,
)
_CHILD_END = re.compile(r"[<{]|\Z")
_VERBATIM = re.compile(r"<(?:pre|textarea)[ \t\n>]")  # A browser shows every space in these.
_SPACE = f'"{STYLE_END} '


def read_element(lexer: Lexer, run: Run, start: int) -> int:
    """Gives 0 if the `<` at `start` opens type parameters instead."""
    text = lexer.text
    opening = _OPENING.match(text, start)
    if opening is None or (opening["bare"] and opening["name"] not in _closed_tags(lexer)):
        return 0
    parts: list[str] = []
    at, depth, is_verbatim = start, 0, False
    while at < len(text):
        is_closing = text.startswith("</", at)
        is_verbatim = is_verbatim or bool(_VERBATIM.match(text, at))
        at = _tag(lexer, at + 1, parts)
        depth += -1 if is_closing else parts[-1] != "/>"
        if depth <= 0:
            break
        at = _children(lexer, at, parts, is_verbatim)
    return run.add(ATOM, "<" + "\0".join(parts), start, at)


def _closed_tags(lexer: Lexer) -> set[str]:
    if "closed tags" not in lexer.memo:
        lexer.memo["closed tags"] = set(re.findall(rf"</\s*({_TAG})", lexer.text, re.ASCII))
    return lexer.memo["closed tags"]


def _tag(lexer: Lexer, at: int, parts: list[str]) -> int:
    parts.append("<")
    angles = 1
    while angles and at < len(lexer.text):
        found = _IN_TAG.match(lexer.text, at)
        assert found
        part, at = found["part"], found.end()
        if found["string"]:
            parts.append('"' + found["string"][1:-1])
        elif found["comment"]:
            lexer.comments.append(found.span("comment"))
        elif part == "{":
            hole, at = lexer.hole(at, "}")
            parts.append(hole)
        elif part:
            angles += (part == "<") - (part in (">", "/>"))
            parts.append(part)
    return at


def _children(lexer: Lexer, at: int, parts: list[str], is_verbatim: bool) -> int:
    """Up to the next tag. Spacing counts only as JSX renders it, and `{" "}` is a space."""
    pending = ""
    while True:
        found = _CHILD_END.search(lexer.text, at)
        assert found
        pending += _rendered(lexer.text[at : found.start()])
        hole, at = lexer.hole(found.end(), "}") if found[0] == "{" else ("", found.start())
        if found[0] == "{" and hole[1:-1] in ("", _SPACE):
            pending += " " * bool(hole[1:-1])
            continue
        parts += filter(None, (pending if is_verbatim else re.sub(" +", " ", pending), hole))
        pending = ""
        if not hole:
            return at


def _rendered(text: str) -> str:
    if "\n" not in text:
        return text
    first, *middle, last = text.split("\n")
    lines = (first.rstrip(" \t"), *(line.strip(" \t") for line in middle), last.lstrip(" \t"))
    return " ".join(filter(None, lines))
