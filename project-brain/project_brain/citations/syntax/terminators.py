"""Put a terminator wherever a line break ends a statement."""

from __future__ import annotations

from collections.abc import Callable

from project_brain.citations.syntax.language import words
from project_brain.citations.syntax.tokens import CLOSE, MARK, OPEN, WORD, Token, terminator


class LineBreaks:
    """A break ends a statement if what is before it can end one, and what is after can start one.

    `unfinished` words cannot end one, nor can the condition after one of `headers`, nor an
    annotation. `postfix` marks can, when they touch their operand. `continuing` words cannot start
    one, and only `starting` marks can. After a `restricted` word, any break ends the statement.
    """

    def __init__(
        self,
        *,
        unfinished: str,
        postfix: str,
        continuing: str,
        starting: str,
        headers: str = "",
        restricted: str = "",
        continues: Callable[[list[Token], int], bool] | None = None,
    ) -> None:
        self.unfinished = words(unfinished)
        self.postfix = words(postfix)
        self.continuing = words(continuing)
        self.starting = words(starting)
        self.headers = words(headers)
        self.restricted = words(restricted)
        self.continues = continues

    def __call__(self, tokens: list[Token], text: str) -> list[Token]:
        laid = [terminator(0)] * 2
        opened: list[tuple[str, bool]] = []  # Each bracket, and whether its closer can end one.
        follows_do: list[bool] = []  # For each of those brackets.
        can_end = in_annotation = closed_do = False
        for at, token in enumerate(tokens):
            before = laid[-1]
            if token.starts_line and can_end and (not opened or opened[-1][0] == "{"):
                is_restricted = before.text in self.restricted and not _is_member(laid[-2])
                if is_restricted or self._can_start(tokens, at, text):
                    laid.append(terminator(before.end))
            is_joined = before.end == token.start
            if token.kind == OPEN:
                is_header = before.text in self.headers and not _is_member(laid[-2])
                is_header = is_header and not (closed_do and laid[-2].text == "}")
                follows_do.append(before.text == "do")
                is_prefix = is_header or (in_annotation and is_joined)
                opened.append((token.text, token.text != "(" or not is_prefix))
            if token.text == "@":
                in_annotation = not (is_joined and before.kind == WORD)  # Not `return@label`.
            else:
                in_annotation = (
                    in_annotation and is_joined and (token.kind == WORD or token.text in ".:")
                )
            if token.kind == CLOSE:
                can_end = opened.pop()[1] if opened else True
                closed_do = bool(follows_do) and follows_do.pop()
            else:
                can_end = not in_annotation and self._can_end(token, before, is_joined)
            laid.append(token)
        return laid[2:]

    def _can_end(self, token: Token, before: Token, is_joined: bool) -> bool:
        if token.kind == WORD:
            return token.text not in self.unfinished or _is_member(before) or before.text == "as"
        if token.kind == MARK:
            touches = is_joined and before.text not in ("as", "try", "=")
            return token.text in self.postfix and (
                touches or (token.starts_line and token.text == ">")
            )
        return token.kind != OPEN

    def _can_start(self, tokens: list[Token], at: int, text: str) -> bool:
        token = tokens[at]
        if self.continues and self.continues(tokens, at):
            return False
        if token.kind == WORD:
            following = tokens[at + 1].text if at + 1 < len(tokens) else ""
            return token.text not in self.continuing or following in (":", "?", "=", "->")
        if token.kind in (MARK, OPEN, CLOSE):
            return token.text in self.starting
        return text[token.start] != "`"  # A template would be tagged by what is before it.


def _is_member(before: Token) -> bool:
    return before.text in (".", "?.", "::")
