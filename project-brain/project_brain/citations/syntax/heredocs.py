"""Here-documents, whose bodies start on the line after the one that opens them."""

from __future__ import annotations

from project_brain.citations.syntax.lexer import Lexer, Run
from project_brain.citations.syntax.tokens import ATOM

BODY = "<<body "


def read_opener(lexer: Lexer, run: Run, start: int, end: int) -> int:
    """Gives 0 for a shift: no line of the file would close it."""
    opener = lexer.text[start:end]
    label = opener.lstrip("<-~ \t\\").strip("'\"`")
    if "lines" not in lexer.memo:
        lexer.memo["lines"] = {line.strip(" \t") for line in lexer.text.split("\n")}
    if label not in lexer.memo["lines"]:
        return 0
    lexer.pending.append((label, opener[2] in "-~"))
    return run.add(ATOM, opener.replace("<< ", "<<"), start, end)


def read_bodies(lexer: Lexer, run: Run, start: int, end: int) -> int:
    """At a line break: the bodies that are due, as the last token of the line before."""
    if not lexer.pending:
        run.at_line_start = True
        return end
    text, first, last = lexer.text, end, start
    for label, may_be_indented in lexer.pending:
        while last < len(text):
            line_start = last + 1
            last = text.find("\n", line_start) % (len(text) + 1)
            line = text[line_start:last]
            if (line.lstrip(" \t") if may_be_indented else line) == label:
                break
    lexer.pending.clear()
    return run.add(ATOM, BODY + text[first:last], first, max(first, last))
