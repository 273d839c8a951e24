"""Give each piece its place in the brain, or find that an earlier import already has."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator
from itertools import count, takewhile

from project_brain.base import files
from project_brain.base.text import digest_text, fold, one_line
from project_brain.importers import dates, labels, note_ids
from project_brain.importers.earlier_imports import EarlierImports
from project_brain.importers.piece import Piece
from project_brain.importers.source_folder import SourceFolder
from project_brain.index.catalog import Catalog
from project_brain.markdown.passages import Passages
from project_brain.notes import names, scan, vault
from project_brain.notes.kinds import KINDS
from project_brain.notes.note import Note
from project_brain.recall.note_sources import file_stamp

# Agents load files of these names as instructions, from whichever folder they are in.
_INSTRUCTIONS = ("claude", "agents", "gemini")
_DATE_KEYS = ("created", "date", "created at", "date created", "date solved", "solved")


class FreePaths:
    """Hands out paths that are free on every file system."""

    def __init__(self, catalog: Catalog, source: SourceFolder) -> None:
        self.brain = catalog.brain
        self.name = names.page_stem(source.name)
        self._spelling: dict[str, str] = {}
        for path in scan.all_files(self.brain):
            self._take(path)

    def _take(self, path: str) -> str:
        spelt = path
        while spelt and fold(spelt) not in self._spelling:
            self._spelling[fold(spelt)] = spelt
            spelt = posixpath.dirname(spelt)
        return path

    def spelt(self, wanted: str) -> str:
        """With portable names, in folders that are spelt as those that exist."""
        *folders, name = wanted.split("/")
        folder = ""
        for part in folders:
            folder = posixpath.join(folder, names.page_stem(part))
            if fold(folder) not in self._spelling:
                self._take(vault.as_spelt(self.brain, folder))
            folder = self._spelling[fold(folder)]
        stem, extension = posixpath.splitext(name)
        stem = names.page_stem(stem) + ("-imported" if fold(stem) in _INSTRUCTIONS else "")
        return posixpath.join(folder, stem + re.sub(r"[^\w.]", "", extension).rstrip("."))

    def _numbered(self, wanted: str) -> Iterator[str]:
        stem, extension = posixpath.splitext(self.spelt(wanted))
        return (f"{stem}{f'-{n}' if n > 1 else ''}{extension}" for n in count(1))

    def free(self, wanted: str) -> str:
        return self._take(next(p for p in self._numbered(wanted) if fold(p) not in self._spelling))

    def _in_raw(self, path: str) -> str:
        return f"raw/{self.name}/{path.removeprefix('raw/')}"

    def has_copy_of(self, path: str) -> bool:
        return fold(self.spelt(self._in_raw(path))) in self._spelling

    def for_raw(self, path: str, data: bytes) -> tuple[str, bool]:
        """Where a file's copy goes, and whether it is yet to be written."""
        wanted = self._in_raw(path)
        for taken in takewhile(
            bool, (self._spelling.get(fold(p), "") for p in self._numbered(wanted))
        ):
            file = self.brain.file(taken)
            if os.path.isfile(file) and files.read_bytes(file) == data:
                return taken, False
        return self.free(wanted), True

    def for_page(self, piece: Piece) -> str:
        if piece.entry:
            return self.free(f"{KINDS[piece.kind].folder}/{piece.title}.md")
        path = posixpath.splitext(piece.document.path)[0].removeprefix("wiki/") + ".md"
        if not self.brain.is_personal:
            return self.free(f"wiki/{self.name}/{path}")
        fits = "/" in path and fold(path.partition("/")[0]) in map(fold, vault.FOLDERS)
        return self.free(path if fits else f"imported/{self.name}/{path}")


def place(
    catalog: Catalog, places: FreePaths, earlier: EarlierImports, pieces: list[Piece]
) -> None:
    for piece in pieces:
        _identify(catalog, piece)
    earlier.match(pieces)
    new = [piece for piece in pieces if piece.is_new]
    note_ids.give_draft_ids([piece for piece in new if piece.is_record and not piece.key])
    for piece in new:
        _complete(piece)
        if piece.is_record:
            name = names.record_name(piece.created, piece.title, piece.key)
            piece.path = f"{KINDS[piece.kind].folder}/{name}"
        else:
            piece.key = piece.path = places.for_page(piece)


def _identify(catalog: Catalog, piece: Piece) -> None:
    """Its origin, which names no folder of this machine, and digests of its place and its text."""
    document, root = piece.document, catalog.brain.root
    if files.is_within(root, document.file):
        origin = where = files.relative(document.file, root)
    else:
        origin, where = f"{document.source.name}/{document.path}", document.file
    entry = "#" + one_line(labels.plain(piece.entry), 100) if piece.entry else ""
    body_start = document.header.body_start
    header = repr(piece.fields.get("default")) if piece.entry else document.text[:body_start]
    stamp = file_stamp(document.path, f"{header} {piece.text}")
    piece.origin = (origin + entry).encode("utf-8", "replace").decode()
    piece.fingerprint = f"{digest_text(where + entry)}-{stamp}"
    if piece.origin == where + entry:
        if entry:
            stamp = Passages(document.text).stamp(*(body_start + at for at in piece.span))
        piece.source = f"{origin} @ {stamp}"


def _complete(piece: Piece) -> None:
    """A title and a date, for a piece whose format gave none."""
    document = piece.document
    if not piece.title:
        own = Note(document.stem + ".md", document.text.encode("utf-8", "replace"))
        piece.title = labels.plain(own.title_and_summary()[0])
    piece.title = one_line(piece.title.encode("utf-8", "replace").decode(), 300) or "Untitled"
    if not piece.created and not piece.entry and (piece.kind != "decision" or piece.is_native):
        named = document.stem if dates.span(document.stem) else ""
        piece.created = document.date(
            *map(document.get, _DATE_KEYS), named, document.get("updated")
        )
    if not piece.created:
        piece.created, piece.fields["date_from"] = document.source.age(document)
