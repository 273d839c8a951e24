"""What git holds of a folder. Paths are relative to the project root."""

from __future__ import annotations

from project_brain.git.history import literal
from project_brain.git.repo import Repo, as_paths


def unmerged(repo: Repo, folder: str) -> list[str]:
    entries = repo.paths("ls-files", "-z", "--unmerged", "--", literal(folder))
    return list(dict.fromkeys(entry.partition("\t")[2] for entry in entries))


def recoverable(repo: Repo, folder: str) -> set[str]:
    """The files that a checkout of HEAD would give back as they are. Empty if git cannot say."""
    where = ("--", literal(folder))
    status = repo.run("status", "--porcelain", "-z", "-uno", "--no-renames", *where)
    if status is None:
        return set()
    changed = {entry[3:].removeprefix(repo.prefix) for entry in as_paths(status)}
    # Any other tag means that git has been told not to look at the file.
    tracked = {e[2:] for e in repo.paths("ls-files", "-z", "-v", *where) if e.startswith("H ")}
    return tracked - changed
