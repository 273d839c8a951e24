"""Kotlin."""

from __future__ import annotations

from itertools import takewhile

from project_brain.citations.syntax import normalise
from project_brain.citations.syntax.finder import Finder, Rule
from project_brain.citations.syntax.language import NAME, Language, Quote, words
from project_brain.citations.syntax.lexer import read_nested_comment
from project_brain.citations.syntax.statements import Cutter
from project_brain.citations.syntax.terminators import LineBreaks
from project_brain.citations.syntax.tokens import Token

_LEAVES_HEADER = words("{ } ( ) class fun val var object interface")


def _continues(tokens: list[Token], at: int) -> bool:
    return _follows_type_parameters(tokens, at) or _is_primary_constructor(tokens, at)


def _follows_type_parameters(tokens: list[Token], at: int) -> bool:
    """A name on the line under `fun <T>`."""
    behind = [token.text for token in reversed(tokens[max(0, at - 60) : at])]
    header = list(takewhile(lambda text: text not in _LEAVES_HEADER, behind))
    is_generic = header[:1] == [">"] and header[-1] == "<"
    return is_generic and behind[len(header) : len(header) + 1] == ["fun"]


def _is_primary_constructor(tokens: list[Token], at: int) -> bool:
    """One on a line of its own, under the class's name."""
    behind = reversed(tokens[max(0, at - 12) : at])
    if next((token.text for token in behind if token.text in _LEAVES_HEADER), "") != "class":
        return False
    ahead = (token.text for token in tokens[at : at + 12])
    return "constructor" in takewhile(lambda text: text not in _LEAVES_HEADER, ahead)


_LEAD = (
    r"(?:@ (?:WORD : )?(?:BRACKETS|WORD (?:\. WORD )*GENERICSPARENS?)|context PARENS"
    r"|(?:public|protected|private|internal|open"
    r"|final|abstract|sealed|data|inner|value|annotation|override|lateinit|suspend|inline"
    r"|infix|operator|tailrec|external|expect|actual) )*"
)
_NAME = r"(?P<name>WORD|`\S+) "
_RECEIVER = r"GENERICS(?:(?:(?:WORD \. )*(?P<owner>WORD) GENERICS|PARENS)(?:\? )?\??\. )?"
_ANYWHERE = "file member local"

KOTLIN = Language(
    find=Finder(
        Cutter(),
        (
            Rule("lead", "file member", _LEAD + "$"),
            Rule("package", "file", "package (?P<name>.*) "),
            Rule("type", _ANYWHERE, _LEAD + "enum class " + _NAME, "enum"),
            Rule(
                "package",
                "member",
                _LEAD + "companion object (?P<name>WORD)?",
                "member",
                name="Companion",
            ),
            Rule("class", _ANYWHERE, _LEAD + "(?:class|object) " + _NAME, "member"),
            Rule("type", _ANYWHERE, _LEAD + "(?:fun )?interface " + _NAME, "member"),
            Rule("type", _ANYWHERE, _LEAD + "typealias " + _NAME),
            Rule("function", _ANYWHERE, _LEAD + "fun " + _RECEIVER + _NAME + "PARENS"),
            Rule("function", "member", _LEAD + "(?P<name>constructor|init) "),
            Rule("constant", "file member", rf"{_LEAD}const {_LEAD}val {_NAME}"),
            Rule("variable", "file", _LEAD + "va[lr] " + _RECEIVER + _NAME),
            Rule("field", "member", _LEAD + "va[lr] " + _RECEIVER + _NAME),
            Rule("more", "file member", _LEAD + r"[gs]et (?:\(|$)"),
            Rule("more", "file member", r"(?:\(|else) "),
            Rule("constant", "enum", _LEAD + _NAME + r"(?:[({] |$)"),
        ),
        nested="{",
        may_be_operator=normalise.follows_operand,  # Any name can be an infix function's.
    ),
    comments=r"//[^\n]*",
    name=rf"{NAME}|`[^`\n]{{1,300}}`",
    operators=r"===|!==|::|\?[.:]|\.\.<?",
    quotes=(
        Quote('"""', style="raw", raw=True, multiline=True, hole=r"\$\{"),
        Quote('"', hole=r"\$\{"),
        Quote("'", style="'"),
    ),
    readers=((r"/\*", read_nested_comment),),
    layout=LineBreaks(
        unfinished="as in is else by to and or xor throw where public protected private internal "
        "override fun val var class interface",
        postfix="++ -- > ! ? *",
        continuing="as else catch finally where by",
        starting="++ -- ! @ ( [ + - ::",
        headers="if for while",
        restricted="return",
        continues=_continues,
    ),
    normalisers=(
        normalise.spare_terminators,
        normalise.trailing_commas(),
        normalise.comma_before_terminator,
        normalise.whole_parentheses(normalise.ASSIGNMENTS + " ( [ return", "; ) ] } ,"),
    ),
)
