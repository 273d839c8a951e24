"""Writes to the vault: the first one makes it, and each keeps its manifest current."""

from __future__ import annotations

import os

from project_brain.base import files, jsonio
from project_brain.base.errors import Refused
from project_brain.index.catalog import Catalog
from project_brain.notes import brain as brains
from project_brain.notes import vault
from project_brain.vault import area_rules, overview
from project_brain.writing.note_writer import Writer


class VaultWriter(Writer):
    def __init__(self, catalog: Catalog, agent: str = "") -> None:
        super().__init__(catalog, agent)
        folder = self.brain.folder
        project = brains.find(folder)
        # A brain in the home folder encloses the default vault without sharing it.
        if project and project.root != os.path.realpath(os.path.expanduser("~")):
            raise Refused(
                "vault-in-project",
                f"The personal vault {folder} is inside the project {project.root}, where its "
                "notes would be committed. Set BRAIN_DIR to a folder outside it.",
            )
        present = os.listdir(folder) if os.path.isdir(folder) else []
        self._is_new = all(name.startswith(".") for name in present)

    def finish(self, paths: list[str]) -> None:
        super().finish(paths)
        for name in vault.FOLDERS if self._is_new else ():
            os.makedirs(self.brain.file(name), exist_ok=True)
        with self.brain.lock():
            self._write_settings()
            self._write_manifest()

    def _write_settings(self) -> None:
        file = os.path.join(self.brain.folder, brains.SETTINGS)
        if not os.path.lexists(file):
            settings = {"format": brains.FORMAT, "areas": area_rules.areas(self.catalog)}
            files.write_atomic(file, jsonio.to_bytes(settings, indent=2))

    def _write_manifest(self) -> None:
        file = os.path.join(self.brain.folder, vault.as_spelt(self.brain, overview.MANIFEST))
        if os.path.islink(file) or os.path.isdir(file):
            return
        present = files.read_if_present(file)
        if present is None or overview.is_unedited_manifest(present):
            data = overview.manifest(self.catalog)
            if data != present:
                files.write_atomic(file, data)
