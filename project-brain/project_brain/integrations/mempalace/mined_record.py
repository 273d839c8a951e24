"""The wing that this clone mined into, and which drawers each of its checkouts needs.

It is never tracked: forks and other clones would share it, and delete each other's memory.
"""

from __future__ import annotations

import os
import re

from project_brain.base import files, jsonio, state_paths
from project_brain.base.errors import Refused
from project_brain.base.text import digest_text
from project_brain.notes.brain import Brain

# Another checkout's mining can take minutes.
_LOCK_SECONDS = 600.0


class MinedRecord:
    """`needs` has each checkout's digests; `digests` has those of the drawer ids that we were given."""

    def __init__(self, brain: Brain) -> None:
        repo, self._brain = brain.repo, brain
        if repo:
            self._home = os.path.realpath(repo.common_dir)
            self._name = (
                f"{state_paths.CLONE_FOLDER}/{state_paths.MINED.format(digest_text(repo.prefix))}"
            )
            self.checkout = files.relative(os.path.realpath(repo.git_dir), self._home)
        else:
            self._home = state_paths.in_user_data()
            self._name = state_paths.MINED_WITHOUT_GIT.format(digest_text(brain.root))
            self.checkout = "."
        self.file = os.path.join(self._home, *self._name.split("/"))
        self.load()

    def load(self) -> None:
        self.wing = ""
        self.needs: dict[str, list[str]] = {}
        self.digests: dict[str, str] = {}
        try:
            stored = jsonio.read_file(self.file)
            if stored is not None and not self._is_copied(stored):
                self.wing, self.digests = str(stored["wing"]), dict(stored["digests"])
                self.needs = {
                    checkout: list(digests)
                    for checkout, digests in dict(stored["needs"]).items()
                    if os.path.isdir(os.path.join(self._home, checkout))
                }
        except (ValueError, KeyError, TypeError):
            raise Refused(
                "bad-ledger",
                f"{self.file} is damaged. Delete it; `reset --mempalace-only --wing NAME` can "
                "still clear the old wing.",
            ) from None

    def _is_copied(self, stored: dict[str, str]) -> bool:
        """`cp -r` copies .git too. While the original is there, the wing is the original's."""
        original = os.path.join(stored["home"], *self._name.split("/"))
        if not os.path.isfile(original) or os.path.samefile(original, self.file):
            return False
        return str(stored["wing"]).encode() in files.read_bytes(original)

    def lock(self) -> files.Lock:
        os.makedirs(os.path.dirname(self.file), exist_ok=True)
        return files.Lock(self.file + ".lock", _LOCK_SECONDS)

    def name_wing(self) -> None:
        """Random, because two projects can have one folder name."""
        words = re.findall(r"[a-z0-9]+", os.path.basename(self._brain.root).lower()[:40])
        self.wing = "_".join(["brain", *words, os.urandom(5).hex()])

    def save(self) -> None:
        stored = {
            "wing": self.wing,
            "home": self._home,
            "needs": self.needs,
            "digests": self.digests,
        }
        jsonio.write_file(self.file, stored)

    def forget(self) -> None:
        files.remove_if_present(self.file)
