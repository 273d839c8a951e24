"""A brain as a vault should show it: links by full path, and each note's present status."""

from __future__ import annotations

import os
from typing import NamedTuple

from project_brain.base import files, secrets
from project_brain.base.errors import Refused
from project_brain.base.text import decode, digest
from project_brain.index import cache
from project_brain.index.catalog import Catalog
from project_brain.index.entry import Entry
from project_brain.integrations.obsidian.note_paths import Rewrite, VaultPaths
from project_brain.markdown import frontmatter
from project_brain.markdown.splice import Draft
from project_brain.reading import views
from project_brain.recall import freshness, results

MAX_ATTACHMENT_BYTES = 25 * 1024 * 1024
_TEXT_FILES = (".txt", ".json", ".yaml", ".yml", ".toml", ".csv", ".log", ".env")


class _Made(NamedTuple):
    """What a note's copy was made from. While that holds, the note need not be read again."""

    state: list[str]
    rewrites: list[Rewrite]
    digest: str
    redacted: bool


class VaultCopies:
    """`digests` has every copy's place. `unreadable` says why a file of the brain has no copy."""

    def __init__(self, catalog: Catalog, folder: str) -> None:
        self.catalog = catalog
        self.places = VaultPaths(catalog, folder)
        self.digests: dict[str, str] = {}
        self.redacted: set[str] = set()
        self._data: dict[str, bytes] = {}
        self._sources: dict[str, str] = {}
        self._made: dict[str, _Made] = {}
        self._checks = freshness.Freshness(catalog)
        self._entries = {entry.path: entry for entry in catalog.notes(order="path")}
        self.unreadable = dict(catalog.skipped)
        for path in self._entries:
            self.places.of(path)

    def data(self, place: str) -> bytes:
        if place not in self._data:
            self._copy(self._sources[place])
        return self._data[place]

    def add(self, place: str, text: str) -> None:
        text, kinds = secrets.redact(text)
        if kinds:
            self.redacted.add(place)
        self._keep(place, text.encode("utf-8", "replace"))

    def _keep(self, place: str, data: bytes) -> None:
        self._data[place], self.digests[place] = data, digest(data)

    def add_notes(self) -> None:
        """Every note, and every file that one links to."""
        brain, name = self.catalog.brain, f"mirror {self.places.folder}"
        earlier = cache.read(brain, name) or {}
        while self.places.waiting:
            path = self.places.waiting.pop()
            self._sources[self.places.of(path)] = path
            try:
                if not (path in earlier and self._reuse(path, _Made(*earlier[path]))):
                    self._copy(path)
            except OSError as error:
                self.unreadable[path] = f"it cannot be read ({error.strerror})"
            except Refused as error:
                self.unreadable[path] = error.message
        cache.store(brain, name, self._made)

    def _reuse(self, path: str, made: _Made) -> bool:
        entry, place = self._entries.get(path), self.places.of(path)
        if entry is None or made.state != [entry.hash, entry.status, *self._cautions(entry)]:
            return False
        if any(self.places.address(target, wiki, path) != to for target, wiki, to in made.rewrites):
            return False
        self._made[path], self.digests[place] = made, made.digest
        if made.redacted:
            self.redacted.add(place)
        return True

    def _copy(self, path: str) -> None:
        file, place = self.catalog.brain.file(path), self.places.of(path)
        if not os.path.isfile(file) or os.path.getsize(file) > MAX_ATTACHMENT_BYTES:
            raise Refused("too-large", "it is not a plain file of up to 25 MB")
        data = files.read_bytes(file)
        if path in self._entries:
            self._copy_note(self._entries[path], place, data)
        elif place.endswith(".md"):
            self.add(place, self.places.relink(decode(data), path)[0])
        elif _is_text(place, data) and secrets.find(decode(data)):
            self.add(place, decode(data))
        else:
            self._keep(place, data)

    def _copy_note(self, entry: Entry, place: str, data: bytes) -> None:
        """Records never change, so what later ones say of a note is written into its copy."""
        text, rewrites = self.places.relink(decode(data), entry.path)
        cautions = self._cautions(entry)
        state = [digest(data), entry.status, *cautions]
        if entry.has_credential and entry.get("default") == secrets.marker("secret"):
            text = _with_field(text, "default", secrets.marker("secret"))
            self.redacted.add(place)
        if entry.status != entry.written_status:
            try:
                text = _with_field(text, "status", entry.status)
            except Refused:
                cautions.insert(0, f"Its status is now {views.escape(entry.status)}")
        self.add(place, _with_callout(text, cautions) if cautions else text)
        self._made[entry.path] = _Made(state, rewrites, self.digests[place], place in self.redacted)

    def _cautions(self, entry: Entry) -> list[str]:
        described = results.describe(self._checks, entry, with_diff=False)
        cautions = results.cautions({**described, "successor": None})
        lines = [views.escape(caution.removeprefix("! ")) for caution in cautions]
        successor = self.catalog.by_key(entry.successor) if entry.successor else None
        return [f"Superseded by {self.places.link_to(successor)}", *lines] if successor else lines


def _with_field(text: str, key: str, value: str) -> str:
    draft = Draft(text.encode("utf-8", "replace"))
    frontmatter.set_field(draft, key, value)
    return draft.text


def _with_callout(text: str, lines: list[str]) -> str:
    start = frontmatter.read(text).body_start
    header = text[:start].removesuffix("\n") + "\n" if start else ""
    return (
        header + "> [!warning]\n" + "".join(f"> - {line}\n" for line in lines) + "\n" + text[start:]
    )


def _is_text(place: str, data: bytes) -> bool:
    return place.lower().endswith(_TEXT_FILES) or not (b"\0" in data or data.startswith(b"%PDF"))
