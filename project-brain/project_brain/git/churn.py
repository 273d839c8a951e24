"""Which files change most."""

from __future__ import annotations

from project_brain.git.changes import OUTSIDE_BRAIN
from project_brain.git.repo import Repo

RECENT_COMMITS = 500


def commits_per_file(repo: Repo) -> dict[str, int]:
    """How many recent commits touched each path, busiest first. Some paths may be gone."""
    log = ("log", f"-{RECENT_COMMITS}", "--format=", "--name-only", "-z", "--no-renames")
    counts: dict[str, int] = {}
    for entry in repo.paths(*log, "--relative", *OUTSIDE_BRAIN):
        path = entry.lstrip("\n")
        counts[path] = counts.get(path, 0) + 1
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
