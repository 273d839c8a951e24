"""What git holds of a folder. Paths are relative to the project root."""

from __future__ import annotations

from project_brain.git.history import literal
from project_brain.git.repo import Repo


def unmerged(repo: Repo, folder: str) -> list[str]:
    entries = repo.paths("ls-files", "-z", "--unmerged", "--", literal(folder))
    return list(dict.fromkeys(entry.partition("\t")[2] for entry in entries))
