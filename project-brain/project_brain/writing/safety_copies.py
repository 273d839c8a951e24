"""Copies of what we wrote and nobody has committed, where `git clean` cannot reach them."""

from __future__ import annotations

import os

from project_brain.base import files, state_paths
from project_brain.base.errors import BrainError
from project_brain.base.text import digest, digest_text
from project_brain.git import changes, history, refs, trees
from project_brain.index import cache
from project_brain.notes.brain import FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from project_brain.git.repo import Repo
    from project_brain.notes.brain import Brain

    Versions = dict[str, set[str]]

_ANY_BRANCH = ["--branches", "--remotes", "--tags"]
_NO_CHECKOUT = "/"  # No worktree has this name.


class SafetyCopy:
    """A file as one checkout last had it from us. On disk: these facts, NUL-ended, then its bytes."""

    def __init__(self, file: str, path: str, worktree: str, branch: str, head: str) -> None:
        self.file = file
        self.path = path
        self.worktree = worktree
        self.branch = branch
        self.head = head
        self.shown = f"{FOLDER}/{path}"
        self.is_record = path.startswith("records/")

    def data(self) -> bytes:
        return files.read_bytes(self.file).split(b"\0", 4)[4]

    def write(self, data: bytes) -> None:
        facts = os.fsencode("\0".join((self.path, self.worktree, self.branch, self.head, "")))
        files.write_atomic(self.file, facts + data, durable=False)

    def discard(self) -> None:
        files.remove_if_present(self.file)


def folder(brain: Brain) -> str:
    """Where this brain's copies are, for all its worktrees. Empty outside git, and for a vault."""
    repo = brain.repo
    if repo is None or brain.is_personal:
        return ""
    return state_paths.in_clone(
        repo.common_dir, state_paths.SAFETY_COPIES, digest_text(repo.prefix)
    )


def keep(brain: Brain, paths: list[str]) -> None:
    """Copy these files as they are now. One that we moved or removed needs no copy."""
    repo, store = brain.repo, folder(brain)
    if repo is None or not store:
        return
    worktree, branch, head = refs.worktree_name(repo), repo.branch(), repo.head()
    for path in paths:
        file = _file(store, worktree, path)
        data = files.read_if_present(os.path.join(brain.folder, path))
        if data is None:
            files.remove_if_present(file)
        else:
            SafetyCopy(file, path, worktree, branch, head).write(data)


def set_aside(brain: Brain, contents: dict[str, bytes]) -> None:
    """New files take these names, so a copy under one is of another note, which may be lost."""
    repo, store = brain.repo, folder(brain)
    if repo is None or not store:
        return
    for path, data in contents.items():
        old = _read(_file(store, refs.worktree_name(repo), path))
        if old and (text := old.data()) != data:
            _set_aside(store, old, text)


def before_edit(brain: Brain, path: str, present: bytes) -> None:
    """An earlier edit of this page may be lost, and its copy must outlast the next one."""
    repo, store = brain.repo, folder(brain)
    if repo is None or not store:
        return
    try:
        old = _read(_file(store, refs.worktree_name(repo), path))
        if old and not old.is_record and not _grew_into(old, text := old.data(), present, repo):
            _set_aside(store, old, text)
    except OSError:
        return  # Keeping the new copy will fail too, and warn.


def _set_aside(store: str, old: SafetyCopy, text: bytes) -> None:
    file = _file(store, digest(text), old.path)
    SafetyCopy(file, old.path, _NO_CHECKOUT, old.branch, old.head).write(text)


def _grew_into(copy: SafetyCopy, ours: bytes, present: bytes, repo: Repo) -> bool:
    """Whether `present` keeps half the words that we added. After a reset, it has few or none."""
    if present == ours:
        return True
    try:
        base = history.content_at(repo, copy.head, copy.shown) if copy.head else None
    except BrainError:
        return False  # In doubt, the copy is kept.
    added = {*ours.split()} - {*(base or b"").split()}
    return len(added.intersection(present.split())) * 2 >= len(added)


def _file(store: str, owner: str, path: str) -> str:
    return os.path.join(store, digest_text(f"{owner}\0{path}"))


def _read(file: str) -> SafetyCopy | None:
    try:
        with open(file, "rb") as opened:
            facts = opened.read(4096).split(b"\0", 4)
    except FileNotFoundError:
        return None  # Another process may have swept it.
    return SafetyCopy(file, *map(os.fsdecode, facts[:4])) if len(facts) == 5 else None


