"""Check citations, and pin them again: moves by `fix`, changed code only by `confirm`."""

from __future__ import annotations

from project_brain.base.errors import Refused, WrongCall
from project_brain.base.text import plural
from project_brain.citations.citation import Citation, typed
from project_brain.citations.verdict import STALE
from project_brain.index import queries
from project_brain.index.condition import CITING
from project_brain.index.pins import Pin
from project_brain.recall.freshness import Checked, Freshness, can_go_stale, sentence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from project_brain.index.entry import Entry
    from project_brain.recall.change import Change
    from project_brain.writing.note_writer import Writer
    from project_brain.writing.receipt import Receipt


def check(checks: Freshness, named: list[Entry], change: Change | None = None) -> list[Checked]:
    """The citations of the named notes, or of all that can go stale. With a change, those it touched."""
    entries = named or filter(can_go_stale, checks.catalog.notes(CITING, "path"))
    citations = [checked for entry in entries for checked in checks.of(entry)]
    return touched_by(change, citations) if change else citations


def touched_by(change: Change, citations: list[Checked]) -> list[Checked]:
    """Those whose code is in a changed file, or was before the change, wherever it was cited."""
    places = {
        c: (c.citation, typed(c.verdict.now)) if c.verdict.now else (c.citation,) for c in citations
    }
    hit = {c for c in citations if any(_touches(place, change.files) for place in places[c])}
    lost = [c for c in citations if c not in hit and c.state in STALE]
    if lost := [c for c in lost if c.state == "gone" or c.citation.lines]:
        earlier = change.checker_before()
        was = ((c, earlier.check(c.citation).now) for c in lost)
        hit.update(c for c, place in was if place and _touches(typed(place), change.files))
    return [checked for checked in citations if checked in hit]


def _touches(citation: Citation, touched: set[str]) -> bool:
    return any(map(citation.covers, touched)) if citation.is_scope else citation.path in touched


def fails(checked: Checked, fail_on: str = "any") -> bool:
    if checked.state not in STALE or not can_go_stale(checked.entry):
        return False
    return fail_on == "any" or (fail_on == "high" and checked.is_alarm)


def fix(writer: Writer, citations: list[Checked]) -> Receipt | None:
    """Follow moves and renames, and pin entries typed by hand. An edited body is left alone."""
    fixable = list(filter(is_fixable, citations))
    if fixable:
        fixable[0].checks.checker.searcher.expect_pins(len(fixable))
    pins = [(c, pin) for c in fixable if (pin := _at_present_place(c))]
    return _pin(writer, f"Re-pinned {plural(len(pins), 'citation')}", pins, {}) if pins else None


def _at_present_place(checked: Checked) -> Citation | None:
    if checked.state == "gone" and checked.verdict.now:
        return checked.checks.checker.pin(checked.verdict.now)
    return checked.verdict.current


def is_fixable(checked: Checked) -> bool:
    if checked.state in STALE:
        return checked.concern == "low" and checked.assessor.only_moved()
    if checked.state == "unchecked":
        # Stamps that only a later version can read may be hiding a change.
        return not checked.citation.stamps.keys() - {"path"}
    return checked.state in ("moved", "fresh") and checked.verdict.now is not None


def confirm(
    writer: Writer,
    entries: list[Entry],
    *,
    cite: Sequence[str] = (),
    quote: Sequence[str] = (),
    expect: Sequence[str] = (),
    body: str = "",
    cwd: str = "",
) -> Receipt:
    """Record that the notes still hold for the code as it is now."""
    from project_brain.writing import pin_stamps, update_status

    checks = Freshness(writer.catalog)
    citations = [c for entry in entries for c in checks.of(entry) if c.state is not None]
    pins = (
        _chosen(checks, citations, cite, cwd)
        if cite
        else [(c, c.verdict.current) for c in citations]
    )
    if not pins:
        raise WrongCall(
            "nothing-cited", "Those notes cite no code, so there is nothing to confirm."
        )
    for checked, current in pins:
        if current is None:
            raise Refused(
                "cannot-confirm",
                f"{checked.entry.key}: {sentence(checks.report(checked, False))}. Give the code's "
                "new place with --cite, or supersede the note.",
            )
        stamp = current.stamps.get("text")
        if expect and stamp not in expect and (checked.state in STALE or len(pins) == 1):
            raise Refused(
                "code-moved-on",
                f"{current.written} is not the code that you checked (its stamp is now {stamp}). "
                "Run `check` again, read each diff, and give every stamp.",
            )
    found = [(checked, current) for checked, current in pins if current]
    placed = pin_stamps.place_quotes(checks.checker, [current for _, current in found], quote)
    needed = [(c, new) for c, new in found if c.state != "fresh" or new.written in placed] or found
    title = writer.clean(f"Confirmed: {update_status.subject(entries)}", is_copied=True)
    return _pin(writer, title, needed, placed, body)


def _chosen(
    checks: Freshness, citations: list[Checked], cite: Sequence[str], cwd: str
) -> list[tuple[Checked, Citation | None]]:
    """Each of `cite` picks out a citation, or gives the new place of the one that is lost."""
    from project_brain.writing.citing import from_root

    pins: list[tuple[Checked, Citation | None]] = []
    places = [from_root(checks.catalog.brain, given, cwd) for given in cite]
    # Several that are lost take the new places in order, if each gets one.
    known = {name for c in citations for name in (c.citation.written, c.verdict.now)}
    new = [place for given, place in zip(cite, places) if known.isdisjoint((given, place))]
    gone = [c for c in citations if c.state == "gone" and c.verdict.now not in places]
    in_order = dict(zip(new, gone)) if len(new) == len(gone) else {}
    for given, written in zip(cite, places):
        if written in in_order:
            pins.append((in_order[written], checks.checker.pin(written)))
            continue
        same = [c for c in citations if c.citation.written in (given, written)]
        if same:
            pins += [(checked, checked.verdict.current) for checked in same]
            continue
        lost = [c for c in citations if c.verdict.now == written] or [
            c for c in citations if c.state in STALE
        ]
        lost = [c for c in lost if c.state == "gone"] or lost
        if len({checked.citation.written for checked in lost}) != 1:
            cited = ", ".join(dict.fromkeys(checked.citation.written for checked in citations))
            raise WrongCall(
                "not-cited",
                f"{given!r} is not cited, nor the new place of exactly one stale citation. "
                f"Cited: {cited or 'nothing'}. Name one of those, or supersede the note.",
            )
        pins += [(checked, checks.checker.pin(written)) for checked in lost]
    return pins


def _pin(
    writer: Writer,
    title: str,
    pins: list[tuple[Checked, Citation]],
    quotes: dict[str, list[str]],
    body: str = "",
) -> Receipt:
    """Write the record of these new pins. `quotes` are the new ones, by their code's place."""
    from project_brain.writing import new_record
    from project_brain.writing.pin_stamps import pinned_again

    pins = [(c, pinned_again(writer, c, new, quotes.get(new.written, ()))) for c, new in pins]
    in_force = (queries.pinning_records(writer.catalog, c.entry.n, c.origin) for c, _ in pins)
    fields = {
        "pins": list(dict.fromkeys(str(Pin(c.entry.key, c.origin, new.stored)) for c, new in pins)),
        "after": [key for keys in in_force for key in keys],
    }
    written = new_record.write_record(writer, "update", title, fields, writer.clean(body))
    shown = writer.brain.shown
    pinned = [{"note": shown(c.entry.path), "cite": new.written} for c, new in pins]
    return writer.receipt(written, {"pinned": pinned})
