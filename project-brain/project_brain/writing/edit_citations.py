"""The citations and --about places that a note has after an edit."""

from __future__ import annotations

from project_brain.base.errors import Refused, WrongCall
from project_brain.citations import quotes
from project_brain.citations.citation import ABOUT_KEY, Citation
from project_brain.recall.freshness import Freshness
from project_brain.writing import pin_stamps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from project_brain.citations.checker import Checker
    from project_brain.index.entry import Entry
    from project_brain.notes.note import Note
    from project_brain.writing.note_writer import Writer
    from project_brain.writing.request import WriteRequest


def fields(
    writer: Writer,
    checker: Checker,
    entry: Entry,
    note: Note,
    request: WriteRequest,
    pinned: list[Citation],
    places: list[Citation],
) -> dict[str, list[str]]:
    """The entries of both header keys. `note` has the edited text.

    `pinned` and `places` are the request's --cite and --about, found in the code.
    """
    cites, about = (
        {Citation.read(text, writer.brain.root).written: text for text in note.get_list(key)}
        for key in ("cites", ABOUT_KEY)
    )
    for written in request.uncite:
        if not any([cites.pop(written, None), about.pop(written, None)]):
            cited = ", ".join([*cites, *about]) or "nothing"
            raise WrongCall("not-cited", f"The note does not cite {written!r}. It cites: {cited}.")
    # A place is watched or it is not, so naming it one way takes it from the other list.
    for place in places:
        cites.pop(place.written, None)
        about[place.written] = place.written
    for pin in pinned:
        about.pop(pin.written, None)
    if pinned or request.quote:
        cites.update(_pins(writer, checker, entry, note, pinned, request.quote, cites))
    return {"cites": [*cites.values()], ABOUT_KEY: [*about.values()]}


def _pins(
    writer: Writer,
    checker: Checker,
    entry: Entry,
    note: Note,
    pinned: list[Citation],
    new_quotes: Sequence[str],
    kept: dict[str, str],
) -> dict[str, str]:
    """The new entries, each under the place of the one that it replaces."""
    by_origin = {checked.origin: checked for checked in Freshness(writer.catalog).of(entry)}
    present = {place: by_origin[origin] for place, origin in kept.items() if origin in by_origin}
    new = {pin.written: pin for pin in pinned}
    pins = {place: c.verdict.current for place, c in present.items() if new_quotes}
    candidates = {place: pin for place, pin in {**pins, **new}.items() if pin}
    placed = pin_stamps.place_quotes(checker, [*candidates.values()], new_quotes)
    has_quote = bool(placed) or any(quotes.stored_in(c.citation.stamps) for c in present.values())
    entries = {}
    for place, pin in candidates.items():
        if place in new or pin.written in placed:
            if place not in new and present[place].state == "changed":
                raise Refused(
                    "code-moved-on",
                    f"{place} has changed since it was pinned. If the note still holds, give the "
                    f"quote to `confirm {entry.key} --quote TEXT`.",
                )
            earlier = quotes.stored_in(present[place].citation.stamps) if place in present else []
            text = f"{note.title_and_summary()[0]}\n{note.body}"
            quoted = [*earlier, *placed.get(pin.written, ())]
            entries[place] = pin_stamps.with_rests_stamp(
                checker, pin, text, quoted, has_quote
            ).stored
    return entries