def copies(brain: Brain) -> list[SafetyCopy]:
    store = folder(brain)
    names = os.listdir(store) if os.path.isdir(store) else []
    found = filter(None, (_read(os.path.join(store, name)) for name in names if name[0] != "."))
    return sorted(found, key=lambda copy: (copy.path, copy.worktree))


def sweep_if_head_moved(brain: Brain) -> None:
    """Looks at this branch alone: cheap enough for every write and brief, and never fails one."""
    repo = brain.repo
    if repo is None or not repo.branch() or not os.path.isdir(folder(brain)):
        return
    head = repo.head()

    def committed_since(then: str) -> Versions:
        if not then:
            return trees.written(repo, [head], FOLDER) if head else {}
        changed = trees.changed(repo, f"{then}..{head}", FOLDER) if then != head else {}
        return {path: {blob} for path, blob in changed.items()}

    try:
        cache.remembered(brain, "swept", head, lambda: len(_sweep(brain, repo, committed_since)))
    except (OSError, BrainError):
        return  # The copies stay, which loses nothing, and the next call tries again.


def _sweep(
    brain: Brain, repo: Repo, committed_since: Callable[[str], Versions]
) -> list[SafetyCopy]:
    """Drop the copies of what has been committed, and give the rest."""
    waiting = copies(brain)
    history = {head: committed_since(head) for head in {copy.head for copy in waiting}}
    checkouts = _checkouts(repo)
    left = []
    for copy in waiting:
        versions = history[copy.head].get(copy.shown)
        if versions and _is_committed(copy, versions, checkouts.get(copy.worktree)):
            copy.discard()
        else:
            left.append(copy)
    return left


def _checkouts(repo: Repo) -> dict[str, Repo]:
    return {refs.worktree_name(each): each for each in (repo, *refs.other_worktrees(repo))}


def _is_committed(copy: SafetyCopy, versions: set[str], checkout: Repo | None) -> bool:
    """A page's name is not unique, so it takes our text, or what a person has since made of it."""
    if copy.is_record:
        return True
    kept = files.read_if_present(copy.file)
    ours = kept.split(b"\0", 4)[4] if kept else b""
    if trees.is_among(ours, versions):
        return True
    present = checkout and files.read_if_present(os.path.join(checkout.folder, copy.shown))
    if not (checkout and present and trees.is_among(present, versions)):
        return False
    return _grew_into(copy, ours, present, checkout)


def lost(brain: Brain) -> list[SafetyCopy]:
    """The copies of what is now in no checkout, on no branch and in no stash."""
    repo = brain.repo
    if repo is None:
        return []

    def committed_since(then: str) -> Versions:
        return trees.written(repo, _ANY_BRANCH + ([f"^{then}"] if then else []), FOLDER)

    waiting = _sweep(brain, repo, committed_since)
    checkouts = _checkouts(repo)
    modified = {
        name: set(changes.uncommitted(checkouts[name], ("--", FOLDER)))
        for name in {copy.worktree for copy in waiting if not copy.is_record} & set(checkouts)
    }
    missing = [copy for copy in waiting if not _is_present(copy, checkouts, modified)]
    stashed = trees.stashed(repo, FOLDER) if missing else {}
    return [copy for copy in missing if not _is_stashed(copy, repo, stashed.get(copy.shown))]


def _is_stashed(copy: SafetyCopy, repo: Repo, versions: set[str] | None) -> bool:
    """Other text under a page's name counts only if stashed later, as a person's edit of ours."""
    if not versions:
        return False
    if copy.is_record or trees.is_among(copy.data(), versions):
        return True
    written = int(os.path.getmtime(copy.file))
    return copy.worktree != _NO_CHECKOUT and copy.shown in trees.stashed(repo, FOLDER, written)


def _is_present(
    copy: SafetyCopy, checkouts: dict[str, Repo], modified: dict[str, set[str]]
) -> bool:
    for name, checkout in checkouts.items():
        data = files.read_if_present(os.path.join(checkout.folder, copy.shown))
        edited_since = name == copy.worktree and copy.shown in modified.get(name, ())
        if data is not None and (copy.is_record or edited_since or data == copy.data()):
            return True
    return False
