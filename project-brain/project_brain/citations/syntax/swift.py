"""Swift."""

from __future__ import annotations

from project_brain.citations.syntax import normalise
from project_brain.citations.syntax.finder import Finder, Rule
from project_brain.citations.syntax.language import NAME, Language, Quote, words
from project_brain.citations.syntax.lexer import read_nested_comment, read_verbatim
from project_brain.citations.syntax.preprocessor import read_directive
from project_brain.citations.syntax.statements import Cutter
from project_brain.citations.syntax.terminators import LineBreaks
from project_brain.citations.syntax.tokens import Token


def _is_subtraction(tokens: list[Token], at: int) -> bool:
    """A sign touches its operand."""
    return tokens[at].text == "-" and tokens[at].end < tokens[min(at + 1, len(tokens) - 1)].start


_LEAD = (
    r"(?:@ WORD (?:\. WORD )*GENERICSPARENS?|(?:public|private|fileprivate|internal|package|open"
    r"|final|static|class|override|required|convenience|mutating|nonmutating|lazy|weak|unowned"
    r"|dynamic|optional|indirect|nonisolated|isolated|distributed|prefix|postfix|infix|consuming"
    r"|borrowing) PARENS?)*"
)
_NAME = r"(?P<name>WORD|`\S+) "
_PREFIXES = words("some any each repeat inout sending consume copy unsafe throw")
_ANYWHERE = "file member local"

SWIFT = Language(
    find=Finder(
        Cutter(),
        (
            Rule("lead", "file member", _LEAD + "$"),
            Rule("more", "file member", r"[(.] |async (?!let )"),
            Rule(
                "function",
                _ANYWHERE,
                _LEAD + r"func (?P<name>WORD|`\S+|(?:(?!<> )[^( ]+ )+?(?=\(|<> |< WORD))",
            ),
            Rule("function", "member", _LEAD + "(?P<name>init|deinit|subscript) "),
            Rule("constant", "file", _LEAD + "let " + _NAME, many=True),
            Rule("variable", "file", _LEAD + "var " + _NAME, many=True),
            Rule("field", "member", _LEAD + "(?:let|var) " + _NAME, many=True),
            Rule("class", _ANYWHERE, _LEAD + "(?:class|actor) (?!let |var )" + _NAME, "member"),
            Rule("type", _ANYWHERE, _LEAD + "(?:struct|enum|protocol) " + _NAME, "member"),
            Rule("type", _ANYWHERE, _LEAD + "(?:typealias|associatedtype) " + _NAME),
            Rule("impl", "file", _LEAD + r"extension (?P<name>WORD(?: \. WORD)*)", "member"),
            Rule("package", "file", _LEAD + "extension ", "member"),
            Rule("constant", "member", _LEAD + "case " + _NAME, many=True),
        ),
        nested="{",
        may_be_operator=lambda tokens, at: tokens[at].text in _PREFIXES,
    ),
    comments=r"//(?! *swift-tools-version)[^\n]*",
    directives=r"// *swift-tools-version[^\n]*",
    name=rf"#?{NAME}|`[^`\n]{{1,300}}`",
    operators=r"===|!==|\?\?|\.\.[.<]",
    quotes=(
        Quote('"""', style="block", multiline=True, hole=r"\\\("),
        Quote('"', hole=r"\\\("),
        # Unbounded, a row of `#` would be read again from each.
        Quote('#{1,64}"(?:""(?=\n))?', style=None, raw=True, multiline=True),
        Quote("#{1,64}/", style=None, raw=True, multiline=True),
    ),
    readers=(
        (r"/\*", read_nested_comment),
        (r"(?<=fix operator )[^\s:]+", read_verbatim),  # An operator that is being declared.
        (r"#(?=(?:if|else|elseif|endif)\b)", read_directive),
        # A regular expression.
        (r"(?<![^\s(\[,:])/(?![\s/=),])(?:[^\\/\n]|\\.){1,500}(?<! )/(?![/*])", read_verbatim),
    ),
    layout=LineBreaks(
        unfinished="as is in else if guard while try await where case public private fileprivate "
        "internal static final override mutating return func let var struct enum protocol extension",
        postfix="> ! ? ?? ...",
        continuing="as is in else catch where throws rethrows async",
        starting="! @ ( [ -",
        continues=_is_subtraction,
    ),
    normalisers=(
        normalise.spare_terminators,
        normalise.trailing_commas(),
        normalise.whole_parentheses("= return", "; }", ", ; :"),
    ),
)
