"""Code as nested statements, whether brackets, indentation or keywords make its blocks.

Where the nesting is in doubt, two statements are taken for one.
"""

from __future__ import annotations

import re

from project_brain.citations.syntax.language import words
from project_brain.citations.syntax.tokens import CLOSE, DIRECTIVE, LINE, MARK, OPEN, WORD, Token

_DEEPEST = 80
_PIECE = re.compile(r"\w+|\S")
_NEXT_BRANCH = words("else elif elsif elseif catch except finally rescue")
_AFTER_BLOCK = _NEXT_BRANCH | words("when ensure while end fi done esac")
_AFTER_BRACE = words("as in is and or instanceof where")
_RUBY_BRANCHES = words("else elsif when rescue ensure")
_SHELL_OPENERS = words("if case for select while until")
_GO_HEADINGS = words("if for switch")
_PHP_ENDS = words("endif endfor endforeach endwhile endswitch")
_BEFORE_COMMAND = words("; ;; & && || | ( ) { ! then do else if elif while until")
_CONTINUING_LINE = re.compile(r"[)\]{}]|(?:end|then|do|after)\b")
# With one of these, the commas in a pair of brackets do not divide a list.
_NOT_IN_A_LIST = words("; for if return")


class Arm:
    """A statement's own tokens up to a block, and the statements in that block."""

    def __init__(self) -> None:
        self.heading: list[Token] = []
        self.body: list[Statement] | None = None

    @property
    def follows_block(self) -> bool:
        """Whether it starts with a word such as `else` or `end`, and so continues no expression."""
        return any(token.text in _AFTER_BLOCK for token in self.heading[:1])


# `if a {…} else {…}` has two arms. A plain statement has one, with no body.
Statement = list[Arm]


class _Block:
    """One that is still being read."""

    def __init__(self, is_list: bool = False) -> None:
        self.statements: list[Statement] = []
        self.is_list = is_list
        self.has_ended = True  # Its last statement.
        self.parentheses = 0
        self.awaits_heading = False  # A keyword opened it, and its condition has yet to end.


class _Builder:
    def __init__(self, language: str) -> None:
        self.blocks = [_Block()]
        self._by_line = language in ("Python", "")

    def add(self, token: Token, continues: bool = False) -> None:
        block = self.blocks[-1]
        last = block.statements[-1] if block.statements else None
        if last and last[-1].body is not None and not block.parentheses:
            is_new = token.kind == WORD and token.text not in _AFTER_BRACE
            block.has_ended = block.has_ended or is_new
        is_do_while = last and token.text == "while" and len(last) == 1 and first_word(last) == "do"
        is_decorated = last and first_word(last) == "@" and last[-1].body is None and self._by_line
        continues = continues or token.text in _NEXT_BRANCH or bool(is_do_while or is_decorated)
        if last is None or (block.has_ended and not continues):
            block.statements.append([Arm()])
        elif last[-1].body is not None:
            last.append(Arm())
        block.statements[-1][-1].heading.append(token)
        block.has_ended = False

    def open(self, is_list: bool = False) -> None:
        self.blocks.append(_Block(is_list))

    def close(self) -> None:
        """Cited lines may close a block that they did not open."""
        if len(self.blocks) > 1:
            body = self.blocks.pop().statements
            self.blocks[-1].statements[-1][-1].body = body

    def end_statement(self, may_end_heading: bool = True) -> None:
        block = self.blocks[-1]
        block.has_ended = True
        if block.awaits_heading and may_end_heading:
            block.awaits_heading = False
            arms = [arm for statement in block.statements for arm in statement]
            self.blocks[-2].statements[-1] += [*arms, Arm()]
            block.statements = []

    def finish(self) -> list[Statement]:
        while len(self.blocks) > 1:
            self.close()
        return self.blocks[0].statements


def first_word(statement: Statement) -> str:
    return statement[0].heading[0].text


def parse(tokens: list[Token], language: str) -> list[Statement] | None:
    """The outermost statements, or None if their blocks cannot be told apart.

    With no `language`, the tokens are those of `statements.plain_tokens`.
    """
    builder, indents = _Builder(language), list[int]()
    lists = _lists(tokens)
    for at, token in enumerate(tokens):
        block, before = builder.blocks[-1], tokens[at - 1] if at else token
        if len(builder.blocks) > _DEEPEST or (language == "PHP" and token.text in _PHP_ENDS):
            return None
        if token.kind == LINE:
            _start_line(builder, indents, token.depth)
        elif not language:
            for piece in _PIECE.finditer(token.text):
                continues = not piece.start() and bool(_CONTINUING_LINE.match(token.text))
                builder.add(Token(MARK, piece[0], token.start, token.end), continues)
        elif token.kind == MARK and token.text in (";", "," if block.is_list else ";"):
            if not (block.parentheses or (language == "Go" and _is_in_go_heading(block, token))):
                after = [each.text for each in tokens[at + 1 : at + 2]]
                builder.end_statement(language != "Shell" or after in (["then"], ["do"]))
        elif language in ("Ruby", "Shell") and (role := _keyword_role(token, before, language)):
            if role != OPEN:
                builder.close()
            builder.add(token, continues=role != OPEN)
            if role != CLOSE:
                builder.open()
                builder.blocks[-1].awaits_heading = token.text not in ("do", "else")
        elif token.kind == OPEN and (token.text == "{" or at in lists):
            builder.add(token, continues=before.text != ";" or language == "Swift")
            builder.open(at in lists)
        elif token.kind == CLOSE and not block.parentheses:
            builder.close()
        else:
            builder.add(token)
            block.parentheses += (token.kind == OPEN) - (token.kind == CLOSE)
            if token.kind == DIRECTIVE and len(block.statements[-1][0].heading) == 1:
                builder.end_statement()
    return builder.finish()


def _start_line(builder: _Builder, indents: list[int], indent: int) -> None:
    while indents[1:] and indent < indents[-1]:
        indents.pop()
        builder.close()
    if indents and indent > indents[-1] and builder.blocks[-1].statements:
        indents.append(indent)
        builder.open()
    else:
        indents[-1:] = [indent]
        builder.end_statement()


def _lists(tokens: list[Token]) -> set[int]:
    """The indexes of the braces and square brackets in which commas divide items."""
    found, ruled_out, opened = set(), set(), []
    for at, token in enumerate(tokens):
        if token.kind == OPEN:
            opened.append(at)
        elif token.kind == CLOSE:
            del opened[-1:]
        elif opened and token.text == "," and tokens[opened[-1]].text in ("{", "["):
            found.add(opened[-1])
        elif opened and token.text in _NOT_IN_A_LIST and token.form:
            ruled_out.add(opened[-1])
    return found - ruled_out


def _is_in_go_heading(block: _Block, semicolon: Token) -> bool:
    """As in `if err := f(); err != nil {`. One that only a line's end implies has no width."""
    is_typed = semicolon.end > semicolon.start
    return is_typed and not block.has_ended and first_word(block.statements[-1]) in _GO_HEADINGS


def _keyword_role(token: Token, before: Token, language: str) -> str:
    """OPEN, CLOSE, WORD for one that starts a block's next arm, or else empty."""
    if language == "Ruby":
        if token.kind in (OPEN, CLOSE):
            return token.kind if token.text.isalpha() else ""
        return WORD if token.text in _RUBY_BRANCHES and before.text == ";" else ""
    if token.kind != OPEN and before.text not in _BEFORE_COMMAND and before is not token:
        return ""
    if token.text in ("fi", "done", "esac"):
        return CLOSE
    return OPEN if token.text in _SHELL_OPENERS else WORD if token.text in ("elif", "else") else ""
