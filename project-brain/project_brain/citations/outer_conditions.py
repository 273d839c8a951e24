"""What governs a quote from outside the cited code: the `if` round a function, or above a range."""

from __future__ import annotations

import re
from bisect import bisect_right

from project_brain.base.text import some
from project_brain.citations import control_flow, decoration, quotes, statements
from project_brain.citations.excerpt import Declared
from project_brain.citations.syntax.tokens import DIRECTIVE, fingerprint, forms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from project_brain.citations.checker import PinnedCode
    from project_brain.citations.citation import Citation
    from project_brain.citations.excerpt import Excerpt
    from project_brain.citations.syntax.tokens import Token

STAMP = "outer"
_NONE = "-"


def stamp(excerpt: Excerpt, quoted: Sequence[str]) -> str:
    """Two hashes: as it is written, and with the function's local names numbered."""
    found = _tokens(excerpt, quoted)
    if not found:
        return _NONE
    function = excerpt.enclosing_function()
    own = statements.tokens_of(function) if function else []
    numbers = decoration.local_names(own, function.outline.language) if function else {}
    numbered = {own[at]: [f"${number}"] for at, number in numbers.items()}
    unnamed = [form for token in found for form in numbered.get(token) or forms([token])]
    return ".".join(fingerprint(code)[:6] for code in (forms(found), unnamed))


def have_changed(citation: Citation, found: Excerpt, pinned: PinnedCode) -> bool:
    """A pin of 0.2.0 has no stamp for them, so git is asked, and they count as changed without it."""
    quoted = quotes.stored_in(citation.stamps)
    now, then = stamp(found, quoted), citation.stamps.get(STAMP)
    if then is None:
        old = pinned() if now != _NONE else found
        then = stamp(old, quoted) if old else ""
    return not any(one == other for one, other in zip(now.split("."), then.split(".")))


def reason(found: Excerpt, quoted: Sequence[str]) -> str:
    """With their lines, since a diff of the cited code shows none of them."""
    starts = statements.line_starts(found)
    lines = sorted({bisect_right(starts, token.start) for token in _tokens(found, quoted)})
    now = f"see line {some(list(map(str, lines)), 5)}" if lines else "nothing does now"
    return f"what governs the quote from outside the cited code changed: {now}"


def _tokens(excerpt: Excerpt, quoted: Sequence[str]) -> list[Token]:
    own, outline = statements.tokens_of(excerpt), excerpt.source.outline
    is_block = isinstance(excerpt, Declared) and excerpt.is_block
    if not (own and outline) or is_block or not (excerpt.place.symbol or excerpt.place.lines):
        return []
    offsets = {at for quote in quoted for at in quotes.offsets(quote, excerpt)}
    found = _open_directives([token for token in outline.tokens if token.start < own[0].start])
    found += control_flow.enclosing_conditions(outline.tokens, outline.language, offsets)
    # A range is only part of its function, so the function's guards count too.
    if function := excerpt.place.lines and excerpt.enclosing_function():
        found += [token for step in control_flow.around(function, offsets) for token in step.tokens]
    inside = set(own)
    return [token for token in found if token not in inside]


def _open_directives(tokens: list[Token]) -> list[Token]:
    """Each `#if` that has not ended by the last token, with its branches. A header's guard is none."""
    opened: list[list[Token]] = []
    before: list[str] = []
    for token in (each for each in tokens if each.kind == DIRECTIVE):
        words = re.findall(r"\w+", token.text) or [""]
        if words[0].startswith("if"):
            opened.append([token])
        elif opened and words[0].startswith("el"):
            opened[-1].append(token)
        elif opened and words[0] == "endif":
            opened.pop()
        elif opened and words[0] == "define" and before == ["ifndef", *words[1:2]]:
            opened[-1].clear()
        before = words
    return [token for branches in opened for token in branches]
