"""The catalog's rows for a note: its own, and those of its references, citations and labels."""

from __future__ import annotations

from project_brain.base import clock, jsonio
from project_brain.base.text import fold
from project_brain.citations.citation import ABOUT_KEY, Citation
from project_brain.index import examiner, pins, versions
from project_brain.markdown.fields import as_words
from project_brain.notes import header_keys
from project_brain.notes.kinds import is_live

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from project_brain.index.catalog import Catalog
    from project_brain.notes.note import Note

_NOTE = """INSERT INTO notes (path, stamp, hash, key, kind, written_status, status, live, created,
    modified, branch, title, summary, header, has_credential, body_length)
    VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)"""
_REFERENCE = "INSERT INTO refs VALUES (?, ?, ?, NULL)"
_CITATION = "INSERT INTO cites (n, origin, stored, path, scope) VALUES (?, ?, ?, ?, ?)"
_LABEL = "INSERT INTO labels VALUES (?, ?, ?)"


def insert(catalog: Catalog, parsed: list[tuple[Note, int, float]], may_leave_bodies: bool) -> None:
    """Each note comes with its file's stamp and time."""
    connection, root = catalog.connection, catalog.brain.root
    wordings = examiner.to_store([note for note, _, _ in parsed], may_leave_bodies)
    numbered = []
    for (note, stamp, modified), (title, summary, has_credential) in zip(parsed, wordings):
        status, header = note.status, jsonio.dumps(header_keys.normalised(note.fields))
        row = (
            note.path, stamp, note.hash, note.key, note.kind, status, status, is_live(status),
            note.created or clock.from_seconds(max(modified, 0)), modified, note.get("branch"),
            title, summary, header, has_credential, len(note.body.strip()),
        )  # fmt: skip
        numbered.append((connection.execute(_NOTE, row).lastrowid or 0, note))
    connection.executemany(_REFERENCE, _references(numbered))
    connection.executemany(_CITATION, _citations(numbered, root))
    connection.executemany(_LABEL, _labels(numbered))


def _references(numbered: list[tuple[int, Note]]) -> Iterator[tuple[int, str, str]]:
    for n, note in numbered:
        for relation in filter(note.named.__contains__, header_keys.RELATIONS):
            for target in note.get_list(relation):
                yield n, relation, target
        if "pins" in note.named:
            for target in {pin.note for pin in pins.read(note.get_list("pins"))}:
                yield n, "pins", target


def _citations(
    numbered: list[tuple[int, Note]], root: str
) -> Iterator[tuple[int, str, str, str, bool]]:
    for n, note in numbered:
        for stored in dict.fromkeys(note.get_list("cites") + note.get_list(ABOUT_KEY)):
            citation = Citation.read(stored, root)
            yield n, stored, stored, citation.path, citation.is_scope


def _labels(numbered: list[tuple[int, Note]]) -> Iterator[tuple[int, str, str]]:
    for n, note in numbered:
        for field in filter(note.named.__contains__, ("tags", "areas")):
            for word in as_words(note.named[field]):
                yield n, field, fold(word)
        for key in filter(note.get_list, header_keys.INDEXED.intersection(note.named)):
            yield n, "key", key
        for version in versions.amended_keys(note):
            yield n, "amends", version
        for former in note.get_list("moved_from"):
            yield n, "moved_from", former
