"""Notes that this checkout lacks and other worktrees or branches have.

They are copied into the cache as a small brain of their own, so that recall, search and statuses
work on them as on any notes, and they can never mix with this branch's.
"""

from __future__ import annotations

import os
import sys

from project_brain.base import files, state_paths
from project_brain.base.errors import Refused
from project_brain.git import objects, refs, trees, unmerged_files
from project_brain.git.runner import NotDownloaded
from project_brain.index import cache, queries
from project_brain.index.catalog import Catalog
from project_brain.index.condition import ANY, Filter, at
from project_brain.notes import scan
from project_brain.notes.brain import Brain
from project_brain.notes.names import id_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from project_brain.git.repo import Repo
    from project_brain.index.entry import Entry
    from project_brain.recall.results import Result

    # For each note's path: its branch, its worktree if it has one, and its version there.
    Holders = dict[str, list[str]]

_MOST_NOTES_EACH = 1000
_NOT_NOTES = ("cache", "raw", "state", "log", "CLAUDE.md")


class UnmergedNotes:
    """Use it in a `with`. Its catalog holds only the notes that are not here."""

    def __init__(self, home: Brain, name: str, holders: Holders) -> None:
        brain = Brain(home.root, os.path.join(home.cache, state_paths.UNMERGED, name))
        brain.prefix = home.prefix
        self.catalog = Catalog(brain)
        self.catalog.in_memory = not holders
        self.holders = holders
        self._home = home

    def __enter__(self) -> UnmergedNotes:
        return self

    def __exit__(self, *_: object) -> None:
        self.catalog.close()

    def is_absent_here(self, entry: Entry) -> bool:
        here = os.path.join(self._home.folder, entry.path)
        return entry.path in self.holders and not os.path.lexists(here)

    def about(
        self,
        paths: list[str],
        kinds: Sequence[str] = (),
        matching: Filter = ANY,
    ) -> list[Entry]:
        """As `by_file.about`, among the notes that match."""
        from project_brain.recall import by_file

        found = by_file.about(self.catalog, paths, kinds) if self.holders else []
        return [
            entry
            for entry in found
            if self.is_absent_here(entry) and self.catalog.count(at([entry.path]) & matching)
        ]

    def describe(self, entries: list[Entry]) -> list[Result]:
        """As results, labelled. Their code is another branch's, so no freshness is claimed."""
        from project_brain.recall import freshness, results

        checks = freshness.Freshness(self.catalog)
        return [
            {
                **results.describe(checks, entry, with_diff=False),
                "freshness": None,
                "concern": None,
                "doubts": [],
                "source_doubt": None,
                "unmerged": True,
                "branch": self.holders[entry.path][0] or entry.branch or None,
                "worktree": self.holders[entry.path][1] or None,
            }
            for entry in entries
        ]


def in_worktrees(catalog: Catalog) -> UnmergedNotes:
    """Cheap while nothing changes: it only looks at the dates of the folders that it knows."""
    brain = catalog.brain
    others = refs.other_worktrees(brain.repo) if brain.repo and not brain.is_personal else []
    if not others:
        return UnmergedNotes(brain, "none", {})
    inputs = [(other.folder, other.branch()) for other in others]
    known = cache.read(brain, "worktrees", inputs)
    if (
        known
        and [*queries.removal_stamp(catalog, known["removal_stamp"][0])] == known["removal_stamp"]
        and all(_version(file) == version for file, version in known["watched"].items())
    ):
        return UnmergedNotes(brain, "worktrees", known["holders"])
    watched: dict[str, str] = {}
    holders = _held_in_worktrees(catalog, others, watched)
    copied = _copy(brain, "worktrees", holders)
    if copied.holders == holders and all(watched.values()):
        answer = {
            "removal_stamp": queries.removal_stamp(catalog, sys.maxsize),
            "watched": watched,
            "holders": holders,
        }
        cache.store(brain, "worktrees", answer, inputs)
    return copied


def anywhere(catalog: Catalog, remotes: bool = False) -> UnmergedNotes:
    """In other worktrees and on other local branches; with `remotes`, on fetched ones too."""
    brain, repo = catalog.brain, catalog.brain.repo
    if repo is None or brain.is_personal:
        return UnmergedNotes(brain, "none", {})
    # A note is on every branch that forked after it, so the trunk comes first, then the oldest.
    trunks = refs.trunks(repo)
    branches = sorted(refs.branches(repo).values(), key=lambda b: (b.name not in trunks, b.seconds))
    tips = {branch.name: branch.tip for branch in branches if branch.is_local or remotes}
    tips.pop(repo.branch(), None)
    holders: Holders = {}
    try:
        holders = _held_on(catalog, repo, tips)
    except NotDownloaded as failure:
        repo.unchecked.setdefault("other branches' notes", failure)
    holders.update(_held_in_worktrees(catalog, refs.other_worktrees(repo), {}))
    return _copy(brain, "fetched" if remotes else "branches", holders)


def on_commit(catalog: Catalog, name: str, commit: str) -> UnmergedNotes:
    brain, repo = catalog.brain, catalog.brain.repo
    return _copy(brain, "commit", _held_on(catalog, repo, {name: commit}) if repo else {})


def _known_here(catalog: Catalog) -> set[str]:
    return {*catalog.paths(), *catalog.former_paths()}


