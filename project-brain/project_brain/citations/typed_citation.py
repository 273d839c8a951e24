"""From what a person typed to the code that it names, or to a refusal that says what is there."""

from __future__ import annotations

import re

from project_brain.base.errors import Refused, nearest
from project_brain.base.text import fold, plural
from project_brain.citations.excerpt import Declared, Excerpt, whole
from project_brain.citations.ranges import Lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.citations.citation import Citation
    from project_brain.citations.outline import Outline
    from project_brain.citations.source_file import SourceFile
    from project_brain.citations.syntax.declaration import Declaration

NOT_FOUND = "no-such-code"
_MOST_SUGGESTED = 6


def not_found(citation: Citation, reason: str) -> Refused:
    return Refused(NOT_FOUND, f"Cannot cite {citation.written!r}: {reason}")


def resolve(source: SourceFile, citation: Citation) -> Excerpt:
    """Refused if the file does not hold it."""
    if source.is_binary and (citation.symbol or citation.lines):
        raise not_found(citation, "it is a binary file. Cite the whole file.")
    if citation.lines:
        return _lines(source, citation, *citation.lines)
    if not citation.symbol:
        return whole(source)
    is_in_text = citation.symbol.rpartition(".")[2] in source.text
    if source.is_opaque and is_in_text:
        return Excerpt(source, citation.symbol)
    outline = source.outline
    if outline and not _is_ordinary(outline, citation.symbol):
        blocks = source.blocks
        if blocks and (names := blocks.completions(citation.symbol)):
            return Declared(source, blocks, _only(names, citation))
    if outline:
        return Declared(source, outline, _full_name(source, outline, citation))
    names = source.blocks.completions(citation.symbol) if source.blocks else []
    if source.blocks and names:
        return Declared(source, source.blocks, _only(names, citation))
    # Where the name occurs, it may be a block that we failed to see, and so is not known to be gone.
    raise Refused(
        "unknown-language" if is_in_text else NOT_FOUND,
        f"Cannot cite {citation.written!r}: {_why_not(source, citation)}",
    )


def _is_ordinary(outline: Outline, name: str) -> bool:
    """`describe("Basket")` outranks a local of that name, and the line that imports the class."""
    meant = outline.named(name) or [
        d for n in _completions(outline, name) for d in outline.named(n)
    ]
    found = [declaration for declaration in meant if not declaration.is_local]
    is_value = all(declaration.kind in ("constant", "variable") for declaration in found)
    return bool(found) and not (is_value and {"require", "import"} & set(outline.code(found)))


def _why_not(source: SourceFile, citation: Citation) -> str:
    """It offers no line: where a name first occurs is seldom where it is declared, or all of it."""
    from project_brain.citations import blocks

    remedy = f"Cite all the lines that you mean, as {source.path}:FIRST-LAST, or the whole file."
    if source.blocks and source.blocks.everything:
        suggestion = _suggestion(source.blocks.everything, citation)
        return f"no block of that name was found. {suggestion} Or {remedy[0].lower()}{remedy[1:]}"
    fault = "" if source.is_opaque or source.blocks else blocks.fault_in(source)
    return f"{fault or 'no named block was found in this file'}. {remedy}"


def _lines(source: SourceFile, citation: Citation, first: int, last: int) -> Excerpt:
    if not 1 <= first <= last <= len(source.lines):
        length = plural(len(source.lines), "line")
        raise not_found(citation, f"the file has {length}. Give a range within them, low to high.")
    if not any(line.strip() for line in source.lines[first - 1 : last]):
        raise not_found(citation, "those lines are blank. Check the numbers.")
    return Excerpt(source, lines=(first, last)) if source.is_opaque else Lines(source, first, last)


def _full_name(source: SourceFile, outline: Outline, citation: Citation) -> str:
    """The name as written if that is exact, or else the only one that it can be short for."""
    exact = {declaration.name for declaration in outline.named(citation.symbol)}
    if len(exact) == 1:
        return citation.symbol
    names = sorted(exact) or _completions(outline, citation.symbol)
    if names:
        return _only(names, citation)
    blocks = source.blocks.everything if source.blocks else []
    known = [*(outline.declarations or outline.everything), *blocks]
    suggestion = _suggestion(known, citation)
    raise not_found(citation, f"the file does not declare it. {suggestion}")


def _only(names: list[str], citation: Citation) -> str:
    if len(names) > 1:
        raise Refused(
            "ambiguous-name",
            f"Cannot cite {citation.written!r}: several declarations have that name. "
            f"Use one of: {_listed(names)}.",
        )
    return names[0]


def _completions(outline: Outline, written: str) -> list[str]:
    if outline.scheme.startswith("md"):
        slug = _slug(written)
        return sorted({d.name for d in outline.everything if slug and _slug(d.name) == slug})
    parts = [part for part in re.split(r"::|->|[.#\\]", written.removesuffix("()")) if part]
    parts = [part.lstrip("$") for part in parts if part != "prototype" or part is parts[-1]]
    unpackaged = [part for part in parts[:-1] if part not in outline.packages] + parts[-1:]
    found = (
        outline.named(".".join(parts))
        or [d for d in outline.everything if _abbreviates(parts, d.name.split("."))]
        or [d for d in outline.everything if _abbreviates(unpackaged, d.name.split("."))]
    )
    return sorted({d.name for d in found if not d.is_local} or {d.name for d in found})


def _abbreviates(parts: list[str], full: list[str]) -> bool:
    """Whether `parts` ends as `full` does, and leaves out only some of its qualifiers."""
    qualifiers = iter(full[:-1])
    return parts[-1:] == full[-1:] and all(part in qualifiers for part in parts[:-1])


def _slug(heading: str) -> str:
    return "".join(filter(str.isalnum, fold(heading)))


def _suggestion(known: list[Declaration], citation: Citation) -> str:
    names = list(dict.fromkeys(d.name for d in known))
    own_names = nearest(citation.symbol.rpartition(".")[2], {n.rpartition(".")[2] for n in names})
    close = nearest(citation.symbol, names)
    close += [name for own in own_names for name in names if name.rpartition(".")[2] == own]
    if close:
        return f"Did you mean: {_listed(list(dict.fromkeys(close)))}?"
    names.sort(key=lambda name: name.count("."))
    return f"It declares: {_listed(names)}." if names else "Cite lines, or the whole file."


def _listed(names: list[str]) -> str:
    left = len(names) - _MOST_SUGGESTED
    return ", ".join(names[:_MOST_SUGGESTED]) + (f" and {left:,} more" if left > 0 else "")
