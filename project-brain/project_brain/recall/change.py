"""A change to the code, from a commit to the working tree or to another commit."""

from __future__ import annotations

from project_brain.base.errors import Missing
from project_brain.citations.checker import Checker
from project_brain.citations.source_file import SourceFile
from project_brain.git import changes, refs, trees

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from project_brain.notes.brain import Brain

_EVERYTHING = ("--", ".")


class Change:
    """With no `old` commit every file is new, and with no `new` one it ends on the disk.

    `paths` are the files that differ, notes included. Git is asked for them unless they are given.
    """

    def __init__(
        self, brain: Brain, old: str, new: str = "", paths: Collection[str] | None = None
    ) -> None:
        self.brain, self.old, self.new = brain, old, new
        self.paths = self._differing() if paths is None else set(paths)
        self.files = {path for path in self.paths if "/.brain/" not in "/" + path}

    def _differing(self) -> set[str]:
        repo = self.brain.repo
        assert repo
        end = self.new or repo.head()
        committed = changes.between(repo, self.old, end, _EVERYTHING) if self.old != end else []
        if committed is None:
            raise Missing("no-such-ref", "Git cannot compare that with HEAD. Commit first.")
        return {*committed, *(() if self.new else changes.uncommitted(repo, _EVERYTHING))}

    def contents(self, commit: str, paths: Collection[str]) -> dict[str, bytes]:
        """Those of the files that a commit has."""
        repo = self.brain.repo
        return trees.contents(repo, commit, sorted(paths)) if repo and commit and paths else {}

    def sources(self, commit: str, paths: Collection[str]) -> dict[str, SourceFile]:
        return {path: SourceFile(path, data) for path, data in self.contents(commit, paths).items()}

    def checker_before(self) -> Checker:
        """One that sees the changed files as they were."""
        texts = {path: old.text for path, old in self.sources(self.old, self.files).items()}
        added = dict.fromkeys(self.files if self.old else (), "")
        return Checker(self.brain.root, self.brain.repo, {**added, **texts})


def since(brain: Brain, base: str, paths: Collection[str] | None = None) -> Change:
    """What this branch and its working tree have changed since it left `base`."""
    repo = brain.repo
    commit = repo.commit_id(base) if repo else ""
    if repo is None or not commit:
        trunks = ", ".join(refs.trunks(repo)) if repo else ""
        raise Missing(
            "no-such-ref",
            f"Git does not know {base!r} here. Name a branch that it has ({trunks or 'none'}), "
            "or fetch it first (in CI: `git fetch origin BRANCH`).",
        )
    # A shallow clone may have no common ancestor; the two trees' difference is a safe superset.
    return Change(brain, refs.merge_base(repo, commit, [repo.head()]) or commit, paths=paths)
