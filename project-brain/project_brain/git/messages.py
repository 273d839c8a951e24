"""Whole commit messages, and the lines that a commit left in each file."""

from __future__ import annotations

from typing import NamedTuple

from project_brain.base import clock
from project_brain.git.history import literal
from project_brain.git.repo import Repo, as_text


class CommitMessage(NamedTuple):
    commit: str
    date: str
    subject: str
    body: str


class Hunk(NamedTuple):
    """`around` are the unchanged lines next to the change."""

    added: list[str]
    around: list[str]


def recent(repo: Repo, most: int, path: str) -> list[CommitMessage]:
    """Of commits that touched a file or folder, newest first. Empty before the first commit."""
    log = ("log", "--ignore-missing", f"-{most}", "--no-merges", "-z", "--format=%H%n%at%n%s%n%b")
    output = repo.run_on(["HEAD"], *log, "--", literal(path or "."), ":(exclude).brain") or b""
    rows = (row.split("\n", 3) for row in as_text(output).split("\0"))
    return [
        CommitMessage(
            row[0][:12], clock.day(clock.from_seconds(int(row[1]))), row[2], "".join(row[3:])
        )
        for row in rows
        if len(row) > 2 and row[1].isdigit()
    ]


def hunks(repo: Repo, commits: list[str]) -> dict[str, dict[str, list[Hunk]]]:
    """For each commit, the changes in each file that it added or modified."""
    plain = ("--no-color", "--no-ext-diff", "--no-textconv", "--no-prefix", "--relative", "-M")
    show = ("log", "--no-walk=unsorted", "--format=%x00%H", "-p", "-U2", "--diff-filter=AMR")
    output = (
        repo.run("-c", "core.quotePath=false", *show, *plain, *commits, "--") if commits else b""
    )
    found: dict[str, dict[str, list[Hunk]]] = {}
    for patch in as_text(b"\n" + output).split("\n\0")[1:]:
        files = found.setdefault(patch[:12], {})
        for part in patch.split("\ndiff --git ")[1:]:
            header, *pieces = part.split("\n@@ ")
            if pieces:
                path = header.rpartition("\n+++ ")[2].removesuffix("\t")
                files[path] = [_hunk(piece.split("\n")[1:]) for piece in pieces]
    return found


def _hunk(lines: list[str]) -> Hunk:
    added, around = ([line[1:].strip() for line in lines if line[:1] == mark] for mark in "+ ")
    return Hunk(added, around)
