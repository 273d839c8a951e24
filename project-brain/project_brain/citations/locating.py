"""Find what a citation names in one version of one file."""

from __future__ import annotations

from project_brain.citations import ranges
from project_brain.citations.citation import BLOCK, Citation
from project_brain.citations.excerpt import Declared, Excerpt, declared, whole
from project_brain.citations.source_file import SourceFile


def locate(source: SourceFile, citation: Citation) -> tuple[Excerpt | None, bool]:
    """The cited code, if it is there at all, and whether it is the same as when it was pinned."""
    found: Excerpt | None = whole(source, citation.symbol, citation.lines)
    if citation.stamps.get("text") == source.stamp:
        return found, True
    if citation.lines and not source.is_opaque:
        found = ranges.unchanged(source, citation)
        return (found, True) if found else (ranges.rewritten(source, citation), False)
    if citation.symbol and source.outline_for(citation.stamps, citation.symbol):
        found = declared(source, citation.symbol, citation.stamps)
    elif citation.symbol and citation.symbol.rpartition(".")[2] not in source.text:
        found = None
    return found, found is not None and found.matches(citation.stamps)


def copies(source: SourceFile, citation: Citation) -> list[Excerpt]:
    """Everything in the file that is the same code. A declaration may have another parent."""
    if citation.lines and "span" in citation.stamps:
        first, last = citation.lines
        return [*ranges.copies(source, last - first + 1, citation.stamps)]
    if citation.symbol and (outline := source.outline_for(citation.stamps)):
        namesakes = outline.namesakes(citation.symbol)
        found: list[Excerpt | None] = [
            declared(source, name, citation.stamps) for name in namesakes
        ]
    else:
        found = [whole(source, citation.symbol, citation.lines)]
    return [excerpt for excerpt in found if excerpt and excerpt.matches(citation.stamps)]


def lookalikes(source: SourceFile, citation: Citation) -> list[Declared]:
    """Declarations in the file that differ from the cited one at most by name.

    With no `body` stamp, only their parents' names may differ.
    """
    outline = source.outline_for(citation.stamps) if citation.symbol else None
    body = citation.stamps.get("body")
    if outline is None:
        return []
    names = outline.bodies.get(body, ()) if body else outline.namesakes(citation.symbol)
    if BLOCK in citation.stamps:  # A block is not its own lookalike, by whichever name.
        names = [name for name in names if outline.named(name) != outline.named(citation.symbol)]
    found = (Declared(source, outline, name) for name in names)
    return [each for each in found if body or each.matches(citation.stamps)]
