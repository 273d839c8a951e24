"""Tokens that seldom bear on what code does: its name, modifiers, annotations and local names.

Leaving them out never makes code fresh. It only tells a slight change from a real one.
"""

from __future__ import annotations

import re

from project_brain.citations.syntax.language import words
from project_brain.citations.syntax.tokens import CLOSE, LINE, OPEN, STYLE_END, WORD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

    from project_brain.citations.syntax.tokens import Token

VISIBILITY = words("public protected private internal fileprivate pub export")
_MODIFIERS = words("final const let var val readonly override")
KEYWORDS = VISIBILITY | _MODIFIERS
# Annotations that only tools read. Any other, such as @Transactional, may be what a note is about.
_INERT = words(
    "Override override Nullable NonNull Nonnull NullMarked CheckForNull SuppressWarnings Suppress "
    "SafeVarargs FunctionalInterface VisibleForTesting"
)
_BINDERS = words("let const var val mut auto as")
_NOT_TYPES = words("return else do yield await throw case in of global nonlocal")
_UNDECLARED = ("Python", "Ruby")  # Where any assignment makes a local.


def unnamed(tokens: list[Token], symbol: str, spoken: Collection[str] = ()) -> list[Token]:
    """Without the declaration's own names, and without who may see it unless that is `spoken` of."""
    names, undeclared = set(symbol.split(".")), set(symbol.split(".")[-1:])
    kept: list[Token] = []
    for at, token in enumerate(tokens):
        # `other.send` is not this `send`, unless this is where it is declared.
        is_own = token.text in undeclared or not _is_member(tokens, at, of_self=False)
        if token.kind == WORD and token.text in names and is_own:
            undeclared.discard(token.text)
        elif token.text in spoken or not (token.text in VISIBILITY and _is_modifier(tokens, at)):
            kept.append(token)
    return kept


def _is_member(tokens: list[Token], at: int, of_self: bool = True) -> bool:
    if at < 2 or tokens[at - 1].text not in (".", "?.", "->", "::"):
        return False
    return of_self or tokens[at - 2].text not in ("self", "this", "cls", "$this", "Self")


def _is_modifier(tokens: list[Token], at: int) -> bool:
    """Rather than a variable that is called `private`."""
    following = tokens[at + 1] if at + 1 < len(tokens) else tokens[at]
    is_before_name = following.kind == WORD or following.text in ("@", "<")
    is_operand = following.text in ("and", "or", "if", "else", "in", "is", "not", "for")
    return is_before_name and not is_operand and not _is_member(tokens, at)


def unmodified(tokens: list[Token], spoken: Collection[str]) -> list[Token]:
    """Without `final`, `const` and the like, except those that are `spoken` of."""
    return [
        token
        for at, token in enumerate(tokens)
        if not (token.text in _MODIFIERS and token.text not in spoken and _is_modifier(tokens, at))
    ]


def unannotated(tokens: list[Token], language: str) -> tuple[list[Token], set[str]]:
    """The tokens without annotations, and the words that those had."""
    dropped = set(_inert_annotations(tokens))
    if language == "Python":
        dropped.update(_python_types(tokens))
    elif language == "TypeScript":
        dropped.update(_typescript_types(tokens))
    kept = [token for at, token in enumerate(tokens) if at not in dropped]
    # A type may be written as a string, where it is not yet defined.
    texts = (tokens[at].text.rpartition(STYLE_END)[2] for at in dropped if at < len(tokens))
    return kept, set(re.findall(r"[^\W\d]\w*", " ".join(texts)))


def _inert_annotations(tokens: list[Token]) -> Iterator[int]:
    for at, token in enumerate(tokens[:-1]):
        if token.text == "@" and tokens[at + 1].text in _INERT:
            after = tokens[at + 2 : at + 3]
            has_arguments = after and after[0].text == "(" and after[0].start == tokens[at + 1].end
            stop = _end_of(tokens, at + 3, ()) + 1 if has_arguments else at + 2
            is_own_line = stop < len(tokens) and tokens[stop].kind == LINE
            yield from range(at, stop + is_own_line)


