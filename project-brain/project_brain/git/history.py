"""What git's history holds: commits, and files as they were."""

from __future__ import annotations

from collections import Counter

from project_brain.base import clock
from project_brain.git import objects
from project_brain.git.repo import Repo, as_paths, as_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class Commit(TypedDict):
        commit: str
        date: str
        author: str
        subject: str


OUTSIDE_BRAIN = ("--", ".", ":(exclude).brain")
RECENT_COMMITS = 500
STAGED = ":0"
COMMIT_FORMAT = "%H%x1f%at%x1f%an%x1f%s"
# With a format that starts with %x01, these give what `with_files` reads.
FILE_NAMES = ("--name-only", "-z", "--no-renames", "--relative")


def literal(path: str) -> str:
    return ":(literal)" + path


def _log(repo: Repo, *arguments: str) -> bytes:
    """Empty on a branch that has no commit yet."""
    return repo.run_on(["HEAD"], "log", "--ignore-missing", *arguments) or b""


def as_commit(row: str) -> Commit:
    """From a commit in `COMMIT_FORMAT`."""
    commit, seconds, author, subject = [*row.strip().split("\x1f"), "", "", ""][:4]
    date = clock.from_seconds(int(seconds) if seconds.isdecimal() else 0)
    return {"commit": commit[:12], "date": date, "author": author, "subject": subject}


def with_files(log: bytes) -> list[tuple[str, list[str]]]:
    """Each commit in a log of `FILE_NAMES`: its formatted line, and the files that it changed."""
    found: list[tuple[str, list[str]]] = []
    for entry in (entry.removeprefix(b"\n") for entry in log.split(b"\0")):
        if entry.startswith(b"\x01"):
            found.append((as_text(entry[1:]), []))
        elif entry:
            found[-1][1].extend(as_paths(entry))
    return found


def _files_by_commit(repo: Repo, line: str, *arguments: str) -> list[tuple[str, list[str]]]:
    return with_files(_log(repo, f"--format=%x01{line}", *FILE_NAMES, *arguments))


def commits(repo: Repo, *arguments: str) -> list[Commit]:
    """`git log` with these arguments, newest first."""
    rows = as_text(_log(repo, f"--format=%x00{COMMIT_FORMAT}", *arguments)).split("\0")
    return list(map(as_commit, rows[1:]))


def of_file(repo: Repo, path: str) -> list[Commit]:
    # Following a rename compares contents, which a partial clone may not have.
    follow = () if repo.is_partial_clone() else ("--follow",)
    return commits(repo, "-50", *follow, "--", literal(path))


def names_of(repo: Repo, path: str) -> set[str]:
    """The names that a file has had in its latest commits."""
    log = ("--format=%x01", "--name-only", "-z", "--relative", "-50", "--follow", "--")
    found = [] if repo.is_partial_clone() else with_files(_log(repo, *log, literal(path)))
    return {name for _, names in found for name in names}


def last_change(repo: Repo, path: str) -> str:
    """The last commit to touch a file. Empty if it is the first, as where a clone is cut short."""
    commit, _, parents = as_text(_log(repo, "-1", "--format=%H %P", "--", literal(path))).partition(
        " "
    )
    return commit if parents else ""


def removed_with(repo: Repo, path: str) -> list[str]:
    """The files that came or went in the last commit that added or removed this one."""
    log = _files_by_commit(repo, "", "-1", "--full-diff", "--diff-filter=AD", "--", literal(path))
    return log[0][1] if log else []


def content_at(repo: Repo, commit: str, path: str) -> bytes | None:
    """None if git lacks the commit, or the commit has no such file."""
    name = objects.name_of(commit, path)
    if not name.isprintable() or ".." in path.split("/"):
        return None
    data = objects.read(repo, [name]).get(name)
    # A newer git calls a file "missing" when it only has not downloaded it.
    if data is None and repo.is_partial_clone() and has_file(repo, commit, path):
        from project_brain.git.runner import NotDownloaded

        raise NotDownloaded
    return data


def has_file(repo: Repo, commit: str, path: str) -> bool:
    """Needs no contents, so a partial clone can tell. `commit` may be STAGED."""
    if commit == STAGED:
        return bool(repo.run("ls-files", "--", literal(path)))
    listing = ("ls-tree", "--name-only", "--end-of-options", commit, "--", literal(path))
    return bool(repo.run_on([commit], *listing))


def have_files(repo: Repo, places: list[tuple[str, str]]) -> list[bool]:
    """Whether each commit has that file. Not so if git lacks the commit."""
    if repo.is_partial_clone():  # It would take a file that it has not downloaded for missing.
        return [has_file(repo, commit, path) for commit, path in places]
    return list(map(bool, objects.ids(repo, places)))


