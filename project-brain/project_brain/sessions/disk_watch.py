"""What has changed on disk since an agent last looked, and whether git or the user did it.

Cited files are compared by their size and times, and the rest are looked for only where a
note covers a whole folder.
"""

from __future__ import annotations

import os
import time

from project_brain.base import deadline, files, jsonio
from project_brain.base.text import decode
from project_brain.git.repo import optional
from project_brain.index import queries
from project_brain.index.condition import LIVE, of_kind, with_header_key
from project_brain.notes import conversation_state, scan
from project_brain.recall import moved_code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypedDict

    from project_brain.git.reflog import Move
    from project_brain.index.catalog import Catalog
    from project_brain.recall.freshness import Checked, Freshness

    class _State(TypedDict):
        started: float
        looked: float
        head: str
        stash: str
        stamps: dict[str, int]
        stale: dict[str, list[str]]  # For each file examined, the marks of its stale citations.
        has_run: bool  # Whether a command of this turn may still be changing files.


# With no earlier look, as when the plugin arrives in mid-conversation, this much is taken as new.
_RECENT_SECONDS = 600
_JUST_NOW_SECONDS = 60
_SECONDS_TO_SPARE = 0.3
_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "SQUASH_MSG", "REBASE_HEAD")
# These put into files what git already had. `apply`, `mv` and `rm` are edits like any other.
_RESTORING = (
    "checkout", "switch", "pull", "merge", "rebase", "stash", "reset", "restore", "cherry-pick",
    "revert", "am", "bisect", "clean", "submodule", "sparse-checkout",
)  # fmt: skip
_EDITING = ("apply", "mv", "rm", "commit")  # A commit's hooks may run a formatter.
POP = "stash pop"
# A hook of one of these must not take a change that is still unchecked for git's.
LEAVING_FILES = "add fetch push tag remote config ls-remote reflog rev-list".split()


def _is_new_work(move: Move) -> bool:
    """A commit, but not one that ends a merge or a cherry-pick."""
    return move.reason.startswith(("commit:", "commit (amend)", "commit (initial)"))


