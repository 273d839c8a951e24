"""What a note cites when it supersedes others and names no code of its own."""

from __future__ import annotations

from project_brain.base.errors import BrainError
from project_brain.base.text import one_line
from project_brain.citations import quotes
from project_brain.recall.freshness import Freshness
from project_brain.writing import pin_stamps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.citations.checker import Checker
    from project_brain.citations.citation import Citation
    from project_brain.index.entry import Entry
    from project_brain.writing.note_writer import Writer


def of(
    writer: Writer, checker: Checker, replaced: list[Entry], text: str, with_quotes: bool
) -> tuple[list[Citation], list[Citation]]:
    """The replaced notes' citations, pinned to today's code, and their --about places."""
    checks = Freshness(writer.catalog)
    pins: dict[str, Citation] = {}
    places: dict[str, Citation] = {}
    for checked in (each for entry in replaced for each in checks.of(entry)):
        old = checked.citation
        if not checked.is_watched:
            places[old.written] = old
            continue
        pin = old if old.is_scope else checked.verdict.current
        if pin is None or checked.state == "gone":
            pin = _at_its_file(writer, checker, old)
        if pin is not None:
            quoted = quotes.stored_in(old.stamps) if with_quotes else []
            pins.setdefault(pin.written, pin_stamps.with_rests_stamp(checker, pin, text, quoted))
    return list(pins.values()), list(places.values())


def _at_its_file(writer: Writer, checker: Checker, lost: Citation) -> Citation | None:
    """A pin of the lost code's file, if that is left, so that the new note does not start stale."""
    try:
        pin = checker.pin(lost.path)
    except BrainError:
        pin = None
    instead = f"it cites {pin.written}" if pin else "it is left out"
    writer.warnings.append(
        f"{one_line(lost.written, 150)} is gone, so {instead}. `edit --cite` names other code."
    )
    return pin