def is_committed(repo: Repo, path: str) -> bool:
    """On HEAD or on any branch: a copy there would conflict with a change here."""
    everywhere = ("--ignore-missing", "HEAD", "--branches", "--remotes")
    return bool(repo.text("rev-list", "-1", *everywhere, "--", literal(path)))


def first_parents(repo: Repo, span: str) -> list[list[str]]:
    """Each commit on the main line of a span such as `a..b`, then its parents. Newest first."""
    rows = repo.text("rev-list", "--first-parent", "--parents", span, "--")
    return [row.split() for row in rows.splitlines()]


def earlier_tips(repo: Repo, span: str, most: int) -> list[str]:
    """Where a branch was before each of its latest commits."""
    return repo.text("rev-list", "--first-parent", "--skip=1", f"-{most}", span, "--").split()


def has_merges_and_work(repo: Repo, span: str) -> bool:
    return bool(
        repo.text("rev-list", "-1", "--merges", span, "--")
        and repo.text("rev-list", "-1", "--no-merges", "--full-history", span, "--", ".")
    )


def arrival(repo: Repo, tips: list[str], path: str) -> tuple[int, bool]:
    """When a file last changed on these tips' main line (0: never), and whether by a merge."""
    log = ("--first-parent", "-1", "--format=%ct %P", *tips, "--", literal(path))
    words = as_text(_log(repo, *log)).split() if tips else []
    return int(words[0]) if words else 0, len(words) > 2


def between_last_works(repo: Repo, tip: str) -> list[str]:
    """On a tip's main line: its last change but one outside the brain, and the parent of its last.

    Either is empty if there is none.
    """
    log = ("--first-parent", "-2", "--format=%H %P", tip, *OUTSIDE_BRAIN)
    last, _, earlier = as_text(_log(repo, *log) if tip else b"").partition("\n")
    return [earlier.partition(" ")[0], [*last.split(), "", ""][1]]


class MainLineCommit:
    def __init__(self, commit: str, seconds: str, *parents: str) -> None:
        self.commit, self.seconds, self.parents = commit, int(seconds), parents


def main_line_by_path(repo: Repo, tip: str, since: str) -> dict[str, list[MainLineCommit]]:
    """The commits that changed each file on a tip's main line since a date, newest first."""
    log = ("--first-parent", "-m", f"--since={since}", tip, "--")
    found: dict[str, list[MainLineCommit]] = {}
    for line, paths in _files_by_commit(repo, "%H %ct %P", *log):
        commit = MainLineCommit(*line.split())
        for path in paths:
            found.setdefault(path, []).append(commit)
    return found


def forks(repo: Repo, tips: list[str], target: str) -> dict[str, tuple[str, str]]:
    """For each of these ids that git has and `target` lacks: the newest commit shared, and its own.

    The first is empty if they share none.
    """
    asked = "".join(f"{revision}\n" for revision in (*tips, f"^{target}")).encode()
    walk = (
        "--ignore-missing",
        "--topo-order",
        "--reverse",
        "--boundary",
        "--timestamp",
        "--parents",
    )
    rows = [
        row.split()
        for row in as_text(repo.run("rev-list", *walk, "--stdin", stdin=asked)).splitlines()
    ]
    shared = {row[1][1:]: (int(row[0]), row[1][1:]) for row in rows if row[1][0] == "-"}
    found = {}
    for _, commit, *parents in (row for row in rows if row[1][0] != "-"):
        shared[commit] = max((shared[p] for p in parents if p in shared), default=(0, ""))
        found[commit] = found[commit[:12]] = (shared[commit][1], commit)
    return found


def root_commit(repo: Repo) -> str:
    first = ("rev-list", "--ignore-missing", "--max-parents=0", "--first-parent", "HEAD", "--")
    return repo.text(*first)


def first_commits(repo: Repo) -> dict[str, int]:
    """The time of the commit that added each path under the repository's `folder`."""
    log = _files_by_commit(repo, "%at", "--diff-filter=A", "--", ".")
    return {path: int(seconds) for seconds, paths in log for path in paths}


def recent_changes(repo: Repo) -> list[tuple[Commit, list[str]]]:
    """Recent commits that have one parent, newest first, each with the files that it changed."""
    log = (f"-{RECENT_COMMITS}", "--min-parents=1", "--max-parents=1")
    rows = _files_by_commit(repo, COMMIT_FORMAT, *log)
    return [(as_commit(row), paths) for row, paths in rows]


def commits_per_file(repo: Repo) -> dict[str, int]:
    """How many recent commits touched each path, busiest first. Some paths may be gone."""
    log = _files_by_commit(repo, "", f"-{RECENT_COMMITS}", *OUTSIDE_BRAIN)
    counts = Counter(path for _, paths in log for path in paths)
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
