"""Ruby: keywords that act as brackets, and spacing that tells an argument from an operator."""

from __future__ import annotations

import re

from project_brain.citations.syntax import heredocs, normalise
from project_brain.citations.syntax.finder import Finder, Rule
from project_brain.citations.syntax.language import NAME, Language, Quote, words
from project_brain.citations.syntax.lexer import Lexer, Run
from project_brain.citations.syntax.statements import Cutter
from project_brain.citations.syntax.tokens import (
    ATOM,
    CLOSE,
    CLOSER_OF,
    LITERALS,
    MARK,
    OPEN,
    STYLE_END,
    WORD,
    Token,
    outermost,
    terminator,
)

_BLOCKS = words("def class module case begin do for")
_LOOPS = words("while until for")
_CONDITIONALS = words("if unless while until")
_BEFORE_OPERAND = _CONDITIONALS | words("and or not when in then else elsif case do begin ensure")
_HOLE = r"#\{"
_AMBIGUOUS = words("( [ - + * ** & :: : ?")


def _expects_operand(lexer: Lexer, run: Run, start: int) -> bool:
    """Also after a method's name, for `puts /x/` but not for `a / x` or `a/x`."""
    last = run.back()
    if last.text in ("def", ".", "&.", ":") and (last.text != ":" or last.start > run.back(2).end):
        return last.text == ":" and last.end < start
    if run.at_line_start or last.kind in (MARK, OPEN) or last.text in _BEFORE_OPERAND:
        return True
    if last.text == "return":
        return True
    is_argument = last.end < start and lexer.text[start + 1 : start + 2] not in (" ", "=", "\n")
    return last.kind == WORD and last.text[0] not in "@$:" and is_argument


def _read_literal(lexer: Lexer, run: Run, start: int, end: int) -> int:
    """A regular expression, a `%` literal or a `?c` character."""
    opener = lexer.text[start:end]
    if not _expects_operand(lexer, run, start):
        return 0
    if opener[0] == "?":
        return run.add(ATOM, opener, start, end)
    closer = CLOSER_OF.get(opener[-1], opener[-1])
    hole = "" if opener[1:2] in ("q", "w", "i", "s") else _HOLE
    quote = Quote("", closer, style="r" + opener, multiline=True, hole=hole)
    content, end = lexer.string(quote, "", end, opener[-1] * (closer != opener[-1]))
    return run.add(ATOM, content, start, end)


def _layout(tokens: list[Token], text: str) -> list[Token]:
    """End statements at line breaks, and turn the keywords of blocks into brackets."""
    laid = [terminator(0)]
    opened: list[str] = []
    loop_header = def_header = 0  # How many brackets were open at its start, while one is read.
    for at, token in enumerate(tokens):
        before = laid[-1]
        in_list = opened and opened[-1] in ("(", "[") and token.kind == CLOSE
        ends_line = token.starts_line and not in_list and _can_end(laid)
        ends_parameters = before.text == ")" and 0 < def_header == len(opened)
        if (ends_line or ends_parameters) and token.text not in (".", "&."):
            before = terminator(before.end)
            laid.append(before)
        if before.text == ";":
            loop_header = loop_header if len(opened) > loop_header else 0
            def_header = def_header if len(opened) > def_header else 0
        if (
            token.kind == WORD
            and _is_keyword(tokens, at, before, text)
            and not _names_methods(laid)
        ):
            if token.text == "end":
                token.kind = CLOSE
            elif token.text == "do" and 0 < loop_header == len(opened):
                loop_header = 0
            elif _opens_block(tokens, at, before):
                token.kind = OPEN
                loop_header = len(opened) + 1 if token.text in _LOOPS else loop_header
                def_header = len(opened) + 1 if token.text == "def" else def_header
        if token.kind == OPEN:
            opened.append(token.text)
        elif token.kind == CLOSE:
            del opened[-1:]
        if before.kind == WORD and token.text in _AMBIGUOUS and before.end < token.start:
            _mark_spacing(token, before, text)
        laid.append(token)
    return laid[1:]


def _mark_spacing(token: Token, before: Token, text: str) -> None:
    """`f -1` passes an argument and `f - 1` subtracts; `f (a).b` is not `f(a).b`."""
    if before.text not in _BEFORE_OPERAND and (
        token.kind == OPEN or text[token.end : token.end + 1] != " "
    ):
        token.form = " " + token.text


def _can_end(laid: list[Token]) -> bool:
    last = laid[-1]
    if last.kind == MARK:  # As in `1..` and `alias a <<`.
        return last.text in ("..", "...", "*") or _names_methods(laid)
    if last.kind == OPEN:
        return last.text == "begin"
    return last.kind in LITERALS or last.text not in ("and", "or", "not")


def _names_methods(laid: list[Token]) -> bool:
    """Within `alias eql? ==`, operators and keywords are only names."""
    for token in reversed(laid[-5:]):
        if token.text in (";", "alias", "undef"):
            return token.text != ";" and token.starts_line
    return False


