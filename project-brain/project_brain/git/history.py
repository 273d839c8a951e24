"""What git remembers about one file."""

from __future__ import annotations

from project_brain.base import clock
from project_brain.git.repo import Repo

_FORMAT = "--format=%H%x1f%at%x1f%an%x1f%s%x1e"


def literal(path: str) -> str:
    return ":(literal)" + path


def commits(repo: Repo, *arguments: str) -> list[dict[str, str]]:
    """`git log` with these arguments, newest first."""
    rows = [
        row.strip().split("\x1f") for row in repo.text("log", _FORMAT, *arguments).split("\x1e")
    ]
    return [
        {
            "commit": row[0][:12],
            "date": clock.from_seconds(int(row[1])),
            "author": row[2],
            "subject": row[3] if len(row) > 3 else "",
        }
        for row in rows
        if len(row) >= 3 and row[1].isdigit()
    ]


def of_file(repo: Repo, path: str, limit: int = 50) -> list[dict[str, str]]:
    return commits(repo, f"-{limit}", "--follow", "--", literal(path))


def last_change(repo: Repo, path: str) -> str:
    """The last commit to touch a file. Empty if it is the first, as where a clone is cut short."""
    commit, _, parents = repo.text("log", "-1", "--format=%H %P", "--", literal(path)).partition(
        " "
    )
    return commit if parents else ""


def content_at(repo: Repo, commit: str, path: str) -> bytes | None:
    return None if commit.startswith("-") else repo.run("cat-file", "blob", f"{commit}:./{path}")


def is_committed(repo: Repo, path: str) -> bool:
    """On HEAD or on any branch: a copy there would conflict with a change here."""
    if repo.run("cat-file", "-e", f"HEAD:./{path}") is not None:
        return True
    return bool(repo.text("rev-list", "-1", "--branches", "--remotes", "--", literal(path)))
