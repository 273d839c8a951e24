"""Many of git's files or folders in one call. A place is a commit, and a path from the project root."""

from __future__ import annotations

import os

from project_brain.git.history import has_file
from project_brain.git.repo import Repo


def ids(repo: Repo, places: list[tuple[str, str]], kind: str = "blob") -> list[str]:
    """The id of the object at each place. Empty where git has none of that kind."""
    names = [os.fsencode(f"{commit}:./{path}") for commit, path in places]
    asked = [name for name in names if name.splitlines() == [name] and b"\0" not in name]
    check = ("cat-file", "--batch-check=%(objectname) %(objecttype)")
    rows = repo.run(*check, stdin=b"\n".join(asked)).splitlines() if asked else []
    suffix = b" " + kind.encode()
    found = {name: row.split()[0] for name, row in zip(asked, rows) if row.endswith(suffix)}
    return [found.get(name, b"").decode() for name in names]


def held(repo: Repo, places: list[tuple[str, str]]) -> list[bool]:
    """Whether each commit has that file. Not so if git lacks the commit."""
    if repo.is_partial_clone():  # It would take a file that it has not downloaded for missing.
        return [has_file(repo, commit, path) for commit, path in places]
    return list(map(bool, ids(repo, places)))
