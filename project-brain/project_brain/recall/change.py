"""A change to the code, from a commit to the working tree or to another commit or tree."""

from __future__ import annotations

from functools import cached_property

from project_brain.base.errors import Missing
from project_brain.citations.checker import Checker
from project_brain.citations.source_file import SourceFile
from project_brain.git import changes, refs, staged, trees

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
        if self.new and not self.old:
            return trees.names(repo, [self.new], ".")[0]
        committed = changes.between(repo, self.old, end, _EVERYTHING) if self.old != end else []
        if committed is None:
            raise Missing("no-such-ref", "Git cannot compare that with HEAD. Commit first.")
        return {*committed, *(() if self.new else changes.uncommitted(repo, _EVERYTHING))}

    @cached_property
    def renames(self) -> dict[str, str]:
        """The new name of each file that git takes for renamed."""
        repo = self.brain.repo
        return changes.renames(repo, self.old, self.new) if repo and self.old else {}

    def contents(self, commit: str, paths: Collection[str]) -> dict[str, bytes]:
        """Those of the files that a commit has."""
        repo = self.brain.repo
        return trees.contents(repo, commit, sorted(paths)) if repo and commit and paths else {}

    def sources(self, commit: str, paths: Collection[str]) -> dict[str, SourceFile]:
        return {path: SourceFile(path, data) for path, data in self.contents(commit, paths).items()}

    def checker_after(self) -> Checker:
        """One that sees the changed files as the change leaves them, whatever is on the disk."""
        sources = self.sources(self.new, self.files).items()
        texts = {path: new.text for path, new in sources if not new.is_binary}
        return Checker(self.brain.root, self.brain.repo, texts)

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
    tips = [repo.head(), *staged.being_merged(repo)]
    # A shallow clone may have no common ancestor; the two trees' difference is a safe superset.
    return Change(brain, refs.merge_base(repo, commit, tips) or commit, paths=paths)


def to_be_committed(brain: Brain, base: str = "") -> Change | None:
    """What is staged, on top of `base` or HEAD. None if that is nothing, and no commit is under way."""
    if brain.repo is None:
        raise Missing("no-git", "Nothing can be staged outside a git repository. Drop --staged.")
    old = since(brain, base, ()).old if base else brain.repo.head()
    change = Change(brain, old, staged.tree(brain.repo))
    whole = changes.between(brain.repo.whole(), old, change.new, _EVERYTHING) if old else True
    return change if whole or staged.index_of_commit(brain.repo) else None
