"""The ids under which git stores files. Paths are relative to the project root."""

from __future__ import annotations

from project_brain.git.history import literal
from project_brain.git.repo import Repo, as_text


def in_commit(repo: Repo, commit: str, paths: list[str]) -> dict[str, str]:
    """The blob of each of these files, and of each file under these folders."""
    listing = ("ls-tree", "-r", "-z", commit, "--", *map(literal, paths))
    entries = repo.paths(*listing) if commit and paths else []
    rows = (entry.partition("\t") for entry in entries)
    return {path: facts.rpartition(" ")[2] for facts, _, path in rows}


def once_filtered(repo: Repo, path: str, data: bytes) -> str:
    """The blob for these bytes after the path's filters, such as LFS or git-crypt."""
    return as_text(repo.run("hash-object", "--stdin", f"--path={path}", stdin=data))
