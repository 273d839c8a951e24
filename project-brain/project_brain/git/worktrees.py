"""A clone's worktrees."""

from __future__ import annotations

from project_brain.git.repo import Repo


def tops(repo: Repo) -> list[str]:
    """The top folder of each, the main one included."""
    blocks = repo.text("worktree", "list", "--porcelain").split("\n\n")
    listed = (block.split("\n") for block in blocks if block)
    return [lines[0].removeprefix("worktree ") for lines in listed if "bare" not in lines]
