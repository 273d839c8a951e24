"""Import a folder. The preview and the import are one plan; only the last step differs."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Container
from contextlib import nullcontext
from typing import Any

from project_brain.base import files, progress, state_paths
from project_brain.base.errors import Missing, Refused
from project_brain.base.text import plural, some
from project_brain.importers import destinations, formats, later_statuses, note_ids, selection
from project_brain.importers.earlier_imports import EarlierImports
from project_brain.importers.inline_citations import cite_in_place
from project_brain.importers.named_code import NamedCode
from project_brain.importers.piece import Piece
from project_brain.importers.relinking import RawCopies, Relinker
from project_brain.importers.rendering import Renderer
from project_brain.importers.source_folder import SourceFolder
from project_brain.index.current_status import NOT_IN_FORCE
from project_brain.notes.note import Note
from project_brain.writing.note_writer import Writer

_LISTS = ("notes", "updated", "copied", "skipped", "broken_links")


def run(
    writer: Writer,
    path: str,
    *,
    confirm: bool,
    project: str = "",
    date_order: str = "",
    keep: bool = False,
) -> dict[str, Any]:
    brain, path = writer.brain, os.path.realpath(path)
    folder = os.path.realpath(brain.folder)
    is_own = files.is_within(folder, path) and not files.is_within(
        os.path.join(folder, "raw"), path
    )
    if is_own and brain.is_personal:
        raise Refused("in-place", f"{path} is in the vault already. Try `list --in personal`.")

    # Or two imports at once would each find that nothing is there yet.
    lock = files.Lock(brain.cache_file(state_paths.IMPORT_LOCK), 300) if confirm else nullcontext()
    with lock:
        if is_own and os.path.exists(path):
            found = {**{key: [] for key in _LISTS}, **cite_in_place(writer, path, confirm)}
        else:
            found = _convert(writer, SourceFolder(path, date_order, brain), project, confirm, keep)
    return {"source": path, "dry_run": not confirm, **found, **writer.outcome()}


def _convert(
    writer: Writer, source: SourceFolder, project: str, confirm: bool, keep: bool
) -> dict[str, Any]:
    brain = writer.brain
    selection.leave_out_mirrored(brain, source)
    has_copies = len(source.remaining) < len(source.documents)
    selection.keep_to_project(brain, source, project)
    by_format = formats.convert(source.remaining)
    converted = [piece for pieces in by_format.values() for piece in pieces]
    earlier = EarlierImports(writer.catalog, source, converted)
    if not (converted or source.oversized or has_copies or earlier.gone()):
        if not os.path.exists(source.path):
            raise Missing("no-folder", f"{source.path} does not exist. Check the path.")
        unread = some([f"{path}: {why}" for path, why in _left_out(source).items()])
        problem = f"There is no Markdown to import in {source.folder}."
        raise Missing("nothing-to-import", f"{problem} {unread}." if unread else problem)
    pieces = [piece for piece in converted if not piece.is_raw]
    places = destinations.FreePaths(writer.catalog, source)
    destinations.place(writer.catalog, places, earlier, pieces)
    copies = RawCopies(writer, places, source)
    for path in (*source.oversized, *(piece.document.path for piece in converted if piece.is_raw)):
        copies.of(path)
    imported = {files.relative(piece.document.file, brain.root) for piece in converted}
    code = None if brain.is_personal else NamedCode(brain, imported)
    relinker = Relinker(writer, source, pieces, copies)
    renderer = Renderer(writer, relinker, code, pieces)
    later_statuses.supersede_across_imports(writer.catalog, earlier, pieces)
    new = sorted((piece for piece in pieces if piece.is_new), key=lambda piece: piece.created)
    contents = {piece.path: renderer.render(piece) for piece in progress.track("Converting", new)}
    contents = note_ids.settle(writer.catalog, new, contents)
    for document in {piece.document.path: piece.document for piece in new}.values():
        writer.redacted += document.redacted
        writer.warnings += document.warnings
    if confirm and (contents or copies.new):
        writer.create({**copies.new, **contents})
    notes = {piece: Note(piece.path, contents[piece.path]) for piece in new}
    updated = later_statuses.apply(writer, earlier, pieces, notes, confirm, keep)
    if new:
        writer.warnings += _cautions(writer, source, list(by_format), new)
        writer.warnings += code.warnings() if code else []
    skipped = _left_out(source, set(filter(places.has_copy_of, source.others)))
    return {
        "formats": list(by_format),
        "notes": _described(writer, notes),
        "updated": updated,
        "present": len(pieces) - len(new),
        "citations": renderer.citations,
        "copied": [brain.shown(path) for path in copies.new],
        "skipped": [{"path": path, "reason": why} for path, why in sorted(skipped.items())],
        "broken_links": list(dict.fromkeys(relinker.broken)),
    }


def _left_out(source: SourceFolder, copied: Container[str] = ()) -> dict[str, str]:
    uncopied = [path for path in source.others if path not in copied]
    return {**dict.fromkeys(uncopied, "it is not Markdown"), **source.skipped}


def _described(writer: Writer, notes: dict[Piece, Note]) -> list[dict[str, Any]]:
    replaced = {
        older
        for piece, note in notes.items()
        if note.status not in NOT_IN_FORCE
        for older in piece.related.get("supersedes", ())
    }
    return [
        {
            "id": note.key,
            "path": writer.brain.shown(piece.path),
            "type": note.kind,
            "title": piece.title,
            "status": "superseded" if piece in replaced else piece.later_status or note.status,
            "created": piece.created,
            "from": piece.origin,
            "replaces": piece.earlier.key if piece.earlier else None,
        }
        for piece, note in notes.items()
    ]


def _cautions(
    writer: Writer, source: SourceFolder, found: list[str], new: list[Piece]
) -> list[str]:
    lines = list(dict.fromkeys(source.warnings))
    undated = Counter(p.fields.get("date_from") for p in new if p.kind == "decision")
    lines += [
        f"No date in {plural(count, 'decision')}: the {basis} stands in."
        for basis, count in undated.items()
        if basis
    ]
    if silent := sum(not p.has_status and p.fields["status"] == "accepted" for p in new):
        lines.append(f"No status in {plural(silent, 'decision')}: taken as accepted.")
    if source.oversized:
        lines.append(
            f"Too long for a note, and copied to raw/ unsearched: {some(source.oversized)}."
        )
    personal = [f"{name} notes" for name in found if name in formats.PERSONAL]
    if personal and source.is_shared:
        lines.append(
            f"It has {' and '.join(personal)}, which everyone with this repository can read once "
            "they are committed. --in personal keeps them out of it."
        )
    return lines
