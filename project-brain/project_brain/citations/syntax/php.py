"""PHP. What lies outside its tags is output, and counts as it stands."""

from __future__ import annotations

import re

from project_brain.citations.syntax import normalise
from project_brain.citations.syntax.finder import Finder, Rule
from project_brain.citations.syntax.language import Language, Quote
from project_brain.citations.syntax.lexer import Lexer, Run, read_verbatim
from project_brain.citations.syntax.statements import Cutter
from project_brain.citations.syntax.tokens import ATOM, MARK

_OPENING_TAG = re.compile(r"<\?(?:php\b|=|(?=\s))|\Z", re.ASCII | re.IGNORECASE)


def _read_output(lexer: Lexer, run: Run, start: int, end: int) -> int:
    tag = _OPENING_TAG.search(lexer.text, start)
    assert tag
    run.add(MARK, ";", start, start)
    run.add(ATOM, "?>" + lexer.text[start : tag.end()], start, tag.end())
    return run.add(MARK, ";", tag.end(), tag.end())


def _read_heredoc(lexer: Lexer, run: Run, start: int, end: int) -> int:
    label = lexer.text[start:end].strip(" \t\f\n<'\"")
    closer = re.compile(rf"\n[ \t]*{label}\b|\Z", re.ASCII).search(lexer.text, end - 1)
    assert closer
    return read_verbatim(lexer, run, start, closer.end())


_LEAD = r"(?:# BRACKETS|(?:public|protected|private|static|final|abstract|readonly|var) PARENS?)*"
_ANYWHERE = "file member local"

PHP = Language(
    find=Finder(
        Cutter(at_braces=True, has_generics=False, peeks="("),
        (
            Rule("package", "file", r"namespace (?P<name>WORD(?: \\ WORD)*)?", "file"),
            Rule("class", _ANYWHERE, _LEAD + "class (?P<name>WORD)", "member"),
            Rule("type", _ANYWHERE, _LEAD + "(?:interface|trait|enum) (?P<name>WORD)", "member"),
            Rule("function", _ANYWHERE, _LEAD + "function (?:& )?(?P<name>WORD)"),
            Rule("constant", "file member", _LEAD + "const ANY*?(?P<name>WORD) = ", many=True),
            Rule("constant", "file local", r"define \(\0\"(?P<name>\w+)\0"),
            Rule("constant", "member", _LEAD + "case (?P<name>WORD)"),
            Rule("field", "member", r"ANY+?\$(?P<name>\S+)"),
        ),
        nested="{",
    ),
    comments=r"(?://|#(?!\[))(?:[^\n?]|\?(?!>))*|/\*[\s\S]*?(?:\*/|\Z)",
    operators=r"===|!==|<=>|\*\*=?|\?\?=?|\?->|::|\.\.\.|\.=",
    quotes=(
        Quote(r"""'(?=[^'"\\$]{0,2000}')|"(?=[^'"\\$]{0,2000}")""", multiline=True),
        Quote("'", style="single r", multiline=True),
        Quote('"', style="double r", multiline=True, hole=r"\{(?=\$)"),
        Quote("`", style="`r", multiline=True),
    ),
    readers=(
        (r"\?>|(?<![\s\S])(?=[\s\S])", _read_output),
        (r"""<<<[ \t]*['"]?\w+['"]?\n""", _read_heredoc),
    ),
    normalisers=(
        normalise.trailing_commas(),
        normalise.whole_parentheses("= return", ";", ", ; and or xor"),
    ),
)
