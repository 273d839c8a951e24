"""The statuses that an import gives by an update, since no note's own text says them."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.base.text import plural
from project_brain.importers import next_version
from project_brain.importers.earlier_imports import EarlierImports, earlier_versions
from project_brain.importers.piece import Piece
from project_brain.importers.rendering import REPLACES_FILES
from project_brain.index.catalog import Catalog
from project_brain.index.current_status import NOT_IN_FORCE
from project_brain.index.entry import Entry
from project_brain.notes.header_keys import RULE_NAMES
from project_brain.notes.kinds import kind_of
from project_brain.notes.note import Note
from project_brain.recall.freshness import Freshness
from project_brain.writing import source_pins, update_status
from project_brain.writing.note_writer import Writer


def supersede_across_imports(
    catalog: Catalog, earlier: EarlierImports, pieces: list[Piece]
) -> None:
    """Apply each replacement of which one decision comes now, and the other came before."""
    root = os.path.realpath(catalog.brain.root)
    others = {
        earlier.file_of(entry): entry for entry in earlier.unclaimed if entry.kind == "decision"
    }
    in_force = (entry for entry in others.values() if entry.status not in NOT_IN_FORCE)
    claimed = {path for entry in in_force for path in entry.get_list(REPLACES_FILES)}
    for piece in pieces:
        # Earlier releases read such sentences, and what they retired stays retired.
        for older in piece.may_replace:
            if piece.earlier and older.earlier and older.earlier.successor == piece.earlier.key:
                piece.relate("supersedes", older)
        if piece.is_new and piece.origin in claimed:
            piece.later_status = "superseded"
        if piece.earlier and not piece.is_new and piece.earlier.status not in NOT_IN_FORCE:
            for older in (older for older in piece.related.get("supersedes", ()) if older.is_new):
                older.later_status = "superseded"
        inside = [file for file in piece.replaced_files if files.is_within(root, file)]
        piece.replaced_files = [files.relative(file, root) for file in inside]
        piece.fields["supersedes"] = [others[file].key for file in inside if file in others]


def apply(
    writer: Writer,
    earlier: EarlierImports,
    pieces: list[Piece],
    written: dict[Piece, Note],
    confirm: bool,
    keep: bool,
) -> list[dict[str, str]]:
    """Write the updates, unless it is a preview. Returns what becomes of each earlier note."""
    catalog, gone = writer.catalog, earlier.gone()
    changes: list[tuple[Entry, str, str]] = []
    for entry in () if keep else gone:
        # One that is only superseded would go on replacing others.
        named = {*entry.get_list("supersedes"), *entry.get_list(REPLACES_FILES)}
        replaces = named - {*earlier_versions(catalog, entry)}
        kind = kind_of(entry.kind)
        closed = "dropped" if replaces or "dropped" in kind.statuses else kind.closed_as
        changes.append((entry, closed, "Its source has gone."))
        if any(map(entry.get_list, RULE_NAMES)):
            writer.warnings.append(
                f"The rules of {entry.key} end with its source. --keep would leave them in force."
            )
    for piece, entry in ((p, p.earlier) for p in pieces if p.earlier and not p.is_new):
        if back := not entry.live and next_version.status_before_closing(catalog, entry):
            changes.append((entry, back, "Its source is back."))
        elif piece.later_status and entry.status == entry.written_status:
            changes.append((entry, piece.later_status, "Its source says so."))
    kept = [
        pin for entry in gone if keep for pin in source_pins.accepting(Freshness(catalog), entry)
    ]
    reported = changes + [
        (entry, entry.status, why)
        for pins, why in ((earlier.pins, "Its source is followed."), (kept, "It stands alone."))
        for entry in catalog.having("key", (pin.note for pin in pins))
    ]
    report = [{"id": e.key, "title": e.title, "status": s, "reason": why} for e, s, why in reported]
    if not confirm:
        return report
    later = {note.key: piece for piece, note in written.items() if piece.later_status}
    for entry in catalog.having("key", later):
        if entry.status != (status := later[entry.key].later_status):
            changes.append((entry, status, "It had this status before this import."))
    successors = {key: piece.earlier.successor for key, piece in later.items() if piece.earlier}
    groups: dict[tuple[str, str, str, str], list[Entry]] = {}
    for entry, status, why in changes:
        before = entry.status if entry in gone else ""
        groups.setdefault((status, why, before, successors.get(entry.key, "")), []).append(entry)
    for (status, why, before, by), entries in groups.items():
        update_status.write(writer, entries, status, why, before_source_went=before, successor=by)
    if pins := earlier.pins + kept:
        source_pins.record(writer, f"Followed the sources of {plural(len(pins), 'note')}", pins)
    return report
