"""When files entered a repository."""

from __future__ import annotations

from project_brain.git.repo import Repo


def first_commits(repo: Repo) -> dict[str, int]:
    """The time of the commit that added each path under the repository's `folder`."""
    log = ("log", "--format=%x01%at", "--name-only", "-z", "--no-renames", "--diff-filter=A")
    added, seconds = {}, 0
    for entry in repo.paths(*log, "--relative", "--", "."):
        if entry.startswith("\x01"):
            seconds = int(entry[1:])
        else:
            added[entry.removeprefix("\n")] = seconds
    return added
