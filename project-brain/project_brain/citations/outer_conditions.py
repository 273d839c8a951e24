"""What governs a quote from outside the cited code: the `if` round a function, or above a range."""

from __future__ import annotations

from project_brain.citations import control_flow, quotes, statements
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
    found = forms(_tokens(excerpt, quoted))
    return fingerprint(found)[:6] if found else _NONE


def have_changed(citation: Citation, found: Excerpt, pinned: PinnedCode) -> bool:
    """A pin of 0.2.0 has no stamp for them, so git is asked, and they count as changed without it."""
    quoted = quotes.stored_in(citation.stamps)
    now, then = stamp(found, quoted), citation.stamps.get(STAMP)
    if then is None and now != _NONE:
        old = pinned()
        return old is None or stamp(old, quoted) != now
    return now != (then or _NONE)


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
    """Each `#if` that has not ended by the last token, with its `#elif` and `#else`."""
    opened: list[list[Token]] = []
    for token in (each for each in tokens if each.kind == DIRECTIVE):
        word = token.text.lstrip("# \t")
        if word.startswith("if"):
            opened.append([token])
        elif opened and word.startswith(("el", "endif")):
            last = opened.pop()
            opened += [[*last, token]] if word.startswith("el") else []
    return [token for branches in opened for token in branches]
