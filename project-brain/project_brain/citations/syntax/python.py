"""Python: blocks by indentation, docstrings, tuples, and its declarations."""

from __future__ import annotations

from collections.abc import Iterator

from project_brain.citations.syntax import normalise
from project_brain.citations.syntax.declaration import Declaration
from project_brain.citations.syntax.language import NUMERAL, Language, Quote, words
from project_brain.citations.syntax.tokens import (
    CLOSE,
    LINE,
    MARK,
    OPEN,
    STRING,
    STYLE_END,
    WORD,
    Token,
    outermost,
)

_COMPOUND = words("async class def elif else except finally for if try while with")
_NOT_A_TARGET = _COMPOUND | words("case lambda")
_BEFORE_BARE_TUPLE = words(normalise.ASSIGNMENTS + " ; return yield for del import") - {":="}
_MAX_DEPTH = 100  # Python's own limit.


def _layout(tokens: list[Token], text: str) -> list[Token]:
    """Start each statement with a token that holds its block depth."""
    laid: list[Token] = []
    columns = [0]
    brackets = lambdas = depth = 0
    in_header, starts = False, True
    for at, token in enumerate(tokens):
        if token.starts_line and token.text in ("def", "class"):
            brackets = 0  # A bracket left open by an edit must not swallow the rest of the file.
        if token.starts_line and not brackets:
            indent = text[text.rfind("\n", 0, token.start) + 1 : token.start]
            if not _indent(columns, len(indent.rpartition("\f")[2].expandtabs(8))):
                laid.append(Token(MARK, "bad indent", token.start, token.start))
            depth, starts = len(columns) - 1, True
        if token.text == ";" and not brackets:
            starts = True
            continue
        if starts:
            laid.append(Token(LINE, ";", token.start, token.start, token.starts_line))
            laid[-1].depth, starts, lambdas = depth, False, 0
            in_header = token.text in _COMPOUND or _starts_case(tokens, at, depth)
        laid.append(token)
        if token.kind == OPEN:
            brackets += 1
        elif token.kind == CLOSE:
            brackets = max(0, brackets - 1)
        elif in_header and not brackets and token.text in (":", "lambda"):
            lambdas += 1 if token.text == "lambda" else -1
            if lambdas < 0:  # What follows on this line is the block.
                depth, starts = depth + 1, True
    return laid


def _starts_case(tokens: list[Token], at: int, depth: int) -> bool:
    following = tokens[at + 1].text if at + 1 < len(tokens) else "="
    return tokens[at].text == "case" and depth > 0 and following not in ("=", ":", ".", "[", ",")


def _indent(columns: list[int], column: int) -> bool:
    """Track the open blocks. False for a line that lines up with none of them."""
    dedented = column < columns[-1]
    while column < columns[-1]:
        columns.pop()
    if column == columns[-1]:
        return True
    columns.append(column)
    return not dedented


def _statements(tokens: list[Token]) -> Iterator[tuple[int, int]]:
    """The index of each statement's line token, and of the token after the statement."""
    starts = [at for at, token in enumerate(tokens) if token.kind == LINE]
    return zip(starts, [*starts[1:], len(tokens) - 1])


def _docstrings(tokens: list[Token]) -> None:
    blocks: list[str] = []  # The first word of the latest statement at each depth.
    documented = True
    for line, stop in _statements(tokens):
        depth, first = tokens[line].depth, tokens[line + 1]
        opens = depth == len(blocks) and (not blocks or blocks[-1] in ("def", "class"))
        statement = tokens[line:stop]
        if (opens or documented) and all(map(_is_plain_string, statement[1:])):
            for token in statement:
                token.form = ""
        blocks[depth:] = [tokens[line + 2].text if first.text == "async" else first.text]
        # An attribute's docstring follows its assignment.
        documented = "def" not in blocks[:_MAX_DEPTH] and bool(_targets(tokens, line, stop))


def _is_plain_string(token: Token) -> bool:
    return token.kind == STRING and not token.text[1 : token.text.index(STYLE_END)].strip("ru")


def _makes_a_tuple(tokens: list[Token], opener: int) -> bool:
    is_applied = normalise.follows_operand(tokens, opener) or _is_callable_keyword(tokens, opener)
    if tokens[opener].text != ("[" if is_applied else "("):
        return False
    lists_managers = tokens[opener - 1].text == "with" and _holds(tokens, opener, "as")
    return normalise.holds_one_item(tokens, opener, ("lambda",)) and not lists_managers


def _is_callable_keyword(tokens: list[Token], opener: int) -> bool:
    """`import (a,)` is no tuple, and nor is `match(a,)` or `case(a,)` unless it heads a block."""
    before, after = tokens[opener - 1].text, tokens[tokens[opener].partner + 1].text
    may_head_block = tokens[opener - 2].kind == LINE and after not in (";", "=", ".")
    return before == "import" or (before in ("match", "case") and not may_head_block)


def _holds(tokens: list[Token], opener: int, *texts: str) -> bool:
    inside = outermost(tokens, opener + 1, tokens[opener].partner)
    return any(tokens[at].text in texts for at in inside)


