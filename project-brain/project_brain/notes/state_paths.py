"""Where a clone keeps what it knows of its user's conversations."""

from __future__ import annotations

import os

from project_brain.base.text import digest_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.notes.brain import Brain

INJECTED, DISMISSED = "injected", "dismissed"


def file(brain: Brain, name: str) -> str:
    """Shared by the worktrees, and out of reach of `git clean`. Without git, in the cache."""
    if brain.repo is None:
        return brain.cache_file(name)
    package = f"-{digest_text(brain.repo.prefix)}" if brain.repo.prefix else ""
    return os.path.join(brain.repo.common_dir, "project-brain", name + package)
