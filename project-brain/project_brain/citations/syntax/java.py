"""Java."""

from __future__ import annotations

from project_brain.citations.syntax import normal
from project_brain.citations.syntax.finder import Finder, Rule
from project_brain.citations.syntax.language import Language, Quote
from project_brain.citations.syntax.statements import Cutter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.citations.syntax.tokens import Token


def _optional_marks(tokens: list[Token]) -> None:
    """Parentheses round a lambda's lone parameter, and a comma after an enum's last constant."""
    for at, token in enumerate(tokens[1:-1], 1):
        if token.text == "," and tokens[at + 1].text == ";":
            token.form = ""
        elif token.text == "->" and tokens[at - 1].text == ")" and tokens[at - 1].partner == at - 3:
            normal.drop_pair(tokens, at - 3)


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
    operators=r"::|\.\.\.",
    quotes=(Quote('"""', style="block", multiline=True), Quote('"'), Quote("'", style="'")),
    normalisers=(
        normal.split_strings("+"),
        normal.trailing_commas(),
        _optional_marks,
        normal.whole_parentheses(normal.ASSIGNMENTS + " ( [ , -> return throw", "; ) ] } ,"),
    ),
)
