"""What this clone remembers of a branch's life. Read from its logs."""

from __future__ import annotations

from project_brain.git import refs
from project_brain.git.log_files import log_lines
from project_brain.git.repo import Repo

_CREATED = ("branch: Created from ", "branch: Reset to ", "Branch: copied ")
_RENAMED = "Branch: renamed refs/heads/"
_SWITCHED = "checkout: moving from "
_OWN_WORK = ("commit", "cherry-pick", "revert", "am:")


class Move:
    def __init__(self, line: str) -> None:
        facts, _, self.reason = line.partition("\t")
        words = ["", "", *facts.split(" ")]
        self.old, self.new = words[2], words[min(3, len(words) - 1)]
        self.seconds = int(words[-2]) if words[-2].isdecimal() else 0


def _source(reason: str) -> str:
    start = next(start for start in _CREATED if reason.startswith(start))
    return reason.removeprefix(start).partition(" ")[0]


class Life:
    """A branch since it was last created here. Everything is empty if the log is missing."""

    def __init__(self, repo: Repo, name: str) -> None:
        self._repo = repo
        lines = log_lines(repo, refs.HEADS + name) if name else []
        starts = [
            at for at, line in enumerate(lines) if line.partition("\t")[2].startswith(_CREATED)
        ]
        self._lines = lines[starts[-1] :] if starts else lines
        self.renamed = {
            move.reason.removeprefix(_RENAMED).partition(" ")[0]: move.seconds
            for move in (Move(line) for line in self._lines if "\t" + _RENAMED in line)
        }
        self.names = list(dict.fromkeys([name, *self.renamed]))
        self.start = Move(self._lines[0]) if starts else None
        self._source = _source(self.start.reason) if self.start else ""
        if self._source.endswith(tuple("/" + name for name in self.names)) and not self._is_local():
            self.start = None  # Checked out from a remote: it began elsewhere.

    def _is_local(self) -> bool:
        return bool(self._repo.tip(refs.HEADS + self._source.removeprefix(refs.HEADS)))

    def visited(self, commit: str) -> bool:
        return any(" " + commit in line.partition("\t")[0] for line in self._lines)

    def moves_to(self, commit: str) -> list[tuple[str, str]]:
        """From where and to where, each time that a merge or a pull took it to this commit."""
        moves = (
            move for move in map(Move, self._lines) if move.reason.startswith(("merge", "pull"))
        )
        return [(move.old, move.new) for move in moves if move.new == commit]

    def has_own_commits(self) -> bool:
        """Whether it has been committed to since it was created or reset to another branch."""
        for move in map(Move, reversed(self._lines)):
            if move.reason.startswith(_OWN_WORK):
                return True
            if move.reason.startswith("reset:") and move.old != move.new:
                return False
        return False

    def parent(self) -> str:
        """The branch that it was created from, if that is known and still exists."""
        if self.start is None:
            return ""
        source = self._source if self._source != "HEAD" else self._left_for(self.start)
        source = source.removeprefix(refs.HEADS).removeprefix("refs/remotes/")
        for name in (source, source.partition("/")[2]):
            if name and name not in self.names and refs.tips(self._repo, name):
                return name
        return ""

    def _left_for(self, start: Move) -> str:
        for left, entered, move in _switches(self._repo):
            if entered in self.names and move.new == start.new and move.seconds - start.seconds < 2:
                return left
        return ""


def _switches(repo: Repo) -> list[tuple[str, str, Move]]:
    """This checkout's changes of branch, newest first."""
    lines = reversed(log_lines(repo, "HEAD"))
    moves = [Move(line) for line in lines if "\t" + _SWITCHED in line]
    return [(move.reason.split(" ")[3], move.reason.split(" ")[-1], move) for move in moves]


def renames(repo: Repo) -> dict[str, str]:
    """The new name of each branch renamed while checked out here. This outlives the branch."""
    found: dict[str, str] = {}
    for line in log_lines(repo, "HEAD"):
        reason = line.partition("\t")[2]
        if reason.startswith(_RENAMED):
            old, _, new = reason.removeprefix(_RENAMED).partition(" to " + refs.HEADS)
            found = {former: new if name == old else name for former, name in found.items()}
            found[old] = new
            found.pop(new, None)
        elif reason.startswith(_SWITCHED):
            found.pop(reason.rpartition(" ")[2], None)  # The name is in use again.
    return found


def last_tips(repo: Repo) -> dict[str, str]:
    """Where each branch was when this checkout last left it, which outlives the branch."""
    left_at = {left: move.old for left, _, move in reversed(_switches(repo))}
    return {**left_at, **{old: left_at.get(new, "") for old, new in renames(repo).items()}}


def last_tip(repo: Repo, name: str) -> str:
    return last_tips(repo).get(name, "")
