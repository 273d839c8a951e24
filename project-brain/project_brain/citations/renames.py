"""Guess where a lost declaration is: renamed, or edited and moved. Its state stays `gone`."""

from __future__ import annotations

from project_brain.citations import decoration, hints, statements
from project_brain.citations.citation import BLOCK
from project_brain.citations.excerpt import Declared, declared, twin_mark
from project_brain.citations.syntax.tokens import fingerprint, forms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from project_brain.citations.citation import Citation
    from project_brain.citations.excerpt import Excerpt
    from project_brain.citations.moves import Searcher
    from project_brain.citations.source_file import SourceFile

STAMP = "bare"
_MOST_LEXED = 250_000
_DISTINCT = 25  # Tokens. A shorter body may well be in another file by chance.


def bare_body(found: Excerpt) -> str:
    """A short fingerprint without its names and visibility. Empty where a name is not just a name."""
    if not _is_renamable(found):
        return ""
    assert isinstance(found, Declared)
    tokens = decoration.unnamed(statements.tokens_of(found), found.place.symbol)
    return fingerprint(forms(tokens, found.declarations[0].depth))[:6]


def _is_renamable(found: Excerpt) -> bool:
    if not isinstance(found, Declared) or found.is_block:
        return False
    return not found.declarations[0].is_positional and found.outline.language != "Markdown"


def stamp(found: Excerpt) -> str:
    """Empty if the file has that body under another name too: a deletion would pass as a rename."""
    body = bare_body(found)
    if not body:
        return ""
    assert isinstance(found, Declared)
    length = len(found.code())
    others = (
        other
        for other in _declarations(found.source)
        if other.declarations != found.declarations and _is_about_as_long(other, length)
    )
    return "" if any(bare_body(other) == body for other in others) else body


def _is_about_as_long(other: Declared, length: int) -> bool:
    """Tokens that do not count make the spans longer than the code, so this errs towards yes."""
    return length // 2 - 4 <= _length(other) <= 2 * length + 10


def _length(found: Declared) -> int:
    return sum(last - first + 1 for each in found.declarations for first, last in each.spans)


def _declarations(source: SourceFile) -> Iterator[Declared]:
    outline = source.outline
    for name in dict.fromkeys(d.name for d in outline.everything) if outline else ():
        assert outline
        yield Declared(source, outline, name)


def _unmarked(place: Citation) -> list[str]:
    """The parts of its name, without what marks visibility: `_`, `#`, or in Go a capital."""
    symbol = place.symbol.lower() if place.path.endswith(".go") else place.symbol
    return [name.lstrip("_#") for name in symbol.split(".")]


def is_namesake(found: Excerpt, citation: Citation) -> bool:
    return _unmarked(found.place) == _unmarked(citation)


def follow(
    searcher: Searcher, citation: Citation, source: SourceFile | None, guess: Excerpt | None
) -> Excerpt | None:
    """Where a lost declaration is now: by its body, or else `guess`, or else by its name."""
    is_block = BLOCK in citation.stamps
    if not citation.symbol or (
        guess and (is_block or guess.matches(citation.stamps) or _has_body(guess, citation))
    ):
        return guess
    body, name = citation.stamps.get(STAMP), _unmarked(citation)[-1]
    words = hints.numbers_in(citation.stamps.get("words", ""))
    edited: list[Declared] = []
    twins = citation.stamps.get("twins", "").split(".")
    for file in _likely_files(searcher, citation, source, words):
        # In its own file it may have any name. Elsewhere that takes a body that is distinct.
        # A key or a route with another name is another key or route.
        found = [] if is_block else [each for each in _declarations(file) if _is_renamable(each)]
        found = [each for each in found if twin_mark(file.path, each.place.symbol) not in twins]
        namesakes = [each for each in found if _unmarked(each.place)[-1] == name]
        if file is not source:
            found = [each for each in found if _length(each) >= _DISTINCT]
        for each in (*namesakes, *found) if body else ():
            marks = hints.word_marks(each.outline.text(each.declarations))
            if len(words - marks) <= 1 and bare_body(each) == body:  # One may be its old class.
                return each
        alike = [declared(file, citation.symbol, citation.stamps), *namesakes]
        alike += _respelt(found, citation) if file is source else []
        edited += [each for each in alike if each and _may_be_edit(each, citation, words)]
    edited.sort(key=lambda each: not is_namesake(each, citation))
    return guess or (edited[0] if edited and "twins" not in citation.stamps else None)


def _respelt(found: list[Declared], citation: Citation) -> list[Declared]:
    """Those in the same class whose names are close to the cited one."""
    from difflib import get_close_matches

    parent, _, own_name = citation.symbol.rpartition(".")
    named = ((each.place.symbol.rpartition("."), each) for each in found)
    siblings = {name: each for (its_parent, _, name), each in named if its_parent == parent}
    close = get_close_matches(own_name, siblings, 3, 0.7) if "body" in citation.stamps else []
    return [siblings[name] for name in close]


def _has_body(found: Excerpt, citation: Citation) -> bool:
    body = isinstance(found, Declared) and found.outline.body(found.place.symbol)
    return body == citation.stamps.get("body")


def _may_be_edit(found: Declared, citation: Citation, words: set[int]) -> bool:
    """It keeps half of the key words if it is in the same class, and else all of them."""
    missing = len(words - hints.word_marks(" ".join(found.code())))
    if is_namesake(found, citation):
        return found.place.path == citation.path or 0 < len(words) >= 2 * missing
    is_in_every_class = found.place.symbol.endswith("__") and found.place.path != citation.path
    return len(words) > 1 and not missing and not is_in_every_class


def _likely_files(
    searcher: Searcher, citation: Citation, source: SourceFile | None, words: set[int]
) -> Iterator[SourceFile]:
    """Its own file, then the nearest that have its name in any case, then those with its words."""
    if source:
        yield source
    if "twins" in citation.stamps:
        return
    name, lexed, tried = citation.symbol.rpartition(".")[2].lstrip("_#"), 0, {source}
    for part, most_missing in ((name[1:] or name, len(words) // 2), ("", 0)):
        if not part and (len(words) < 2 or STAMP not in citation.stamps):
            return
        for other in searcher.nearby(citation, part):
            is_likely = other not in tried and len(words - other.word_marks) <= most_missing
            lexed += len(other.text) if is_likely else len(other.text) // 30
            if lexed > _MOST_LEXED:
                return
            if is_likely:
                tried.add(other)
                yield other