class DiskWatch:
    """One agent's view of one brain's files. Nothing that it has seen is kept until `save`."""

    def __init__(
        self, catalog: Catalog, conversation: conversation_state.ConversationState
    ) -> None:
        self._catalog, self._repo = catalog, catalog.brain.repo
        self._file = conversation.file(conversation_state.of_brain("disk", catalog.brain))
        self._now = time.time()
        self._head = self._repo.head() if self._repo else ""
        self._stash = self._repo.tip("refs/stash") if self._repo else ""
        self._stamps: dict[str, int] = {}
        self._has_seen_all = False
        self._state: _State = {
            "started": self._now - _RECENT_SECONDS, "looked": self._now - _RECENT_SECONDS,
            "head": self._head, "stash": self._stash, "stamps": {}, "stale": {}, "has_run": False,
        }  # fmt: skip
        saved = conversation_state.read(self._file)
        self.is_new = not isinstance(saved, dict) or saved.keys() != self._state.keys()
        self._state.update(saved if saved and not self.is_new else {})
        self.started, self.has_run = self._state["started"], self._state["has_run"]
        self.has_git_moved = (self._head, self._stash) != (
            self._state["head"],
            self._state["stash"],
        )

    def cited(self) -> list[str]:
        return [*queries.files_ever_cited(self._catalog), *moved_code.new_homes(self._catalog)]

    def changed(self, paths: Iterable[str]) -> list[str]:
        """Those that differ from the last look. One that it did not take in goes by its times."""
        found, before, root = [], self._state["stamps"], self._catalog.brain.root
        for path in dict.fromkeys(paths):
            try:
                status = os.stat(f"{root}/{path}")
                stamp, written = scan.stamp(status), max(status.st_mtime, status.st_ctime)
            except (OSError, ValueError):
                stamp, written = 0, self._now if self.is_new else 0
            self._stamps[path] = stamp
            if before[path] != stamp if path in before else written >= self._state["looked"]:
                found.append(path)
        return found

    def version(self, path: str) -> str:
        """Text that names a file as `changed` has just found it."""
        return f"{self._catalog.brain.root}/{path} {self._stamps.get(path)}"

    def look(self, verbs: list[str], everywhere: bool = False) -> list[str]:
        """The files changed since the last look, less what a checkout, pull or stash did.

        `verbs` has git's verb, or "", for each command that may have changed any. With none, all
        but the cited files are left for the next look: a parallel call's hook may be on its way.
        """
        if not verbs and not self.is_new:
            is_gits = self.has_git_moved or self._git_left_changes()
            return [] if is_gits else self.changed(self.cited())
        repo, touched = self._repo, self.changed(self.cited())
        self._has_seen_all, self.has_run = True, self.has_run or "" in verbs
        if not verbs:
            return []
        everywhere = everywhere or self._watches_folders()
        if repo is None and everywhere:
            from project_brain.recall.freshness import Freshness

            return self.changed([*touched, *Freshness(self._catalog).checker.paths()])
        if repo is None or not (touched or everywhere or self.has_git_moved):
            return touched
        is_only_git = all(verb and verb not in _EDITING for verb in verbs)
        is_old_stash = POP in verbs and "stash" not in verbs[: verbs.index(POP)]
        if is_only_git or is_old_stash or self._git_left_changes():
            self.catch_up(ask_git=bool(touched))
            return []
        is_mixed = self.is_new or self.has_git_moved or any(verb in _RESTORING for verb in verbs)
        if not (is_mixed or everywhere):
            return touched
        from project_brain.git import changes

        with optional(repo, "what the command changed"):
            base = self._state["head"] = self._base()
            committed = changes.between(repo, base) if base and base != self._head else None
            written = self.changed(changes.uncommitted(repo) + (committed or []))
            if not is_mixed:
                return list(dict.fromkeys(touched + written))
            for restored in set(touched).difference(written):
                self._state["stale"].pop(restored, None)
            return written
        return [] if is_mixed else touched

    def _watches_folders(self) -> bool:
        """Whether an edit to a file that no note names may still raise one."""
        if not queries.scopes(self._catalog):
            return False
        from project_brain.recall.by_file import PUSHED_KINDS

        raised = (LIVE & of_kind(*PUSHED_KINDS)) | with_header_key("forbid")
        return queries.any_scope_among(self._catalog, raised)

    def catch_up(self, ask_git: bool = False) -> None:
        """Take all that has changed as it is, so that the agent is not later blamed for it."""
        cited, stale, repo = self.cited(), self._state["stale"], self._repo
        changed = set(self.changed([*cited, *self._state["stamps"]])).intersection(cited)
        self._has_seen_all, self.has_run = True, False
        self.started = self._now if self.is_new else self.started
        if cited and (ask_git or (not self.is_new and (changed or self.has_git_moved))):
            from project_brain.git import changes

            # A file that git has as it is needs no record: its earlier text can be asked for.
            unlike_git = changed
            with optional(repo, "uncommitted files"):
                unlike_git = set(changes.uncommitted(repo)).intersection(cited) if repo else changed
            # Git may have brought notes as well as code.
            for path in list(stale) if self.has_git_moved else changed:
                stale.pop(path, None)
            self.accept(sorted(unlike_git - stale.keys()))

    def accept(self, paths: list[str]) -> None:
        """Note which citations of these files are stale through someone else's doing."""
        if not paths:
            return
        from project_brain.recall import edit_effects
        from project_brain.recall.freshness import Freshness

        checks = Freshness(self._catalog)
        for path in paths:
            if deadline.seconds_left() > _SECONDS_TO_SPARE:
                self._state["stale"][path] = list(edit_effects.stale_in(checks, path))

    def disturbed(self, checks: Freshness, path: str, before: str | None) -> list[Checked]:
        """The citations that an edit has made stale, or changed again. `before` is from the host."""
        from project_brain.recall import edit_effects

        stale, known = edit_effects.stale_in(checks, path), self._state["stale"].get(path)
        self._state["stale"][path] = sorted({*stale, *(known or ())})
        if before is None and known is not None:
            return [checked for mark, checked in stale.items() if mark not in known]
        before = self.text_before(path, before) if stale else None
        return edit_effects.changed_since(checks, path, [*stale.values()], before)

    def text_before(self, path: str, from_host: str | None) -> str | None:
        """A file as it was before an edit: as the host says, or else in the commit of the last look."""
        if from_host is not None or self._repo is None:
            return from_host
        from project_brain.git import history

        with optional(self._repo, "the file before the edit"):
            data = history.content_at(self._repo, self._state["head"] or "HEAD", path)
            return None if data is None else decode(data)
        return None

    def commits(self) -> list[Move]:
        """The commits of new work since the last look."""
        return list(filter(_is_new_work, self._moves()))

    def _base(self) -> str:
        """The commit that the agent's own changes start from: where git last put HEAD."""
        moves = [] if self.is_new else self._moves()
        arrivals = [m.new for m in moves if m.old != m.new and not _is_new_work(m)]
        return arrivals[-1] if arrivals else self._state["head"] if moves else self._head

    def _moves(self) -> list[Move]:
        """How HEAD got here from where it was, oldest first. Empty if the log does not say."""
        if self._repo is None or (self._head == self._state["head"] and not self.is_new):
            return []
        from project_brain.git.log_files import log_lines
        from project_brain.git.reflog import Move

        found: list[Move] = []
        for move in map(Move, reversed(log_lines(self._repo, "HEAD"))):
            found.insert(0, move)
            if self.is_new:
                return found if move.seconds > self._now - _JUST_NOW_SECONDS else []
            if (move.old.strip("0") and move.old) == self._state["head"]:
                return found
        return []

    def _git_left_changes(self) -> bool:
        """After a stash is popped or a merge stops, uncommitted changes may well be git's."""
        if self._repo is None:
            return False
        since, git_dir, stash = self._state["looked"], self._repo.git_dir, self._state["stash"]
        if any(files.modified(os.path.join(git_dir, name)) >= since for name in _UNFINISHED):
            return True
        if stash in ("", self._stash):
            return False
        from project_brain.git.log_files import log_lines

        return not any(stash in line for line in log_lines(self._repo, "refs/stash"))

    def save(self) -> None:
        """After a look at some files only, the others' changes stay new."""
        state = self._state
        state["stamps"].update(self._stamps)
        state["started"], state["has_run"] = self.started, self.has_run
        if self._has_seen_all:
            state["looked"], state["head"], state["stash"] = self._now, self._head, self._stash
        elif self.is_new:
            return
        try:
            jsonio.write_file(self._file, state, durable=False)
        except OSError:
            return  # The next look then starts from this one's predecessor.
