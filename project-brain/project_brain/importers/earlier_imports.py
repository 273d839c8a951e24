"""Match what is being imported with the notes that earlier imports made of it."""

from __future__ import annotations

import os
import re
from collections import Counter

from project_brain.base import files
from project_brain.base.text import digest_text
from project_brain.importers.piece import Piece
from project_brain.importers.source_folder import SourceFolder, squeezed
from project_brain.index import versions
from project_brain.index.catalog import Catalog
from project_brain.index.condition import with_header_key
from project_brain.index.entry import Entry
from project_brain.index.pins import Pin
from project_brain.recall import note_sources
from project_brain.recall.freshness import Freshness
from project_brain.recall.note_sources import IMPORT_KEY, RELEASED

_PLACE, _TEXT = slice(16), slice(17, None)  # The halves of an import's key.
# Of their phrases, for a file to count as renamed. Decisions share much of a template.
_LEAST_SHARED, _LEAST_SHARED_BY_DECISIONS = 0.5, 0.8


class EarlierImports:
    """`unclaimed` holds the latest version of each imported note that no piece has matched."""

    def __init__(self, catalog: Catalog, source: SourceFolder, pieces: list[Piece]) -> None:
        self._catalog, self._source, self._checks = catalog, source, Freshness(catalog)
        imported = catalog.notes(with_header_key(IMPORT_KEY), "live")
        replaced = {key for entry in imported for key in earlier_versions(catalog, entry)}
        self.unclaimed = [entry for entry in imported if entry.key not in replaced]
        self._wholes = {piece.document.file: piece for piece in pieces if not piece.entry}
        self._sources = {e: s for e in self.unclaimed for s in note_sources.of(catalog, e)[:1]}
        self.pins: list[Pin] = []  # For the notes whose text is the same, at a new place.

    def file_of(self, entry: Entry) -> str:
        """Where its source was last seen. Empty for one in some other folder outside the project."""
        if entry in self._sources and self._sources[entry].stored != RELEASED:
            return os.path.join(self._catalog.brain.root, self._sources[entry].path)
        where = os.path.join(os.path.dirname(self._source.folder), entry.get("imported_from"))
        return (
            where.partition("#")[0] if digest_text(where) == entry.get(IMPORT_KEY)[_PLACE] else ""
        )

    def _place(self, entry: Entry) -> str:
        source = self._sources.get(entry)
        if source is None or source.stored in (RELEASED, source.name):
            return entry.get(IMPORT_KEY)[_PLACE]
        return digest_text(source.path + "".join(entry.get("imported_from").partition("#")[1:]))

    def _is_gone(self, entry: Entry) -> bool:
        file, heading = self.file_of(entry), entry.get("imported_from").partition("#")[2]
        if whole := self._wholes.get(file):
            # Those that are still entries have been claimed, so only the rest can hold it.
            return squeezed(heading) not in squeezed(whole.text)
        source = self._sources.get(entry)
        is_off_disk = source and self._checks.checker.tree.is_left_out(source.path)
        return bool(file) and not os.path.lexists(file) and not is_off_disk

    def gone(self) -> list[Entry]:
        """The live notes whose source was in what is being imported, and is there no more."""
        lost = (
            entry
            for entry in self.unclaimed
            if entry.live and entry.kind != "update" and self._is_gone(entry)
        )
        return [entry for entry in lost if files.is_within(self._source.path, self.file_of(entry))]

    def match(self, pieces: list[Piece]) -> None:
        """By the same text in the same place, the place, the text, and lastly as a renamed file."""
        for piece in pieces:
            if piece.key and (same := self._catalog.by_key(piece.key)):
                piece.earlier, piece.is_new, piece.path = same, False, same.path
        for compared in (slice(None), _PLACE, _TEXT):
            keyed: dict[str, list[Entry]] = {}
            for entry in self.unclaimed:
                key = f"{self._place(entry)}-{entry.get(IMPORT_KEY)[_TEXT]}"
                keyed.setdefault(key[compared], []).append(entry)
            for piece in (piece for piece in pieces if not (piece.earlier or piece.key)):
                found = keyed.get(piece.fingerprint[compared], [])
                # A copy of a rule speaks for another folder.
                if compared is _TEXT and piece.scopes:
                    found[:] = filter(self._is_gone, found)
                if found:
                    self._claim(piece, found.pop(0), is_moved=compared is _TEXT)
            claimed = {piece.earlier.key for piece in pieces if piece.earlier}
            self.unclaimed = [entry for entry in self.unclaimed if entry.key not in claimed]
        self._add_rivals(pieces)
        lost = {e: _phrases(self._checks.text(e)) for e in self.unclaimed if self._is_gone(e)}
        for piece in (piece for piece in pieces if lost and not (piece.earlier or piece.key)):
            own = _phrases(f"{piece.title}\n{piece.text}")
            least = _LEAST_SHARED_BY_DECISIONS if piece.kind == "decision" else _LEAST_SHARED
            alike = [e for e, its in lost.items() if len(own & its) > least * len(own | its)]
            if len(found := alike or [e for e in lost if e.title == piece.title]) == 1:
                piece.earlier = found[0]
                del lost[found[0]]
                self.unclaimed.remove(found[0])

    def _add_rivals(self, pieces: list[Piece]) -> None:
        """Two branches that each imported a source leave two latest versions of its note."""
        places = Counter(piece.fingerprint[_PLACE] for piece in pieces)
        alone = {p.fingerprint[_PLACE]: p for p in pieces if places[p.fingerprint[_PLACE]] == 1}
        for entry in [entry for entry in self.unclaimed if not versions.is_stand_in(entry)]:
            piece = alone.get(self._place(entry))
            if piece is None or piece.earlier is None or piece.is_native:
                continue
            if piece.entry and not versions.amended_keys(entry):
                continue  # A log may once have had two entries under one heading.
            self.unclaimed.remove(entry)
            if entry.live:
                piece.is_new, piece.key = True, ""
            if piece.earlier.successor == entry.key:
                piece.earlier, entry = entry, piece.earlier
            piece.rivals.append(entry)

    def _claim(self, piece: Piece, entry: Entry, is_moved: bool) -> None:
        piece.earlier = entry
        first = first_version(self._catalog, entry)
        # Earlier releases made pages of rules and write-ups, and later a gotcha of every rule.
        is_converted = (first.kind, piece.kind) == ("gotcha", "page") or (
            piece.kind in ("rule", "gotcha") and first.kind not in (piece.kind, "update")
        )
        is_same = entry.get(IMPORT_KEY)[_TEXT] == piece.fingerprint[_TEXT]
        if not is_same or (is_converted and entry.live) or (is_moved and piece.scopes):
            return
        piece.is_new, piece.path, piece.key = False, entry.path, entry.key
        source = self._sources.get(entry)
        if source and piece.source and source.stored not in (piece.source, RELEASED):
            if not is_moved or self._is_gone(entry):
                self.pins.append(Pin(entry.key, source.name, piece.source))


def earlier_versions(catalog: Catalog, entry: Entry) -> list[str]:
    """Their keys, oldest first. Earlier releases named them only under `supersedes`."""
    own, amended = entry.get(IMPORT_KEY), entry.get_list(versions.AMENDS)
    return [
        other.key
        for other in catalog.having("key", {*entry.get_list("supersedes")} - {*amended})
        if any(other.get(IMPORT_KEY)[half] == own[half] for half in (_PLACE, _TEXT))
    ] + amended


def first_version(catalog: Catalog, entry: Entry) -> Entry:
    """The note as its latest import wrote it, before any amendment."""
    first = entry
    for version in map(catalog.by_key, reversed(entry.get_list(versions.AMENDS))):
        if version is None or not first.get("amended_by"):
            break
        first = version
    return first


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.partition("\n")[2].lower())
    return set(zip(words, words[1:], words[2:]))