def _is_note(path: str) -> bool:
    is_hidden = path[0] == "." or "/." in path
    return path[-3:].lower() == ".md" and path.partition("/")[0] not in _NOT_NOTES and not is_hidden


def _held_on(catalog: Catalog, repo: Repo, tips: dict[str, str]) -> Holders:
    brain, known, head = catalog.brain, _known_here(catalog), repo.head()
    names: dict[str, str] = {}
    for name, tip in tips.items():
        if tip and head:
            names.setdefault(tip, name)
    # Since the two parted, so that what was deleted here does not come back.
    added = cache.remembered(
        brain,
        "added on branches",
        (head, list(names)),
        lambda: unmerged_files.added(repo, head, list(names), brain.prefix),
    )
    held = ((shown.removeprefix(brain.prefix), *where) for shown, where in added.items())
    holders = {
        path: [names[tip], "", blob]
        for path, tip, blob in held
        if path not in known and _is_note(path)
    }
    return _unless_forgotten(catalog, holders)


def _unless_forgotten(catalog: Catalog, holders: Holders) -> Holders:
    """A branch that was squashed still has its notes, and git cannot tell that they came here."""
    ids = {path: id_in(path) for path in holders if path.startswith("records/")}
    here = {entry.key for entry in catalog.having("key", ids.values())}
    return {path: held for path, held in holders.items() if ids.get(path) not in here}


def _version(file: str) -> str:
    """Changes when the file or folder does. Empty while that cannot be relied on."""
    try:
        status = os.lstat(file)
    except OSError:
        return "absent"
    return "" if scan.may_change_unseen(status) else str(scan.stamp(status))


def _held_in_worktrees(catalog: Catalog, others: list[Repo], watched: dict[str, str]) -> Holders:
    brain, holders = catalog.brain, {}
    known = _known_here(catalog) if others else set()
    for other in others:
        folder, branch = os.path.join(other.folder, brain.prefix.rstrip("/")), other.branch()
        paths = _new_paths(folder, "", known, watched)
        if paths and brain.repo:
            paths = _not_deleted_here(brain, brain.repo, other, sorted(paths))
        for path in sorted(paths, key=os.path.basename)[-_MOST_NOTES_EACH:]:
            file = os.path.join(folder, path)
            watched[file] = _version(file)
            holders[path] = [branch, other.folder, watched[file]]
        known.update(paths)
    return _unless_forgotten(catalog, holders)


def _new_paths(top: str, prefix: str, known: set[str], watched: dict[str, str]) -> list[str]:
    """By name alone, since nearly every note of a sibling is also here."""
    folder = os.path.join(top, prefix).rstrip("/")
    watched[folder] = _version(folder)
    try:
        names = [] if os.path.islink(folder) else os.listdir(folder)
    except OSError:
        return []
    found = []
    for path in [path for name in names if (path := prefix + name) not in known]:
        file = os.path.join(top, path)
        if os.path.isdir(file):
            found += _new_paths(top, path + "/", known, watched) if _is_note(path + "/x.md") else []
        elif _is_note(path) and os.path.isfile(file) and not os.path.islink(file):
            found.append(path)
    return found


def _not_deleted_here(brain: Brain, repo: Repo, other: Repo, paths: list[str]) -> list[str]:
    their_head = other.head()

    def work_out() -> list[str]:
        fork = refs.merge_base(repo, their_head, [repo.head()])
        deleted = trees.changed(repo, fork, brain.prefix, "D") if fork else {}
        return [path for path in paths if brain.shown(path) not in deleted]

    inputs = (repo.branch(), their_head, paths)
    return cache.remembered(brain, f"not deleted from {other.folder}", inputs, work_out)


def _copy(brain: Brain, name: str, holders: Holders) -> UnmergedNotes:
    """Make the cache's copy match. With no cache to write to, nothing is found elsewhere."""
    if not holders or brain.repo is None:
        return UnmergedNotes(brain, "none", {})
    try:
        folder = brain.cache_file(f"{state_paths.UNMERGED}/{name}")
        with files.Lock(brain.cache_file(state_paths.UNMERGED_LOCK), timeout=5):
            before = (cache.read(brain, f"copied {name}") if os.path.isdir(folder) else None) or {}
            if before != holders or not all(version for _, _, version in holders.values()):
                _refresh(brain, brain.repo, folder, before, holders)
                cache.store(brain, f"copied {name}", holders)
    except (OSError, Refused):
        return UnmergedNotes(brain, "none", {})
    return UnmergedNotes(brain, name, holders)


def _refresh(brain: Brain, repo: Repo, folder: str, before: Holders, holders: Holders) -> None:
    for path in set(scan.Scan(Brain(brain.root, folder)).paths()).difference(holders):
        files.remove_if_present(os.path.join(folder, path))
    stale = {
        path: held for path, held in holders.items() if not held[2] or before.get(path) != held
    }
    blobs = objects.blobs(repo, [blob for _, worktree, blob in stale.values() if not worktree])
    for path, (_, worktree, version) in stale.items():
        data = _read(os.path.join(worktree, brain.shown(path))) if worktree else blobs.get(version)
        if data is not None and len(data) <= scan.MAX_NOTE_BYTES:
            file = files.confine(folder, path)
            if files.read_if_present(file) != data:
                files.write_atomic(file, data, durable=False)


def _read(file: str) -> bytes | None:
    try:
        with open(file, "rb") as opened:
            return opened.read(scan.MAX_NOTE_BYTES + 1)
    except OSError:
        return None
