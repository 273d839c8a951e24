"""Which files have been deleted, here and on other branches. Paths are from the project root."""

from __future__ import annotations

import os

from project_brain.git import changes, refs, unmerged_files
from project_brain.git.history import FILE_NAMES, literal, with_files
from project_brain.git.repo import Repo

_DELETIONS = ("log", "--stdin", "--source", "--format=%x01%S", "--diff-filter=D", "--full-history")


def _deleted(repo: Repo, revisions: list[str], folder: str) -> dict[str, str]:
    """Each file that those commits deleted, with the revision that leads to the commit."""
    listed = "".join(f"{revision}\n" for revision in revisions).encode()
    log = repo.run(*_DELETIONS, *FILE_NAMES, "--", literal(folder), stdin=listed)
    return {path: source for source, paths in with_files(log) for path in paths}


def on_this_branch(repo: Repo | None, folder: str) -> set[str]:
    """The files that a commit in HEAD's history deleted, or that the next commit would."""
    if repo is None or not repo.head():
        return set()
    return {*_deleted(repo, [repo.head()], folder), *changes.deleted(repo, folder)}


class OtherBranches:
    """What merging the branches and worktrees that this clone knows would do under a folder."""

    def __init__(self, repo: Repo, folder: str) -> None:
        self.repo, self.folder, self.head = repo, folder, repo.head()
        listing = ("for-each-ref", "--format=%(objectname) %(refname:lstrip=2)")
        rows = repo.text(*listing, refs.HEADS, "refs/remotes/").splitlines()
        self.names = dict(row.split(" ", 1) for row in reversed(rows))
        self.worktrees = [w for w in refs.other_worktrees(repo) if os.path.isdir(w.folder)]
        for other in filter(Repo.head, self.worktrees):
            self.names.setdefault(other.head(), other.top)

    def added(self) -> set[str]:
        tips = list(self.names) if self.head else []
        return set(unmerged_files.added(self.repo, self.head, tips, self.folder))

    def removed(self) -> dict[str, str]:
        """Each file, with a branch or a worktree that deletes it."""
        if not (self.head and self.names):
            return {}
        committed = _deleted(self.repo, [*self.names, f"^{self.head}"], self.folder)
        found = {path: self.names.get(tip, tip) for path, tip in committed.items()}
        for other in self.worktrees:
            found.update(dict.fromkeys(changes.deleted(other, self.folder), other.top))
        return found
