"""Normalisations that several languages share.

Each may only make two programs alike if they mean the same. In doubt, a token keeps its form.
"""

from __future__ import annotations

import re

from project_brain.citations.syntax.language import words
from project_brain.citations.syntax.tokens import (
    CLOSE,
    LITERALS,
    OPEN,
    STRING,
    STYLE_END,
    WORD,
    outermost,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from project_brain.citations.syntax.language import Normaliser
    from project_brain.citations.syntax.tokens import Token

ASSIGNMENTS = "= += -= *= /= %= &= |= ^= <<= >>= >>>= **= //= &&= ||= ??= :="
_OPERAND_AFTER = words(
    "and as assert await break case del elif else except for from if import in is let match mut "
    "not of or raise return throw typeof void while with yield"
)
_BINDS_TIGHTER_BEFORE = words("- * / % ** ! ~ . ) typeof await void")
_BINDS_TIGHTER_AFTER = words("* / % ** . ?. [ ( as !")
# Without its parentheses an object would be a block, and a function's value a declaration.
_READ_OTHERWISE_AFTER = {"=>": words("{"), ";": words("{ function class async")}


def drop_pair(tokens: list[Token], opener: int) -> None:
    tokens[opener].form = tokens[tokens[opener].partner].form = ""


def is_closed(tokens: list[Token], opener: int) -> bool:
    return tokens[tokens[opener].partner].partner == opener


def follows_operand(tokens: list[Token], at: int) -> bool:
    """Whether a bracket here calls or indexes what stands before it."""
    before = tokens[at - 1]
    if before.kind == WORD:
        return before.text not in _OPERAND_AFTER or tokens[at - 2].text == "."
    return before.kind == CLOSE or before.kind in LITERALS


def trailing_commas(is_needed: Callable[[list[Token], int], bool] | None = None) -> Normaliser:
    """Drop a comma before a closing bracket, unless it `is_needed` in the group opened there."""

    def normalise(tokens: list[Token]) -> None:
        for at, token in enumerate(tokens):
            if token.text != "," or tokens[at - 1].text in (",", "[", "(", "<"):
                continue
            after = tokens[at + 1]
            if after.text == ">" or (
                after.kind == CLOSE and not (is_needed and is_needed(tokens, after.partner))
            ):
                token.form = ""

    return normalise


def holds_one_item(tokens: list[Token], opener: int, hiding: tuple[str, ...]) -> bool:
    """Whether a group's last comma may be its only one. `hiding` tokens bring commas of their own."""
    for at in outermost(tokens, opener + 1, tokens[opener].partner - 1):
        if tokens[at].text == "," or tokens[at].text in hiding:
            return tokens[at].text != ","
    return True


def comma_before_terminator(tokens: list[Token]) -> None:
    """Drop the comma after an enum's last constant, where its methods follow."""
    for token, after in zip(tokens, tokens[1:-1]):
        if token.text == "," and after.text == ";":
            token.form = ""


def whole_parentheses(before: str, after: str, unless_holding: str = ", ;") -> Normaliser:
    """Drop parentheses that stand between these tokens, and so hold a whole expression."""
    openers, closers, vetoes = words(before), words(after), words(unless_holding)

    def normalise(tokens: list[Token]) -> None:
        for at, token in enumerate(tokens):
            if token.text != "(" or token.partner <= at + 1 or not is_closed(tokens, at):
                continue
            previous = tokens[at - 1].text
            if previous not in openers or tokens[token.partner + 1].text not in closers:
                continue
            if tokens[at + 1].text in _READ_OTHERWISE_AFTER.get(previous, ()):
                continue
            if tokens[at - 1].kind == WORD and tokens[at - 2].text in (".", "?."):
                continue
            inside = outermost(tokens, at + 1, token.partner)
            if not any(tokens[i].text.lower() in vetoes for i in inside):
                drop_pair(tokens, at)

    return normalise


def split_strings(joiner: str = "") -> Normaliser:
    """Make one literal of several that stand side by side, or are joined by `joiner`."""
    step = 2 if joiner else 1

    def normalise(tokens: list[Token]) -> None:
        at = 0
        while at < len(tokens):
            last = at
            if tokens[at].kind == STRING and tokens[at].form:
                while _joins(tokens, last, joiner):
                    last += step
            if last > at:
                _merge(tokens[at : last + 1])
            at = last + 1

    return normalise


def _joins(tokens: list[Token], at: int, joiner: str) -> bool:
    following = at + (2 if joiner else 1)
    if following >= len(tokens) or tokens[following].kind != STRING:
        return False
    if joiner and (
        tokens[at + 1].text != joiner
        or tokens[at - 1].text in _BINDS_TIGHTER_BEFORE
        or tokens[following + 1].text in _BINDS_TIGHTER_AFTER
        or _style(tokens[at])
        or (tokens[at - 1].text == "+" and not follows_operand(tokens, at - 1))
    ):
        return False
    # "\1" "2" is not "\12".
    if re.search(r"\\(?:[0-7]{1,2}|x[0-9a-fA-F]*)\Z", tokens[at].text[-12:]):
        return False
    return _style(tokens[at]).replace("f", "") == _style(tokens[following]).replace("f", "")


def _style(token: Token) -> str:
    return token.text[1 : token.text.index(STYLE_END)]


def _merge(run: list[Token]) -> None:
    strings = [token for token in run if token.kind == STRING]
    content = "".join(token.text.partition(STYLE_END)[2] for token in strings)
    for token in run:
        token.form = ""
    run[0].form = '"' + max(map(_style, strings), key=len) + STYLE_END + content
    run[0].end = run[-1].end


def spare_terminators(tokens: list[Token]) -> None:
    """Drop a terminator that opens or closes a block, or that repeats another."""
    for at, token in enumerate(tokens[1:-1], 1):
        if token.text == ";" and (
            tokens[at + 1].kind == CLOSE
            or tokens[at + 1].text == ";"
            or tokens[at - 1].kind == OPEN
        ):
            token.form = ""
