"""The code on which a note rests, as its writer quoted it. It is matched by tokens."""

from __future__ import annotations

import re

from project_brain.base.errors import Refused, WrongCall
from project_brain.base.text import one_line
from project_brain.citations import statements
from project_brain.citations.excerpt import Declared

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from project_brain.citations.excerpt import Excerpt
    from project_brain.citations.source_file import SourceFile
    from project_brain.citations.syntax.tokens import Token

STAMP = "quote"
MAX_LENGTH = 400
# Commas and semicolons come and go with formatters, and so does the style of a string's quotes.
_PIECE = re.compile(r"\w+|[^\w\s,;]")
_SPACE = "\u00b7"  # Stamps are divided by spaces, and this keeps a quote readable in a review.
_NEAREST = 3


def stamps(quotes: Sequence[str]) -> dict[str, str]:
    """The stamps that store these quotes: `quote`, `quote2` and so on."""
    escaped = (text.replace("%", "%25").replace(_SPACE, "%B7") for text in dict.fromkeys(quotes))
    return {
        f"{STAMP}{number if number > 1 else ''}": _SPACE.join(text.split())
        for number, text in enumerate(escaped, 1)
    }


def is_stamp(name: str) -> bool:
    return name.rstrip("0123456789") == STAMP


def stored_in(pinned: dict[str, str]) -> list[str]:
    values = (value for name, value in pinned.items() if is_stamp(name))
    return [v.replace(_SPACE, " ").replace("%B7", _SPACE).replace("%25", "%") for v in values]


def _pieces(text: str, start: int, end: int) -> list[tuple[str, int, int]]:
    found = _PIECE.finditer(text, start, end)
    return [(piece[0].replace("'", '"'), *piece.span()) for piece in found]


def _runs(quote: str, pieces: list[tuple[str, int, int]]) -> list[tuple[int, int]]:
    wanted = [piece[0] for piece in _pieces(quote, 0, len(quote))]
    texts, length = [piece[0] for piece in pieces], len(wanted)
    return [
        (pieces[at][1], pieces[at + length - 1][2])
        for at, text in enumerate(texts if wanted else ())
        if text == wanted[0] and texts[at : at + length] == wanted
    ]


def _code_pieces(excerpt: Excerpt) -> list[tuple[str, int, int]]:
    text = excerpt.source.text
    return [piece for span in statements.code_spans(excerpt) for piece in _pieces(text, *span)]


def places(quote: str, excerpt: Excerpt) -> list[tuple[int, int]]:
    """The start and end of each place in the file where the code, not a comment, has the quote."""
    return _runs(quote, _code_pieces(excerpt))


def functions_with(quotes: Sequence[str], source: SourceFile) -> set[str]:
    """The names of the file's functions that hold all of these quotes."""
    outline = source.outline
    if outline is None:
        return set()
    names = {each.name for each in outline.declarations if each.kind in ("function", "method")}
    return {n for n in names if all(places(q, Declared(source, outline, n)) for q in quotes)}


def offsets(quote: str, excerpt: Excerpt, skipped: Collection[Token] = ()) -> set[int]:
    """Every offset in the quote's places, if the code is read without the `skipped` tokens."""
    hidden = {at for token in skipped for at in range(token.start, token.end)}
    runs = _runs(quote, [piece for piece in _code_pieces(excerpt) if piece[1] not in hidden])
    return {at for run in runs for at in range(*run)}


def as_found(quote: str, excerpt: Excerpt) -> str:
    """The code that was meant, without any comment that was copied with it. Empty if absent."""
    code, text = _code_pieces(excerpt), excerpt.source.text
    runs = _runs(quote, code) or _runs(quote, _all_pieces(excerpt))
    for start, end in runs:
        words, reached = [], start
        for _, first, last in (piece for piece in code if start <= piece[1] < end):
            gap = text[reached:first]
            words += [" " if _PIECE.search(gap) else gap, text[first:last]]
            reached = last
        if words:
            return " ".join("".join(words).split())
    return ""


def _all_pieces(excerpt: Excerpt) -> list[tuple[str, int, int]]:
    text = excerpt.source.text
    return [piece for span in statements.line_spans(excerpt) for piece in _pieces(text, *span)]


def check_form(quote: str) -> None:
    if not _PIECE.search(quote) or len(" ".join(quote.split())) > MAX_LENGTH:
        raise WrongCall(
            "bad-quote",
            f"A quote is 1 to {MAX_LENGTH} characters of code. Give the line, or the part of it, "
            "on which the note rests.",
        )


def _most_alike(quote: str, lines: list[str]) -> list[str]:
    """The lines most like the quote: by shared words, then by the longest run of characters."""
    from difflib import SequenceMatcher

    words, matcher = set(_PIECE.findall(quote)), SequenceMatcher(b=" ".join(quote.split()))

    def likeness(line: str) -> tuple[int, int]:
        matcher.set_seq1(line)
        return shared(line), matcher.find_longest_match().size

    def shared(line: str) -> int:
        return len(words.intersection(_PIECE.findall(line)))

    return sorted(sorted(lines, key=shared, reverse=True)[:50], key=likeness, reverse=True)[
        :_NEAREST
    ]


def not_found(quote: str, excerpts: Sequence[Excerpt]) -> Refused:
    """The refusal, with the cited lines that are most like the quote."""
    from project_brain.base.secrets import redact, redact_within

    shown = f"Cannot quote `{one_line(redact(quote)[0], 120)}`"
    if any(_runs(quote, _all_pieces(excerpt)) for excerpt in excerpts):
        reason = "it is only in a comment or a docstring, and those are not watched."
        return Refused("no-such-quote", f"{shown}: {reason} Quote the code itself.")
    lines = {
        " ".join(excerpt.source.lines[number - 1].split())[:MAX_LENGTH]: (excerpt, number)
        for excerpt in reversed(excerpts)
        for number in reversed(statements.code_lines(excerpt))
    }
    nearest = []
    for excerpt, number in (lines[line] for line in _most_alike(quote, [*lines][::-1])):
        start, end = statements.line_starts(excerpt)[number - 1 : number + 1]
        line = one_line(redact_within(excerpt.source.text, start, end), 160)
        nearest.append(f"\n  {excerpt.source.path}:{number}: {line}")
    cited = ", ".join(excerpt.place.written for excerpt in excerpts)
    remedy = "Quote a line of it, or cite the code that has this one."
    return Refused(
        "no-such-quote",
        f"{shown}: it is not in {cited}. {remedy}" + " Nearest:" * bool(nearest) + "".join(nearest),
    )
