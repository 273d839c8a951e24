"""Go."""

from __future__ import annotations

from project_brain.citations.syntax import normalise
from project_brain.citations.syntax.finder import Finder, Rule
from project_brain.citations.syntax.language import Language, Quote, words
from project_brain.citations.syntax.statements import Cutter
from project_brain.citations.syntax.tokens import (
    CLOSE,
    DIRECTIVE,
    LITERALS,
    WORD,
    Token,
    terminator,
)

_UNFINISHED = words(
    "case chan const default defer else for func go goto if import interface map package range "
    "select struct switch type var"
)


def _layout(tokens: list[Token], text: str) -> list[Token]:
    """The specification's rule for semicolons."""
    laid: list[Token] = []
    last = terminator(0)
    for token in tokens:
        if token.starts_line and _can_end(last):
            laid.append(terminator(laid[-1].end))
            last = laid[-1]
        if token.text == "import" and text.startswith('import "C"', token.start):
            start = laid[-1].end if laid else 0  # The comment before it is C code.
            laid.append(
                Token(DIRECTIVE, "//" + text[start : token.start].strip(), token.start, token.start)
            )
        laid.append(token)
        last = last if token.kind == DIRECTIVE else token
    return laid


def _can_end(token: Token) -> bool:
    if token.kind == WORD:
        return token.text not in _UNFINISHED
    return token.kind == CLOSE or token.kind in LITERALS or token.text in ("++", "--")


def _closing_semicolons(tokens: list[Token]) -> None:
    for token, after in zip(tokens, tokens[1:]):
        if token.text == ";" and (after.kind == CLOSE or after is tokens[-1]):
            token.form = ""


_NAMES = "(?P<name>WORD(?: , WORD)*)"
_RECEIVER = r"\(\0(?:[^\0*\[]+\0(?![\[),]))?(?:\*\0)?(?P<owner>[^\0]+)\S* "
_TYPE = r"(?P<name>WORD) "

GO = Language(
    find=Finder(
        Cutter(peeks="(", has_generics=False, attaches_directives=True),
        (
            Rule("function", "file", f"func {_RECEIVER}(?P<name>WORD) "),
            Rule("function", "file", "func (?P<name>WORD) "),
            Rule("package", "file", r"type \(", "type-group"),
            Rule("package", "file", r"const \(", "const-group"),
            Rule("package", "file", r"var \(", "var-group"),
            Rule("type", "file", rf"type {_TYPE}BRACKETS?(?:struct|interface) ", "member"),
            Rule("type", "type-group", rf"{_TYPE}BRACKETS?(?:struct|interface) ", "member"),
            Rule("type", "file", "type " + _TYPE),
            Rule("type", "type-group", _TYPE),
            Rule("constant", "file", "const " + _NAMES),
            Rule("constant", "const-group", _NAMES, positional=True),
            Rule("variable", "file", "var " + _NAMES),
            Rule("variable", "var-group", _NAMES),
            Rule("function", "member", r"(?P<name>WORD) PARENS"),
            Rule("field", "member", _NAMES + r" [^.|\"]"),
        ),
    ),
    directives=r"//(?:go:|export |extern |line | \+build )[^\n]*",
    operators=r":=|<-|&\^=?|\.\.\.",
    quotes=(Quote('"'), Quote("'", style="'"), Quote("`", style="`", raw=True, multiline=True)),
    layout=_layout,
    normalisers=(
        _closing_semicolons,
        normalise.split_strings("+"),
        normalise.trailing_commas(),
        normalise.whole_parentheses(
            normalise.ASSIGNMENTS + " ( [ , return if switch", "; ) ] } , {"
        ),
    ),
)
