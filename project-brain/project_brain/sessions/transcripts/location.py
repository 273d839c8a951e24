"""Which folders count as a project's, and where its mirrored transcripts are kept."""

from __future__ import annotations

import os

from project_brain.base import files, state_paths
from project_brain.base.text import digest_text
from project_brain.git import refs
from project_brain.notes.brain import FOLDER, Brain, is_brain


def folder(brain: Brain) -> str:
    """One for all of a clone's worktrees. It exists only once `sync` has run."""
    prefix = brain.repo.prefix if brain.repo else ""
    home = _first_home(brain)
    name = os.path.basename(os.path.normpath(os.path.join(home.removesuffix(".git"), prefix)))
    label = "".join(c if c.isascii() and c.isalnum() else "-" for c in name[:40]).strip("-")
    identity = digest_text(f"{home}\0{prefix}")
    return state_paths.in_user_data(state_paths.TRANSCRIPTS, f"{label or 'project'}-{identity}")


class Checkouts:
    """The project's root in each worktree, and in those that were there at an earlier `sync`."""

    def __init__(self, brain: Brain) -> None:
        others = [other.folder for other in refs.other_worktrees(brain.repo)] if brain.repo else []
        earlier = os.fsdecode(files.read_if_present(_roots_file(brain)) or b"").split("\0")
        gone = [root for root in earlier if root and not os.path.exists(root)]
        # Innermost first: worktrees are often kept inside the main one.
        self.roots = sorted({brain.root, *others, *gone}, reverse=True)

    def root_of(self, path: str) -> str:
        return next((root for root in self.roots if files.is_within(root, path)), "")

    def hold(self, cwd: str) -> bool:
        """False for a nested repository or package with a brain: that is another project."""
        if not os.path.isabs(cwd) or "\0" in cwd:
            return False
        folder = os.path.realpath(cwd)
        root = self.root_of(folder)
        while root and len(folder) > len(root):
            if os.path.lexists(os.path.join(folder, ".git")):
                return False
            if is_brain(os.path.join(folder, FOLDER)):
                return False
            folder = os.path.dirname(folder)
        return bool(root)


def _roots_file(brain: Brain) -> str:
    return os.path.join(folder(brain), "checkouts")


def remember(brain: Brain, checkouts: Checkouts) -> None:
    """Note where the clone is, so that it keeps its store and transcripts when it is moved."""
    _keep(_roots_file(brain), "\0".join(checkouts.roots))
    if brain.repo:
        _keep(_home_file(brain.repo.common_dir), _first_home(brain))


def _keep(file: str, text: str) -> None:
    if files.read_if_present(file) != os.fsencode(text):
        files.write_atomic(file, os.fsencode(text), mode=0o600)


def _home_file(common_dir: str) -> str:
    return state_paths.in_clone(common_dir, state_paths.TRANSCRIPTS_HOME)


def _first_home(brain: Brain) -> str:
    if brain.repo is None:
        return brain.root
    earlier = os.fsdecode(files.read_if_present(_home_file(brain.repo.common_dir)) or b"")
    # If the earlier place still exists, this is a copy of that clone and gets a store of its own.
    moved = earlier and not os.path.exists(earlier)
    return earlier if moved else os.path.realpath(brain.repo.common_dir)
