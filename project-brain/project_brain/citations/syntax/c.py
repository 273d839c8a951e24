"""C and C++, as one language: a header does not say which it is."""

from __future__ import annotations

from project_brain.citations.syntax import normalise
from project_brain.citations.syntax.finder import Finder, Rule
from project_brain.citations.syntax.language import NUMERAL, Language, Quote
from project_brain.citations.syntax.lexer import Lexer, Run, read_verbatim
from project_brain.citations.syntax.preprocessor import read_directive
from project_brain.citations.syntax.statements import Cutter


def _read_raw_string(lexer: Lexer, run: Run, start: int, end: int) -> int:
    closer = ")" + lexer.text[start : end - 1].partition('"')[2] + '"'
    at = lexer.text.find(closer, end)
    return read_verbatim(lexer, run, start, at + len(closer) if at >= 0 else len(lexer.text))


_ANYWHERE = "file member"
_BEFORE = r"(?:(?![=:{] |friend |using )\S+ )*?"
_NOT_A_FUNCTION = (
    r"(?!(?:__attribute__|__declspec|alignas|_Alignas|decltype|typeof|__typeof__|noexcept|throw"
    r"|explicit|requires|static_assert|_Static_assert|sizeof|asm|__asm__|_Pragma|operator) )"
)
_QUALIFIER = r"(?<!:: )(?:WORD GENERICS:: )*"
_PARAMETERS = r" GENERICS\((?!\0[*^]\0)"
_TAG = (
    r"(?:(?:WORD PARENS|BRACKETS|WORD )*?(?P<name>(?:WORD GENERICS:: )*WORD) GENERICS)??"
    r"(?:final )?(?:: (?:[^{ ]\S* )*)?\{ "
)
_DECLARED = r"(?P<name>(?:WORD GENERICS:: )*WORD) BRACKETS*"

C = Language(
    find=Finder(
        Cutter(
            at_braces=True,
            after_block=", { catch",
            block_marks="( namespace extern",
            attributes="__attribute__ __declspec alignas _Alignas",
            labels="public protected private signals slots Q_SIGNALS Q_SLOTS",
            peeks="( [",
        ),
        (
            Rule("macro", "file member enum", r"#define\0(?P<name>[^\0 ]+)"),
            Rule(
                "package",
                "file",
                _BEFORE + r"namespace (?P<name>WORD(?: :: WORD)*)?ANY*? ?\{ ",
                "file",
            ),
            Rule("package", "file", _BEFORE + r"extern \"\S* \{ ", "file"),
            Rule(
                "type", _ANYWHERE, _BEFORE + rf"enum (?:class |struct )?{_TAG}", "enum", also=True
            ),
            Rule(
                "class",
                _ANYWHERE,
                _BEFORE + rf"(?<!enum )(?:class|struct|union) {_TAG}",
                "member",
                also=True,
            ),
            Rule("type", _ANYWHERE, r"ANY*?typedef ANY*?\(\0(?:\w+\0)?[*^]\0(?P<name>\w+)"),
            Rule(
                "type", _ANYWHERE, r"ANY*?typedef ANY*?(?P<name>WORD) (?:BRACKETS|PARENS)*(?:,|$)"
            ),
            Rule("type", _ANYWHERE, _BEFORE + "(?:using|concept) (?P<name>WORD) = "),
            Rule(
                "function",
                _ANYWHERE,
                rf"{_BEFORE}(?P<name>{_QUALIFIER}operator (?:\(\0\) |(?:[^( ]\S* )+))\(",
            ),
            # A name in capitals is more likely a macro that stands before the real one.
            Rule(
                "function",
                _ANYWHERE,
                rf"{_BEFORE}(?P<name>{_QUALIFIER}(?:~ )?{_NOT_A_FUNCTION}(?![A-Z0-9_]+ )WORD){_PARAMETERS}",
            ),
            Rule(
                "function",
                _ANYWHERE,
                rf"{_BEFORE}(?P<name>{_QUALIFIER}(?:~ )?{_NOT_A_FUNCTION}WORD){_PARAMETERS}ANY*?\{{ ",
            ),
            Rule("more", "file", r"\{ "),  # The body of a function in the style before ANSI.
            Rule("constant", _ANYWHERE, rf"(?=ANY*?const(?:expr)? )ANY+?{_DECLARED}[={{] "),
            Rule("variable", "file", rf"ANY+?{_DECLARED}= "),
            Rule("variable", "file", rf"static ANY+?{_DECLARED}$"),
            Rule(
                "field",
                "member",
                rf"(?!friend |using )ANY+?(?<!struct )(?<!class ){_DECLARED}(?:[=,] |$)",
            ),
            Rule("constant", "enum", "(?P<name>WORD)", positional=True),
        ),
    ),
    comments=r"//(?:[^\n\\]|\\[\s\S]?)*|/\*[\s\S]*?(?:\*/|\Z)",
    numeral=NUMERAL + r"(?:'[0-9A-Fa-f]\w*)*",
    operators=r"::|<=>|\.\.\.",
    quotes=(Quote('"'), Quote("'", style="'")),
    readers=(("#", read_directive), (r'(?:u8|[uUL])?R"[^\s()\\]{0,16}\(', _read_raw_string)),
    normalisers=(
        normalise.split_strings(),
        normalise.trailing_commas(lambda tokens, opener: tokens[opener].text != "{"),
        normalise.whole_parentheses("= return", ";"),
    ),
)
