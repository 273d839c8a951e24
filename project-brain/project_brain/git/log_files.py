"""The lines of a reflog: from its file, or from git where refs are kept in a reftable."""

from __future__ import annotations

import os

from project_brain.git.repo import Repo, first_line

_RECENT_BYTES = 256 * 1024
_RECENT_MOVES = 1500


def log_lines(repo: Repo, ref: str) -> list[str]:
    """The recent end of a ref's log, oldest first, as git's files hold it."""
    if repo.has_reftable:
        return _lines_from_git(repo, ref)
    try:
        path = os.path.join(repo.git_dir if ref == "HEAD" else repo.common_dir, "logs", ref)
        with open(path, "rb") as file:
            skipped = file.seek(max(0, os.fstat(file.fileno()).st_size - _RECENT_BYTES))
            return file.read().decode("utf-8", "replace").split("\n")[bool(skipped) : -1]
    except (OSError, ValueError):
        return []


def _lines_from_git(repo: Repo, ref: str) -> list[str]:
    if not (repo.head() if ref == "HEAD" else repo.tip(ref)):
        return []
    log = ("log", "-g", f"-{_RECENT_MOVES}", "--date=unix", "--format=%H %gd %gs", ref, "--")
    lines, old = [], ""
    for row in reversed(repo.text(*log).splitlines()):
        new, selector, reason = f"{row} ".split(" ", 2)
        seconds = selector.rpartition("{")[2].rstrip("}")
        lines.append(f"{old or '0' * len(new)} {new} - {seconds} +0000\t{reason.rstrip()}")
        old = new
    return lines


def first_reason(repo: Repo, ref: str) -> str:
    """Why a ref was made, as far back as its log goes."""
    if repo.has_reftable:
        first = next(iter(_lines_from_git(repo, ref)), "")
    else:
        first = first_line(repo.common_dir, "logs", ref)
    return first.partition("\t")[2]
