"""What the next commit will hold."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.git import changes, history
from project_brain.git.repo import Repo, as_text
from project_brain.git.runner import Running


def index_of_commit(repo: Repo) -> str:
    """The index of the commit whose hook we run in, if we do. `commit -a` makes one of its own."""
    index = os.path.realpath(os.environ.get("GIT_INDEX_FILE") or os.devnull)
    return index if files.is_within(os.path.realpath(repo.git_dir), index) else ""


def being_merged(repo: Repo) -> list[str]:
    """The commits that an unfinished merge brings in."""
    heads = (
        (files.read_if_present(os.path.join(repo.git_dir, "MERGE_HEAD")) or b"").decode().split()
    )
    # Git runs `pre-merge-commit` before it writes that file, and names them in the environment.
    named = [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]
    return heads or (named if index_of_commit(repo) else [])


def drop(repo: Repo, paths: list[str]) -> None:
    """Keep out of the next commit whatever was staged of these files, which have been deleted."""
    pathspec = tuple(map(history.literal, paths))
    staged = [path for path, code in changes.status_codes(repo, pathspec) if code[0] in "AM"]
    if staged:
        repo.run("update-index", "--remove", "--", *staged)


def tree(repo: Repo) -> str:
    """The id of a tree of the staged files."""
    index = index_of_commit(repo) or os.path.join(repo.git_dir, "index")
    layout = ("--git-dir", repo.git_dir, "--work-tree", repo.top)
    return as_text(Running(repo.top, ("write-tree",), layout, GIT_INDEX_FILE=index).output())
