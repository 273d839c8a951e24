"""The personal vault: a brain that belongs to a person, outside every project."""

from __future__ import annotations

import os

from project_brain.base import state_paths
from project_brain.base.errors import Missing, Refused
from project_brain.base.text import digest_text, fold
from project_brain.notes.brain import Brain

# Ours and Brain Vault's, then obsidian-brain's, then DevBrain's.
VARIABLES = ("BRAIN_DIR", "OBSIDIAN_VAULT_ROOT", "DEVBRAIN_VAULT_PATH")
FOLDERS = ("projects", "concepts", "people", "scratch", "Inbox")


def location() -> str:
    """Where the vault is, or will be after its first write."""
    variable = next((name for name in VARIABLES if os.environ.get(name, "").strip()), "")
    # A host passes its settings on with no shell to expand them.
    typed = os.path.expandvars(os.environ[variable].strip()) if variable else "~/brain"
    folder = os.path.expanduser(typed)
    if not os.path.isabs(folder):
        raise Missing(
            "bad-vault",
            f"{variable or 'The vault'} is {typed!r}, which would be another folder in each "
            "project. Set BRAIN_DIR to a full path.",
        )
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise Refused("bad-vault", f"{folder} is not a folder. Move it, or set BRAIN_DIR.")
    return os.path.realpath(folder)


class Vault(Brain):
    """It may not exist yet. Git is left to its owner, and reading it leaves no file in it."""

    is_personal = True

    def __init__(self) -> None:
        folder = location()
        super().__init__(folder, folder)
        self.repo = None
        # Vaults are often synced, which an open SQLite file does not survive.
        self.cache = state_paths.in_user_state(state_paths.VAULT_CACHES, digest_text(folder))
        self.settings()

    def cache_file(self, name: str) -> str:
        os.makedirs(self.cache, mode=0o700, exist_ok=True)
        return super().cache_file(name)


def as_spelt(vault: Brain, path: str) -> str:
    """The path as this vault spells it: another tool's may have `Projects` or `inbox`."""
    spelt: list[str] = []
    for part in path.split("/"):
        parent = os.path.join(vault.folder, *spelt)
        present = os.listdir(parent) if os.path.isdir(parent) else []
        alike = sorted(name for name in present if fold(name) == fold(part))
        spelt.append(alike[0] if alike and part not in alike else part)
    return "/".join(spelt)
