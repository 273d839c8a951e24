"""What has changed on disk since a conversation last looked, and whether git did it.

No script is parsed: cited files are compared by their size and times, and git is asked about the
rest only where a note covers a whole folder.
"""

from __future__ import annotations

import os
import time

from project_brain.base import jsonio
from project_brain.index import queries
from project_brain.notes import scan
from project_brain.recall import moved_code
from project_brain.sessions import already_shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypedDict

    from project_brain.git.reflog import Move
    from project_brain.index.catalog import Catalog

    class _State(TypedDict):
        started: float
        looked: float
        head: str
        stash: str
        stamps: dict[str, int]
        # The files whose stale citations are known, and a mark for each as it then was.
        examined: list[str]
        stale: list[str]
        lines_committed: int
        is_reminded: bool


# With no earlier look, as when the plugin arrives in mid-conversation, this much is taken as new.
_RECENT_SECONDS = 600
_JUST_NOW_SECONDS = 60
_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "SQUASH_MSG", "REBASE_HEAD")


def is_new_work(move: Move) -> bool:
    """A commit, but not one that ends a merge or a cherry-pick."""
    return move.reason.startswith(("commit:", "commit (amend)", "commit (initial)"))


class DiskWatch:
    def __init__(self, catalog: Catalog, session: str, agent: str) -> None:
        self.catalog, self._repo = catalog, catalog.brain.repo
        self._file = already_shown.beside(catalog, session, f"disk-{agent}")
        self.now = time.time()
        self.head = self._repo.head() if self._repo else ""
        self._stash = self._repo.tip("refs/stash") if self._repo else ""
        self._stamps: dict[str, int] = {}
        self.state: _State = {
            "started": self.now - _RECENT_SECONDS, "looked": self.now - _RECENT_SECONDS,
            "head": self.head, "stash": self._stash, "stamps": {}, "examined": [], "stale": [],
            "lines_committed": 0, "is_reminded": False,
        }  # fmt: skip
        try:
            saved = jsonio.read_file(self._file)
        except (OSError, ValueError):
            saved = None
        self.is_new = not isinstance(saved, dict) or saved.keys() != self.state.keys()
        self.state.update(saved if saved and not self.is_new else {})

    def cited(self) -> list[str]:
        return [*queries.files_ever_cited(self.catalog), *moved_code.new_homes(self.catalog)]

    def changed(self, paths: Iterable[str]) -> list[str]:
        """Those that differ from the last look. One that it did not take in goes by its times."""
        found, before, root = [], self.state["stamps"], self.catalog.brain.root
        for path in dict.fromkeys(paths):
            try:
                status = os.stat(f"{root}/{path}")
                stamp, written = scan.stamp(status), max(status.st_mtime, status.st_ctime)
            except (OSError, ValueError):
                stamp, written = 0, self.now if self.is_new else 0
            self._stamps[path] = stamp
            if before[path] != stamp if path in before else written >= self.state["looked"]:
                found.append(path)
        return found

    def moves(self) -> list[Move]:
        """How HEAD got here from where it was, oldest first. Empty if the log does not say."""
        if self._repo is None or (self.head == self.state["head"] and not self.is_new):
            return []
        from project_brain.git.log_files import log_lines
        from project_brain.git.reflog import Move

        found: list[Move] = []
        for move in map(Move, reversed(log_lines(self._repo, "HEAD"))):
            found.insert(0, move)
            if self.is_new:
                return found if move.seconds > self.now - _JUST_NOW_SECONDS else []
            if (move.old.strip("0") and move.old) == self.state["head"]:
                return found
        return []

    def git_left_changes(self) -> bool:
        """After a stash is popped or a merge stops, uncommitted changes may well be git's."""
        if self._repo is None:
            return False
        from project_brain.base import files

        since, git_dir = self.state["looked"], self._repo.git_dir
        if any(files.modified(os.path.join(git_dir, name)) >= since for name in _UNFINISHED):
            return True
        if self.state["stash"] in ("", self._stash):
            return False
        from project_brain.git.log_files import log_lines

        return not any(self.state["stash"] in line for line in log_lines(self._repo, "refs/stash"))

    @property
    def has_git_moved(self) -> bool:
        return (self.head, self._stash) != (self.state["head"], self.state["stash"])

    def save(self, is_full_look: bool = True) -> None:
        """After a look at some files only, the others' changes stay new."""
        state = self.state
        state["stamps"].update(self._stamps)
        if is_full_look:
            state["looked"], state["head"], state["stash"] = self.now, self.head, self._stash
        try:
            jsonio.write_file(self._file, state, durable=False)
        except OSError:
            return  # The next look then starts from this one's predecessor.
