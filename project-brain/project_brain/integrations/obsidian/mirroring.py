"""Bring a vault's copies up to date, touching only those that we made and nobody edited."""

from __future__ import annotations

import os
from contextlib import closing
from dataclasses import dataclass, field

from project_brain.base import files
from project_brain.base.errors import Refused
from project_brain.base.text import digest, fold
from project_brain.index import lookup
from project_brain.index.catalog import Catalog
from project_brain.index.condition import under
from project_brain.integrations.obsidian import manifest as manifests
from project_brain.integrations.obsidian import overviews
from project_brain.integrations.obsidian.copies import VaultCopies
from project_brain.integrations.obsidian.folder import Folder, Obstructed
from project_brain.integrations.obsidian.rest import Closed, Endpoint, Rest


@dataclass
class Options:
    """`rest` and `port` are remembered, and None keeps them as they were."""

    name: str = ""
    rest: bool | None = None
    port: int | None = None
    repin: bool = False
    dry_run: bool = False
    show: str = ""


@dataclass
class Mirrored:
    """What a run did. The lists hold paths from the vault's root."""

    vault: str
    folder: str
    via: str
    dry_run: bool
    offline: bool = False
    opened: str | None = None
    unchanged: int = 0
    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)
    redacted: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def mirror(catalog: Catalog, vault: str, options: Options) -> Mirrored:
    if files.is_within(os.path.realpath(catalog.brain.folder), vault):
        raise Refused("outside", f"{vault} is inside the brain. Choose a vault outside it.")
    if options.dry_run:
        return _Run(catalog, vault, options).finish()
    os.makedirs(manifests.store(vault), exist_ok=True)
    with files.Lock(os.path.join(manifests.store(vault), "lock")):
        return _Run(catalog, vault, options).finish()


class _Run:
    def __init__(self, catalog: Catalog, vault: str, options: Options) -> None:
        self.catalog = catalog
        self.vault = vault
        self.options = options
        self.manifest = manifests.for_project(catalog.brain, vault, options.name)
        self.manifest.rest = self.manifest.rest if options.rest is None else options.rest
        self.manifest.port = self.manifest.port if options.port is None else options.port
        via = "rest" if self.manifest.rest else "files"
        self.result = Mirrored(vault, self.manifest.folder, via, options.dry_run)

    def finish(self) -> Mirrored:
        try:
            with closing(self._open()) as store:
                self._publish(store)
        except Closed:
            self.result.offline = True
            self._save()
        return self.result

    def _save(self) -> None:
        if not self.options.dry_run:
            self.manifest.save(self.vault)

    def _open(self) -> Folder | Rest:
        manifest = self.manifest
        if not manifest.rest:
            files.confine(self.vault, manifest.folder)
            return Folder(self.vault)
        store = Rest(
            Endpoint(self.vault, manifest.port), "" if self.options.repin else manifest.pin
        )
        manifest.pin = store.pin
        return store

    def _publish(self, store: Folder | Rest) -> None:
        copies, known = VaultCopies(self.catalog, self.manifest.folder), self.manifest.copies
        generated = overviews.add(copies)
        copies.add_notes()
        shown = self._place_to_show(copies, generated)
        self.result.redacted = sorted(map(self._in_vault, copies.redacted))
        # Recorded first, so that an interrupted run's copies are still known to be ours.
        for place, wanted in copies.digests.items():
            known[place] = list(dict.fromkeys([*known.get(place, ()), wanted]))
        self._save()
        # Removals first: where case is ignored, a renamed note's old and new paths are one file.
        gone = sorted(set(known) - set(copies.digests)) if self._source_is_whole(copies) else []
        for place in gone + sorted(copies.digests):
            try:
                self._settle(store, copies, place)
            except Obstructed as error:
                self.result.warnings.append(f"Skipped {self._in_vault(place)}: {error.message}.")
        self._save()
        # Asked to show a note that is missing, Obsidian would create it.
        if shown and not self.options.dry_run and store.read(self._in_vault(shown)) is not None:
            store.show(self._in_vault(shown))
            self.result.opened = self._in_vault(shown)

    def _settle(self, store: Folder | Rest, copies: VaultCopies, place: str) -> None:
        path, known = self._in_vault(place), self.manifest.copies
        data = store.read(path)
        present = None if data is None else digest(data)
        if present and present not in known[place]:
            self.result.edited.append(path)
            # What we last wrote stays on record, so that undoing the edit resumes the mirroring.
            del known[place][1:]
        elif place not in copies.digests:
            if present:
                if not self.options.dry_run:
                    store.delete(path)
                self.result.removed.append(path)
            del known[place]
        else:
            if present == copies.digests[place]:
                self.result.unchanged += 1
            else:
                if not self.options.dry_run:
                    store.write(path, copies.data(place))
                self.result.written.append(path)
            known[place] = [copies.digests[place]]

    def _source_is_whole(self, copies: VaultCopies) -> bool:
        """A note that could not be read is not a note that was deleted."""
        brain, problems = self.catalog.brain, dict(copies.unreadable)
        had_pages = any(place.startswith("wiki/") for place in self.manifest.copies)
        if had_pages and not self.catalog.count(under("wiki/")):
            problems["wiki/"] = "it is missing or empty"
        self.result.warnings += [
            f"Skipped {brain.shown(path)}: {reason.rstrip('.')}. No copy is removed until that is fixed."
            for path, reason in sorted(problems.items())
        ]
        return not problems

    def _place_to_show(self, copies: VaultCopies, generated: list[str]) -> str:
        name = self.options.show
        for place in generated:
            if fold(name) in (fold(place), fold(place.removesuffix(".md"))):
                return place
        return name and copies.places.of(
            lookup.require(self.catalog, name, self.catalog.brain.root).path
        )

    def _in_vault(self, place: str) -> str:
        return f"{self.manifest.folder}/{place}"