def _is_keyword(tokens: list[Token], at: int, before: Token, text: str) -> bool:
    end = tokens[at].end
    is_label = text[end : end + 1] == ":" and text[end : end + 2] != "::"
    return not is_label and before.text not in (".", "&.", "::", "def")


def _opens_block(tokens: list[Token], at: int, before: Token) -> bool:
    word = tokens[at].text
    if word in _CONDITIONALS:  # Otherwise it modifies the statement before it.
        return before.kind in (MARK, OPEN) or before.text in _BEFORE_OPERAND
    return word in _BLOCKS and not (word == "def" and _is_endless(tokens, at))


def _is_endless(tokens: list[Token], at: int) -> bool:
    """`def size = 3` and `def twice(x) = x * 2` have no `end`."""
    header = tokens[at + 1 : at + 80]
    header = header[2:] if len(header) > 2 and header[1].text == "." else header
    depth = 0
    for before, token in zip(header, header[1:]):
        if not depth and token.text != "(":
            return token.text == "=" and (before.end < token.start or before.text == ")")
        depth += (token.text == "(") - (token.text == ")")
    return False


def _quote_style(tokens: list[Token]) -> None:
    for token in tokens:
        if token.text.startswith(f'"single r{STYLE_END}') and not re.search(
            r"\\|#[{$@]", token.text
        ):
            token.form = token.form.replace("single", "double", 1)


def _unpacks(tokens: list[Token], opener: int) -> bool:
    """The comma of `|(a,), b|` takes the first of a list."""
    return tokens[opener].text == "(" and tokens[opener - 1].text in ("|", ",", ";")


def _open_patterns(tokens: list[Token]) -> None:
    """Restore the last comma of a pattern: `in [a,]` matches longer lists too."""
    stop = brackets = 0
    for at, token in enumerate(tokens):
        brackets += (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))
        if at < stop:
            token.form = token.form or token.text * (token.text == ",")
        elif token.text == "in" or (token.text == "=>" and not brackets):
            ends = (i for i in outermost(tokens, at, len(tokens)) if tokens[i].text == ";")
            stop = next(ends, len(tokens))


_CONSTANT = r"(?:::\0)?(?P<name>[^\0]+(?:\0::\0[^\0]+)*)"
_OPERATOR = r"(?:\[\]=?|<=>|[-+*/%<>=!~&|^`]{1,3}@?)"
_ANYWHERE = "file member local"

RUBY = Language(
    find=Finder(
        Cutter(has_generics=False, peeks="def class module"),
        (
            Rule("package", _ANYWHERE, r"class\0<<", "member"),
            Rule("class", _ANYWHERE, r"class\0" + _CONSTANT, "member"),
            Rule("module", _ANYWHERE, r"module\0" + _CONSTANT, "member"),
            Rule(
                "function", _ANYWHERE, r"(?:WORD )*def\0(?:[^\0]+\0(?:\.|::)\0)?(?P<name>[^\0 ]+)"
            ),
            Rule("function", _ANYWHERE, r"(?:WORD )*def (?:WORD \. )?(?P<name>\S+)"),
            Rule("constant", _ANYWHERE, r"(?P<name>[A-Z]\S*) (?:\|\|)?= "),
        ),
        nested="do if unless begin case {",
    ),
    comments=r"#[^\n]*|(?<![^\n])=begin\b[\s\S]*?(?:\n=end[^\n]*|\Z)",
    directives=r"\A#![^\n]*|# *(?:frozen_string_literal|(?:en)?coding):[^\n]*|(?<=\n)__END__\n[\s\S]*",
    name=rf"\$[^\w\s]|(?:(?<![\w:]):|(?<=def )|(?<=def self\.)){_OPERATOR}|(?<=def ){NAME}=(?= )"
    rf"|(?<![\w:]):{NAME}=(?![=>~])|(?:(?<![\w:]):|@@?)?{NAME}(?:[?!](?!=[^=~>])|=(?=\(| [a-z_]+\n))?",
    operators=r"===|<=>|=~|!~|\*\*=?|&&=|\|\|=|&\.|::|\.\.\.?",
    quotes=(
        Quote("'", style="single r", multiline=True),
        Quote('"', style="double r", multiline=True, hole=_HOLE),
        Quote("(?<!def )`", style="`", multiline=True, hole=_HOLE),
    ),
    readers=(
        (r"\n", heredocs.read_bodies),
        (
            r"""(?<!class )<<[-~]?(?:[A-Za-z_]\w*|'[^'\n]{1,80}'|"[^"\n]{1,80}"|`\w+`)""",
            heredocs.read_opener,
        ),
        (r"(?<!def )(?:/|%[qQwWiIrsx]?[^\w\s=]|\?(?:\\\S|[^\s\w]|\w(?!\w)))", _read_literal),
    ),
    layout=_layout,
    normalisers=(
        normalise.spare_terminators,
        _quote_style,
        normalise.trailing_commas(_unpacks),
        _open_patterns,
    ),
)
