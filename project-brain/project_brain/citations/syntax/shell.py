"""Shell: a word runs to the next blank or operator, quotes and expansions included."""

from __future__ import annotations

import re

from project_brain.citations.syntax import heredocs, normalise
from project_brain.citations.syntax.finder import Finder, Rule
from project_brain.citations.syntax.language import Language, Quote, words
from project_brain.citations.syntax.lexer import Lexer, Run
from project_brain.citations.syntax.statements import Cutter
from project_brain.citations.syntax.tokens import CLOSE, MARK, OPEN, STRING, WORD, Token, terminator

_PLAIN = r"""(?:[^\s|&;()<>'"`\\$]|\\[^\n]|\$(?![({']))"""
_PIECES = rf"""{_PLAIN}+|\\\n(?=\S)|\$[({{']|['"`]"""
_PIECE = re.compile(_PIECES + r"|(?<=[?*+@!])\((?!\))", re.ASCII)  # As in `@(a|b)`.
_REGEX_PIECE = re.compile(_PIECES + r"|[(|]", re.ASCII)
_BLANKS = re.compile(r"(?:[ \t]|\\\n)*")
_EXPANSION = r"\$\("
_QUOTING = r'\$\{[^{}"\n]{0,200}"[^{}\n]{0,200}\}'  # As in "${a:-"b c"}".
_QUOTES = {
    "'": Quote("", "'", style="single", raw=True, multiline=True),
    "$'": Quote("", "'", style="escaped r", multiline=True),
    '"': Quote("", '"', style="double r", multiline=True, hole=_EXPANSION, kept=_QUOTING),
    "`": Quote("", "`", style="`r", multiline=True),
    "${": Quote("", "}", style="parameter", multiline=True, hole=_EXPANSION),
    "(": Quote("", ")", style="pattern r", multiline=True),
}
_NESTS = {"${": "{", "(": "("}
_CLOSER_OF = {"if": "fi", "case": "esac", "[[": "]]"} | dict.fromkeys(
    ("for", "select", "while", "until"), "done"
)
_BEFORE_COMMAND = words("; ;; & && || | |& ( ) { if elif while until then do else ! time")
_BEFORE_CLOSER = words("; ;; ;& ;;& & } ) fi done esac ]]")
_UNFINISHED = words("; ;; && || | |& (")


def _read_word(lexer: Lexer, run: Run, start: int, end: int) -> int:
    end = _add_word(lexer, run, start, _PIECE)
    blanks = _BLANKS.match(lexer.text, end)
    if end and blanks and run.back().text == "=~":
        return _add_word(lexer, run, blanks.end(), _REGEX_PIECE) or end
    return end


def _add_word(lexer: Lexer, run: Run, start: int, pattern: re.Pattern[str]) -> int:
    at, pieces = start, []
    while piece := pattern.match(lexer.text, at):
        content, at = piece[0], piece.end()
        if content == "$(":
            content, at = lexer.hole(at, ")")
        elif content in _QUOTES:
            content, at = lexer.string(_QUOTES[content], "", at, _NESTS.get(content, ""))
            content = _alike_in_any_quotes(content) + "\x04"
        pieces.append("" if content == "\\\n" else content)
    word = "".join(pieces)
    return run.add(STRING if word.startswith('"') else WORD, word, start, at) if word else 0


def _alike_in_any_quotes(string: str) -> str:
    is_plain = string.startswith('"single') and not re.search(r"[$`\\!\"]", string[1:])
    return string.replace("single", "double r", 1) if is_plain else string


def _layout(tokens: list[Token], text: str) -> list[Token]:
    """End commands at line breaks. Braces are brackets only where a command could stand."""
    laid = [terminator(0)] * 2
    for token, after in zip(tokens, [*tokens[1:], laid[0]]):
        before, earlier = laid[-1], laid[-2]
        is_keyword = before.text in ("{", "then", "do", "else") and earlier.text in _BEFORE_COMMAND
        is_header = (earlier.text, before.text) == ("(", ")") or earlier.text == "function"
        starts_body = is_header and (token.text in ("{", "(") or token.text in _CLOSER_OF)
        is_unfinished = before.text in _UNFINISHED or is_keyword or starts_body
        if token.starts_line and not is_unfinished:
            before = terminator(before.end)
            laid.append(before)
        if token.text == "{" and (before.text in _BEFORE_COMMAND or after.starts_line):
            token.kind = OPEN
        elif starts_body and token.kind == WORD:
            token.kind = OPEN
        elif token.text == "}" and before.text in _BEFORE_CLOSER:
            token.kind = CLOSE
        elif token.kind in (MARK, OPEN) and token.text[0] in "<>(" and before.end == token.start:
            if before.text[-1].isdigit() or before.text[-1] in "=<>(}":  # `2>x` is not `2 >x`.
                token.form = "joined " + token.text
        laid.append(token)
    _unpair_patterns(laid)
    _close_bare_bodies(laid)
    return laid[2:]


def _unpair_patterns(tokens: list[Token]) -> None:
    """The parenthesis that ends a pattern of a `case` does not close a subshell."""
    opened: list[str] = []
    for before, token in zip(tokens, tokens[1:]):
        if token.text == "(" or (token.text == "case" and before.text in _BEFORE_COMMAND):
            opened.append(token.text)
        elif opened and (opened[-1], token.text) in (("(", ")"), ("case", "esac")):
            opened.pop()
        elif opened and token.text == ")":
            token.kind = MARK


def _close_bare_bodies(tokens: list[Token]) -> None:
    """A function's body may be any compound command, as in `f() if a; then b; fi`."""
    opened: list[Token] = []
    for before, token in zip(tokens, tokens[1:]):
        if token.text in _CLOSER_OF and (token.kind == OPEN or before.text in _BEFORE_COMMAND):
            opened.append(token)
        elif opened and token.text == _CLOSER_OF[opened[-1].text]:
            is_keyword = token.text == "]]" or before.text in _BEFORE_CLOSER
            if is_keyword and opened.pop().kind == OPEN:
                token.kind = CLOSE


_KEYWORDS = "(?:(?:then|else|do) )?"

SHELL = Language(
    find=Finder(
        Cutter(has_generics=False, peeks="("),
        (
            Rule("function", "file local", _KEYWORDS + r"function (?P<name>\S+)"),
            Rule("function", "file local", _KEYWORDS + r"(?P<name>[^\s=\"]+) \(\0\) "),
            Rule(
                "variable",
                "file",
                r"(?:(?:readonly|export|declare|typeset) (?:-\w+ )*)?(?P<name>\w+)\+?=",
            ),
        ),
        nested="{",
    ),
    comments=r"#[^\n]*",
    directives=r"\A#![^\n]*",
    operators=r";;&?|;&|\|&|<<<|>>|[<>]&|&>>?|>\||<>|[<>]",
    readers=(
        (r"\n", heredocs.read_bodies),
        (
            r"""(?<!<)<<-?[ \t]*(?:\\?[\w.!-]+|'[^'\n]{1,80}'|"[^"\n]{1,80}")""",
            heredocs.read_opener,
        ),
        (r"(?=[^\s|&;()<>#\\]|\\[^\n])", _read_word),
    ),
    layout=_layout,
    normalisers=(normalise.spare_terminators,),
)
