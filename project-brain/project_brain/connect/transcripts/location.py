"""Where a project's mirrored transcripts are kept: in the user's data folder, never in git's."""

from __future__ import annotations

import os

from project_brain import files
from project_brain.text import digest_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.notes.brain import Brain


def folder(brain: Brain) -> str:
    """One for all of a clone's worktrees. It exists only once `sync` has run."""
    prefix = brain.repo.prefix if brain.repo else ""
    home = _first_home(brain)
    name = os.path.basename(os.path.normpath(os.path.join(home.removesuffix(".git"), prefix)))
    label = "".join(c if c.isascii() and c.isalnum() else "-" for c in name[:40]).strip("-")
    identity = digest_text(f"{home}\0{prefix}")
    return os.path.join(files.data_folder(), "transcripts", f"{label or 'project'}-{identity}")


def remember(brain: Brain) -> None:
    """Note where the clone is, so that it keeps its store when its folder is moved."""
    if brain.repo:
        file, home = _home_file(brain.repo.common_dir), os.fsencode(_first_home(brain))
        if files.read_if_present(file) != home:
            files.write_atomic(file, home)


def _home_file(common_dir: str) -> str:
    return os.path.join(common_dir, "project-brain", "transcripts-home")


def _first_home(brain: Brain) -> str:
    if brain.repo is None:
        return brain.root
    earlier = os.fsdecode(files.read_if_present(_home_file(brain.repo.common_dir)) or b"")
    # If the earlier place still exists, this is a copy of that clone and gets a store of its own.
    moved = earlier and not os.path.exists(earlier)
    return earlier if moved else os.path.realpath(brain.repo.common_dir)