def _optional_parentheses(tokens: list[Token]) -> None:
    """Those round a tuple that is a whole side of a statement, a loop's source, or one literal."""
    for line, stop in _statements(tokens):
        keyword = tokens[line + 2 if tokens[line + 1].text == "async" else line + 1].text
        for at in outermost(tokens, line + 1, stop):
            if tokens[at].text == "(" and _is_whole_side(tokens, at, keyword):
                normalise.drop_pair(tokens, at)
    for at, token in enumerate(tokens):
        if token.text == "(" and tokens[at + 1].kind == STRING and normalise.is_closed(tokens, at):
            inside = outermost(tokens, at + 2, token.partner)
            if not normalise.follows_operand(tokens, at) and not any(
                tokens[i].form for i in inside
            ):
                normalise.drop_pair(tokens, at)
        elif token.text == "(" and tokens[at - 1].text == "for" and normalise.is_closed(tokens, at):
            if tokens[token.partner + 1].text == "in":  # A loop's targets.
                normalise.drop_pair(tokens, at)


def _is_whole_side(tokens: list[Token], at: int, keyword: str) -> bool:
    closer = tokens[at].partner
    if closer == at + 1 or not normalise.is_closed(tokens, at) or _holds(tokens, at, "for"):
        return False
    before, after = tokens[at - 1].text, tokens[closer + 1].text
    if _holds(tokens, at, ":="):
        is_condition = before in ("if", "elif", "while") and tokens[at - 2].kind == LINE
        return is_condition and after == ":"
    if keyword == "for":
        return (before, after) == ("in", ":") and _is_first_in(tokens, at - 1)
    if keyword == "with":
        return (before, after) == ("with", ":")
    return before in _BEFORE_BARE_TUPLE and after in (";", "=") and not _in_lambda(tokens, at)


def _earlier(tokens: list[Token], at: int) -> Iterator[str]:
    """The texts before this token in its statement, outside brackets, nearest first."""
    at -= 1
    while tokens[at].text != ";":
        yield tokens[at].text
        at = (tokens[at].partner if tokens[at].kind == CLOSE else at) - 1


def _is_first_in(tokens: list[Token], at: int) -> bool:
    return "in" not in _earlier(tokens, at)


def _in_lambda(tokens: list[Token], at: int) -> bool:
    return tokens[at - 1].text == "=" and next(
        (text == "lambda" for text in _earlier(tokens, at - 1) if text in ("lambda", "=")), False
    )


def _targets(tokens: list[Token], line: int, stop: int) -> list[str]:
    """The plain names that a statement assigns or annotates."""
    first = tokens[line + 1]
    if first.text in _NOT_A_TARGET and tokens[line + 2].text != "=":
        return []
    if first.kind == WORD and tokens[line + 2].text == ":":
        return [first.text]
    names: list[str] = []
    side: list[Token] = []
    for at in range(line + 1, stop):
        token = tokens[at]
        if token.text == "=":
            names += [name.text for name in side if name.kind == WORD]
            side = []
        elif token.text == "lambda" or (
            token.kind == OPEN and normalise.follows_operand(tokens, at)
        ):
            break
        elif token.kind == WORD or token.text in (",", "(", ")", "[", "]", "*"):
            side.append(token)
        else:
            break
    return names


def _find(tokens: list[Token], text: str) -> list[Declaration]:
    found: list[Declaration] = []
    blocks: list[Declaration] = []
    decorated = 0
    for line, stop in _statements(tokens):
        depth = tokens[line].depth
        while blocks and blocks[-1].depth >= depth:
            _close(blocks.pop(), line - 1)
        parent = blocks[-1] if blocks else None
        at = line + 2 if tokens[line + 1].text == "async" else line + 1
        keyword, span = tokens[at].text, (decorated or line + 1, stop - 1)
        decorated = span[0] if keyword == "@" else 0
        new = []
        if keyword in ("def", "class", "type") and tokens[at + 1].kind == WORD:
            kind = "function" if keyword == "def" else keyword
            new = [Declaration(tokens[at + 1].text, kind, parent, [span])]
            blocks += new[: len(blocks) < _MAX_DEPTH]
        elif parent is None or parent.kind == "class":
            names = _targets(tokens, line, stop)
            new = [Declaration(name, _value_kind(name, parent), parent, [span]) for name in names]
        for declaration in new:
            declaration.depth = depth
        found += new
    for block in blocks:
        _close(block, len(tokens) - 2)
    return found


def _value_kind(name: str, parent: Declaration | None) -> str:
    return "constant" if name.isupper() else "attribute" if parent else "variable"


def _close(block: Declaration, last: int) -> None:
    block.spans = [(block.spans[0][0], last)]


_PLAIN = "(?:[rR][bB]?|[bB][rR]?|[uU])?"
_FORMATTED = "(?:[fFtT][rR]?|[rR][fFtT])"

PYTHON = Language(
    find=_find,
    comments=r"#[^\n]*",
    directives=r"\A#![^\n]*",
    numeral=NUMERAL + r"\.?",
    operators=r"\*\*=?|//=?|:=|@=|\.\.\.",
    quotes=(
        Quote(_PLAIN + "(?:'''|\"\"\")", style=None, multiline=True),
        Quote(_PLAIN + "['\"]", style=None),
        Quote(_FORMATTED + "(?:'''|\"\"\")", style=None, multiline=True, hole=r"\{", formats=True),
        Quote(_FORMATTED + "['\"]", style=None, hole=r"\{", formats=True),
    ),
    layout=_layout,
    normalisers=(
        _docstrings,
        normalise.split_strings(),
        normalise.trailing_commas(_makes_a_tuple),
        normalise.whole_parentheses(
            normalise.ASSIGNMENTS
            + " ; ( [ { , : -> return yield if elif else while assert raise except",
            "; ) ] } , : = for else as from",
            ", for yield :=",
        ),
        _optional_parentheses,
    ),
)
