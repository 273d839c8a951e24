"""Record with each pin what its note rests on, so that a change can be weighed without history."""

from __future__ import annotations

from project_brain.base.errors import Refused, WrongCall
from project_brain.base.secrets import redact
from project_brain.base.text import one_line
from project_brain.citations import quotes, statements
from project_brain.citations.citation import Citation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from project_brain.citations.checker import Checker
    from project_brain.citations.excerpt import Excerpt

_LONG = 20  # Lines of code. Beyond this, most changes have nothing to do with the note.


def place_quotes(
    checker: Checker, pins: Sequence[Citation], typed: Sequence[str]
) -> dict[str, list[str]]:
    """The quotes that each pin's code holds, by its place. Refused if one is in none of them."""
    placed: dict[str, list[str]] = {}
    excerpts = list(filter(None, map(checker.excerpt, pins))) if typed else []
    if typed and not excerpts:
        raise WrongCall(
            "nothing-cited",
            "--quote names a line of the cited code. Cite the declaration, lines or text file "
            "that holds it, as in --cite FILE#Name.",
        )
    for quote in typed:
        quotes.check_form(quote)
        # Backticks are Markdown's habit, unless the code has them too.
        for spelling in (quote, quote.strip().strip("`")):
            found = {
                e.place.written: text for e in excerpts if (text := quotes.as_found(spelling, e))
            }
            if found:
                break
        else:
            raise quotes.not_found(quote, excerpts)
        for place, text in found.items():
            if redact(text)[1]:
                raise Refused(
                    "secret-quote",
                    f"That quote from {place} holds a credential, and quotes are stored in the "
                    "note. Quote only the name, or another line.",
                )
            placed.setdefault(place, []).append(text)
    return placed


def grounded(checker: Checker, pin: Citation, text: str, quoted: Sequence[str] = ()) -> Citation:
    """The pin with the quotes that its code holds, for a note that says `text`."""
    excerpt = checker.excerpt(pin)
    if excerpt is None:
        return pin
    stamps = {name: value for name, value in pin.stamps.items() if not quotes.is_stamp(name)}
    stamps.update(quotes.stamps([quote for quote in quoted if quotes.places(quote, excerpt)]))
    return Citation(pin.path, pin.symbol, pin.lines, stamps=stamps)


def ground_all(
    checker: Checker, pins: Sequence[Citation], text: str, typed_quotes: Sequence[str] = ()
) -> list[Citation]:
    placed = place_quotes(checker, pins, typed_quotes)
    return [
        grounded(checker, pin, text, [*quotes.stored_in(pin.stamps), *placed.get(pin.written, ())])
        for pin in pins
    ]


def quote_requests(checker: Checker, pins: Sequence[Citation], key: str) -> list[str]:
    """Ask for a quote where the note has none, and its code is long."""
    if any(quotes.stored_in(pin.stamps) for pin in pins):
        return []
    excerpts: list[Excerpt] = list(filter(None, map(checker.excerpt, pins)))
    lengths = [(len(statements.code_lines(e)), e.place.written) for e in excerpts]
    length, place = max(lengths, default=(0, ""))
    if length <= _LONG:
        return []
    from shlex import quote

    return [
        f"{one_line(place, 150)} has {length:,} lines of code. If the note rests on one of them, "
        f"quote it, so that edits elsewhere stay quiet: confirm {quote(key)} --quote 'THE LINE'"
    ]
