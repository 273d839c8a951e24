"""Java."""

from __future__ import annotations

from project_brain.citations.syntax import normalise
from project_brain.citations.syntax.finder import Finder, Rule
from project_brain.citations.syntax.language import Language, Quote
from project_brain.citations.syntax.statements import Cutter
from project_brain.citations.syntax.tokens import Token


def _lone_parameters(tokens: list[Token]) -> None:
    """Parentheses round a lambda's lone parameter."""
    for at, token in enumerate(tokens):
        is_lone = token.text == "(" and token.partner == at + 2 and normalise.is_closed(tokens, at)
        if is_lone and tokens[at + 3].text == "->" and not normalise.follows_operand(tokens, at):
            normalise.drop_pair(tokens, at)


_ANNOTATIONS = r"(?:@ (?!interface )WORD (?:\. WORD )*PARENS?)*"
_LEAD = (
    r"(?:@ (?!interface )WORD (?:\. WORD )*PARENS?|(?:public|protected|private|static|final|abstract"
    r"|sealed|non - sealed|strictfp|default|synchronized|native|transient|volatile) )*"
)
_TYPE = rf"GENERICS{_ANNOTATIONS}(?!new |else |return |case )WORD (?:<> |\[ |\. |(?<=\. )WORD |@ WORD )*"
_ANYWHERE = "file member local"

JAVA = Language(
    find=Finder(
        Cutter(at_braces=True, after_block="else catch finally . ,"),
        (
            Rule("package", "file", _ANNOTATIONS + "package (?P<name>.*) "),
            Rule("class", _ANYWHERE, _LEAD + "class (?P<name>WORD)", "member"),
            Rule("class", _ANYWHERE, _LEAD + "record (?P<name>WORD) GENERICSPARENS", "member"),
            Rule("type", _ANYWHERE, _LEAD + "(?:@ )?interface (?P<name>WORD)", "member"),
            Rule("type", _ANYWHERE, _LEAD + "enum (?P<name>WORD)", "enum"),
            Rule("function", "file member", r"ANY*?(?<![@.] )(?P<name>WORD) PARENS"),
            Rule("function", "member", _LEAD + r"(?!static )(?P<name>WORD) \{ "),
            Rule("function", "local", _LEAD + _TYPE + r"(?P<name>WORD) PARENS(?:\{|throws) "),
            Rule(
                "constant",
                "member",
                rf"(?=ANY*?final )(?=ANY*?static ){_LEAD}{_TYPE}(?P<name>WORD) (?:[\[=,] |$)",
                many=True,
            ),
            Rule("field", "member", rf"{_LEAD}{_TYPE}(?P<name>WORD) (?:[\[=,] |$)", many=True),
            Rule("constant", "enum", _ANNOTATIONS + "(?P<name>WORD)"),
        ),
        nested="{",
    ),
    directives=r"//(?=[^\n]*\\u+000[aAdD])[^\n]*",  # The escape ends the comment.
    operators=r"::|\.\.\.",
    quotes=(Quote('"""', style="block", multiline=True), Quote('"'), Quote("'", style="'")),
    normalisers=(
        normalise.split_strings("+"),
        normalise.trailing_commas(),
        normalise.comma_before_terminator,
        _lone_parameters,
        normalise.whole_parentheses(normalise.ASSIGNMENTS + " ( [ , -> return throw", "; ) ] } ,"),
    ),
)
