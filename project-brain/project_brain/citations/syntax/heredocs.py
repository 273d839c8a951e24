"""Here-documents, whose bodies start on the line after the one that opens them."""

from __future__ import annotations

from project_brain.citations.syntax.tokens import ATOM

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

    from project_brain.citations.syntax.lexer import Lexer, Run

BODY = "<<body "


def read_opener(lexer: Lexer, run: Run, found: re.Match[str]) -> int:
    """Gives 0 for a shift: no line of the file would close it."""
    opener = found[0].lstrip(" \t\f")
    label = opener.lstrip("<-~ \t\\").strip("'\"`")
    if "lines" not in lexer.memo:
        lexer.memo["lines"] = {line.strip(" \t") for line in lexer.text.split("\n")}
    if label not in lexer.memo["lines"]:
        return 0
    lexer.pending.append((label, opener[2] in "-~"))
    return run.add(ATOM, opener.replace("<< ", "<<"), found.end() - len(opener), found.end())


def read_bodies(lexer: Lexer, run: Run, found: re.Match[str]) -> int:
    """At a line break: the bodies that are due, as the last token of the line before."""
    text, start = lexer.text, found.end()
    if not lexer.pending:
        run.at_line_start = True
        return start
    end = start - 1
    for label, may_be_indented in lexer.pending:
        while end < len(text):
            line_start = end + 1
            end = text.find("\n", line_start) % (len(text) + 1)
            line = text[line_start:end]
            if (line.lstrip(" \t") if may_be_indented else line) == label:
                break
    lexer.pending.clear()
    return run.add(ATOM, BODY + text[start:end], start, max(start, end))
