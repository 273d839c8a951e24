"""Add quotes and a `rests` stamp to pins, so that a change can be assessed without history."""

from __future__ import annotations

from project_brain.base.errors import Refused, WrongCall
from project_brain.base.secrets import redact, redact_within
from project_brain.base.text import one_line
from project_brain.citations import outer_conditions, quotes, statements
from project_brain.citations.citation import Citation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from project_brain.citations.checker import Checker
    from project_brain.citations.excerpt import Excerpt
    from project_brain.recall.freshness import Checked
    from project_brain.writing.note_writer import Writer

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
            if any(_is_secret(text, excerpt) for excerpt in excerpts):
                raise Refused(
                    "secret-quote",
                    f"That quote from {place} holds a credential, and quotes are stored in the "
                    "note. Quote only the name, or another line.",
                )
            placed.setdefault(place, []).append(text)
    return placed


def _is_secret(quote: str, excerpt: Excerpt) -> bool:
    code = excerpt.source.text
    found = quotes.places(quote, excerpt)
    return bool(redact(quote)[1]) or any(redact_within(code, *at) not in code for at in found)


def with_rests_stamp(
    checker: Checker, pin: Citation, text: str, quoted: Sequence[str] = (), has_quote: bool = False
) -> Citation:
    """The pin with the quotes that its code holds, for a note that says `text`.

    With `has_quote`, the note has one in another citation.
    """
    from project_brain.recall import concern_assessor

    excerpt = checker.excerpt(pin)
    if excerpt is None:
        return pin
    quoted = [quote for quote in quoted if quotes.places(quote, excerpt)]
    stamps = {name: value for name, value in pin.stamps.items() if not quotes.is_stamp(name)}
    stamps.update(concern_assessor.stamps_for(excerpt, text, quoted, has_quote or bool(quoted)))
    if quoted:
        stamps[outer_conditions.STAMP] = outer_conditions.stamp(excerpt, quoted)
    return Citation(pin.path, pin.symbol, pin.lines, stamps={**stamps, **quotes.stamps(quoted)})


def with_rests_stamps(
    checker: Checker, pins: Sequence[Citation], text: str, typed_quotes: Sequence[str] = ()
) -> list[Citation]:
    placed = place_quotes(checker, pins, typed_quotes)
    quoted = [[*quotes.stored_in(pin.stamps), *placed.get(pin.written, ())] for pin in pins]
    return [
        with_rests_stamp(checker, pin, text, own, any(quoted)) for pin, own in zip(pins, quoted)
    ]


def pinned_again(
    writer: Writer, checked: Checked, pin: Citation, quoted: Sequence[str]
) -> Citation:
    """The new pin, with the `quoted` lines or else the old quotes, which follow an edited line."""
    checks = checked.checks
    if not quoted and (helper := _split_off(checked, pin)):
        writer.warnings.append(
            f"{checked.entry.key}: its quoted code is now in {helper.written}, which it cites "
            f"in place of {pin.written}."
        )
        pin = helper
    quoted = quoted or [
        kept
        for quote in quotes.stored_in(checked.citation.stamps)
        for kept in _followed(writer, checked, pin, quote)
    ]
    text, has_quote = checks.text(checked.entry), checks.has_quote(checked.entry)
    return with_rests_stamp(checks.checker, pin, text, quoted, has_quote)


def _split_off(checked: Checked, pin: Citation) -> Citation | None:
    """The one function of the file to which all of the quotes have moved from the cited code."""
    checker, quoted = checked.checks.checker, quotes.stored_in(checked.citation.stamps)
    code = checker.excerpt(pin) if quoted else None
    if code is None or any(quotes.places(quote, code) for quote in quoted):
        return None
    if any(map(checked.entry.get_list, ("forbid", "requires"))):
        return None  # Its rule holds where it cites, and would lapse there.
    old = checked.pinned_code
    if old is None or old.source.path != pin.path:
        return None  # A line that was always there may look the same.
    new = quotes.functions_with(quoted, code.source) - quotes.functions_with(quoted, old.source)
    return checker.pin(f"{pin.path}#{new.pop()}") if len(new) == 1 else None


def _followed(writer: Writer, checked: Checked, pin: Citation, quote: str) -> list[str]:
    from project_brain.recall import concern

    code = checked.checks.checker.excerpt(pin)
    if code is None or quotes.places(quote, code):
        return [quote]
    old, new = checked.pinned_code, checked.assessor.analysed(code)
    line = concern.successor_of_quote(quote, new, checked.assessor.analysed(old) if old else None)
    now = quotes.as_found(new.text_of(line), code) if line else ""
    now = now if len(now) <= quotes.MAX_LENGTH else ""
    fate = f"is now `{one_line(now, 100)}`" if now else "is gone, and was dropped"
    writer.warnings.append(
        f"{checked.entry.key}: the quote `{one_line(quote, 100)}` {fate}. "
        "`confirm --quote` names another."
    )
    return [now] if now else []


def quote_requests(checker: Checker, pins: Sequence[Citation], key: str) -> list[str]:
    """A warning that asks for a quote, where the note has none and its code is long."""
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
        f"quote it, so that what decides that line is watched: confirm {quote(key)} --quote 'THE LINE'. "
        "If no edit there can make it false, and no --forbid holds there, use --about instead."
    ]
