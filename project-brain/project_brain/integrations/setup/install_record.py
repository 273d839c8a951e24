"""The record of what `setup` put where. Ownership is read from here, never guessed."""

from __future__ import annotations

import os
from dataclasses import asdict, dataclass, field
from typing import Any

from project_brain.base import files, jsonio, state_paths
from project_brain.base.errors import Refused
from project_brain.base.text import decode

SERVER, HOOK, SKILL, INSTRUCTIONS = "MCP server", "hook", "skill", "instructions"
PERMISSION, COMMAND, SCHEMA = "permission rule", "command", "tool schema"
PLUGIN, VERSION = "plugin", "format version"


@dataclass
class Part:
    """One thing of ours in a file. Several agents can share one, as with an AGENTS.md."""

    kind: str
    file: str
    format: str
    value: Any
    where: list[str] = field(default_factory=list)
    agents: list[str] = field(default_factory=list)

    @property
    def calls_launcher(self) -> bool:
        return self.kind in (SERVER, HOOK, SKILL, COMMAND, PLUGIN)

    def is_in_place_of(self, other: Part) -> bool:
        return (self.format, self.where) == (other.format, other.where)


@dataclass
class InstalledFile:
    """A file that holds parts. While its digest is `written`, nobody else has changed it."""

    existed: bool
    written: str
    original: str = ""
    parts: list[Part] = field(default_factory=list)
    containers_made: list[list[str]] = field(default_factory=list)


def folder() -> str:
    return os.path.abspath(state_paths.in_user_data(state_paths.SETUP))


def backups_folder() -> str:
    return os.path.join(folder(), "backups")


def lock_file() -> str:
    return os.path.join(folder(), "lock")


class InstallRecord:
    """`records` is keyed by real path. `allowed` lists the agents given a permission rule."""

    def __init__(self) -> None:
        self.file = os.path.join(folder(), "installed.json")
        self._saved = files.read_if_present(self.file)
        try:
            stored = {} if self._saved is None else jsonio.loads(decode(self._saved))
            self.folders_made: list[str] = stored.get("folders_made", [])
            self.allowed: list[str] = stored.get("allowed", [])
            self.records = {
                os.path.realpath(file): InstalledFile(
                    **{**r, "parts": [Part(**p) for p in r["parts"]]}
                )
                for file, r in stored.get("files", {}).items()
            }
        except (ValueError, TypeError, KeyError, AttributeError):
            raise Refused(
                "bad-ledger",
                f"{self.file} is damaged, so what was set up is not known. Delete it; "
                "anything set up before then has to be removed by hand.",
            ) from None

    def parts(self, agent: str = "") -> list[Part]:
        every = [part for record in self.records.values() for part in record.parts]
        return [part for part in every if not agent or agent in part.agents]

    def will_make(self, folders: list[str]) -> None:
        self.folders_made = sorted({*self.folders_made, *folders})

    def save(self) -> None:
        held = {file: asdict(record) for file, record in self.records.items() if record.parts}
        stored = {"files": held, "folders_made": self.folders_made, "allowed": self.allowed}
        data = jsonio.to_bytes(stored, 1)
        if data != self._saved:
            files.write_atomic(self.file, data, mode=0o600)
            self._saved = data


def missing_folders(file: str) -> list[str]:
    """The folders that writing this file would make, deepest first."""
    parent = os.path.dirname(file)
    return [] if os.path.lexists(parent) or parent == file else [parent, *missing_folders(parent)]