def _end_of(tokens: list[Token], start: int, stops: Collection[str], angles: bool = False) -> int:
    """Where a run ends: at one of `stops` outside brackets, or at a closer that it did not open."""
    depth = 0
    for at in range(start, len(tokens)):
        token = tokens[at]
        if not depth and (token.kind in (CLOSE, LINE) or token.text in stops):
            return at
        depth += (token.kind == OPEN) - (token.kind == CLOSE)
        if angles and token.text in ("<", ">", ">>", ">>>"):
            depth = max(0, depth + (1 if token.text == "<" else -len(token.text)))
    return len(tokens)


def _python_types(tokens: list[Token]) -> Iterator[int]:
    """Those of signatures and variables. A class's fields keep theirs, which libraries enforce."""
    blocks: dict[int, str] = {}
    start, level, brackets = 0, -1, 0
    for at, token in enumerate(tokens):
        if token.kind == LINE:
            blocks = {depth: word for depth, word in blocks.items() if depth < token.depth}
            start, level, brackets = at + 1, token.depth, 0
        brackets += (token.kind == OPEN) - (token.kind == CLOSE)
        if token.text in ("def", "class"):
            blocks[level] = token.text
        elif token.text in ("->", ":") and blocks.get(level) == "def":
            if token.text == "->" or brackets == 1:
                yield from range(at, _end_of(tokens, at + 1, (",", "=", ":")))
        elif token.text == ":" and blocks and blocks[max(blocks)] == "def":
            target = tokens[start:at]
            is_name = all(t.text == "." if n % 2 else t.kind == WORD for n, t in enumerate(target))
            if is_name and at + 1 < len(tokens) and tokens[at + 1].kind != LINE:
                yield from range(at, _end_of(tokens, at + 1, ("=",)))


def _typescript_types(tokens: list[Token]) -> Iterator[int]:
    """Those of parameters, results and variables. An interface's members are its code."""
    opened: list[str] = []
    conditions = [0]  # For each open bracket, the `?`s that still await their `:`.
    for at, token in enumerate(tokens):
        if token.kind == OPEN:
            opened.append(token.text)
            conditions.append(0)
        elif token.kind == CLOSE and opened:
            opened.pop()
            conditions.pop()
        elif token.text == "case" or (token.text == "?" and not _precedes(tokens, at, ":")):
            conditions[-1] += 1
        elif token.text == ":" and conditions[-1]:
            conditions[-1] -= 1
        elif token.text == ":" and at > 1:
            if opened[-1:] == ["("] or tokens[at - 2].text in _BINDERS:
                yield from range(at, _end_of(tokens, at + 1, (",", "=", ";"), angles=True))
            elif tokens[at - 1].text == ")" and not _precedes(tokens, at, "{"):
                end = _end_of(tokens, at + 1, ("{", "=>", ";", ","), angles=True)
                has_body = end < len(tokens) and tokens[end].text in ("{", "=>")
                yield from range(at, end if has_body else at)


def _precedes(tokens: list[Token], at: int, text: str) -> bool:
    return at + 1 < len(tokens) and tokens[at + 1].text == text


def local_names(tokens: list[Token], language: str) -> dict[int, int]:
    """For each token that names one of a function's own variables, that variable's number."""
    numbers: dict[str, int] = {}
    seen: set[str] = set()
    found: dict[int, int] = {}
    opened: list[str] = []
    for at, token in enumerate(tokens):
        if token.kind == OPEN:
            opened.append(token.text)
        elif token.kind == CLOSE:
            del opened[-1:]
        elif token.kind == WORD and not _is_member(tokens, at):
            is_keyword = opened[-1:] == ["("] and _precedes(tokens, at, "=")
            if is_keyword and language in _UNDECLARED:
                seen.add(token.text)  # An argument's name, or a parameter with a default.
                continue
            # A parameter is seen before it is bound. Callers may use its name, so it is no local.
            if token.text not in seen and _binds(tokens, at, language):
                numbers[token.text] = len(numbers)
            seen.add(token.text)
            if token.text in numbers:
                found[at] = numbers[token.text]
    return found


def _binds(tokens: list[Token], at: int, language: str) -> bool:
    if not 0 < at < len(tokens) - 1:
        return False
    before, after = tokens[at - 1], tokens[at + 1].text
    is_counter = before.text == "for" and after in ("in", ",", "=")  # Not Go's `for running {`.
    if after == ":=" or is_counter or before.text in _BINDERS:
        return before.text != "as" or language == "Python"
    if after != "=":
        return False
    is_typed = (before.kind == WORD and before.text not in _NOT_TYPES) or before.text in (">", "]")
    return is_typed or language in _UNDECLARED
