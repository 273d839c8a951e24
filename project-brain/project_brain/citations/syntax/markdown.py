"""Markdown: a heading names its section, and only the wrapping of prose is formatting."""

from __future__ import annotations

import re

from project_brain.citations.syntax.declaration import Declaration
from project_brain.citations.syntax.language import Language
from project_brain.citations.syntax.lexer import Lexer, Run
from project_brain.citations.syntax.tokens import ATOM, MARK, WORD, Token
from project_brain.markdown.commonmark import Block, blocks

_FRONTMATTER = re.compile(r"---[ \t]*\n(?:[^\n]*\n)*?---[ \t]*(?:\n|\Z)")
_HEADING = "heading"
# Spacing counts inside inline code, and so does the break before a table's row or a quoted line.
_WORD = re.compile(r"\n(?= {0,8}[|>])|(?:`[^`\n]*`|[^ \t\n])+")


def _read_document(lexer: Lexer, run: Run, start: int, end: int) -> int:
    text = lexer.text
    header = _FRONTMATTER.match(text)
    at = 0
    for block in blocks(text, header.end() if header else 0):
        _add_lines(run, text, at, block.start)
        at = block.end
        if block.kind == "heading":
            _add_heading(run, block)
        elif block.kind == "paragraph":
            _add_paragraph(run, text, block)
        else:
            _add_lines(run, text, block.start, block.end, "[^\n]*\n|[^\n]+")
    _add_lines(run, text, at, len(text))
    return len(text)


def _add_lines(run: Run, text: str, start: int, end: int, line: str = "[^\n]+") -> None:
    for found in re.compile(line).finditer(text, start, end):
        if found[0].strip(" \t"):
            run.add(ATOM, found[0].rstrip(" \t\n") + "\n", *found.span())


def _add_heading(run: Run, block: Block) -> None:
    title = re.sub("[ \t\n]+", " ", block.text).strip(" ")
    run.add(_HEADING, f"{'#' * block.level} {title}", block.start, block.end)


def _add_paragraph(run: Run, text: str, block: Block) -> None:
    """Its indentation counts, since that says which list it is in."""
    source = text[block.start : block.end]
    indent = source[: len(source) - len(source.lstrip(" \t"))]
    run.add(MARK, "\n" + indent, block.start, block.start)
    for found in _WORD.finditer(text, block.start, block.end):
        run.add(WORD, found[0], *found.span())


def _find(tokens: list[Token], text: str) -> list[Declaration]:
    found: list[Declaration] = []
    sections: list[tuple[int, Declaration]] = []
    for at, token in enumerate(tokens):
        if token.kind == _HEADING:
            marks, _, title = token.text.partition(" ")
            while sections and sections[-1][0] >= len(marks):
                section = sections.pop()[1]
                section.spans = [(section.spans[0][0], at - 1)]
            sections.append(
                (len(marks), Declaration(title, _HEADING, None, [(at, len(tokens) - 2)]))
            )
            found += [sections[-1][1]] if title else []
    return found


MARKDOWN = Language(find=_find, readers=((r"(?=[\s\S])", _read_document),))
