"""Copies of what we wrote, where neither `git clean` nor an undone commit can reach them."""

from __future__ import annotations

import os
import time

from project_brain.base import deadline, files
from project_brain.base.errors import BrainError
from project_brain.git import history, objects, refs, trees
from project_brain.index import cache
from project_brain.notes.brain import FOLDER, is_brain
from project_brain.writing import copy_store
from project_brain.writing.copy_store import NO_CHECKOUT, CopyStore, SafetyCopy, words_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.git.repo import Repo
    from project_brain.notes.brain import Brain

_ANY_BRANCH = ["--branches", "--remotes", "--tags"]
_DAY = 86400
# As long as git itself remembers a commit that no branch has.
_DAYS_SHELVED = 30
_DAYS_OF_EDITS = 180
_LARGEST_IN_A_HOOK = 2_000_000
_MOST_NAMED = 40  # On one command line. Listing all of a large brain instead takes 50 ms.


def folder(brain: Brain) -> str:
    """Where this brain's copies are, for all its worktrees. Empty outside git, and for a vault."""
    store = copy_store.of_brain(brain)
    return store.folder if store else ""


def copies(brain: Brain) -> list[SafetyCopy]:
    """The copies whose text has not been seen in a commit."""
    store = copy_store.of_brain(brain)
    return store.waiting() if store else []


def keep(brain: Brain, paths: list[str]) -> None:
    """Copy these files as they are now. One that we moved or removed needs no copy."""
    repo, store = brain.repo, copy_store.of_brain(brain)
    if repo is None or store is None:
        return
    refs.record_main_checkout(repo)
    worktree, branch, head = refs.worktree_name(repo), repo.branch(), repo.head()
    for path in paths:
        data = files.read_if_present(os.path.join(brain.folder, path))
        if data is None:
            files.remove_if_present(store.file(worktree, path))
        else:
            SafetyCopy(store.file(worktree, path), path, worktree, branch, head).write(data)
        files.remove_if_present(store.file(worktree, path, shelved=True))


def set_aside(brain: Brain, contents: dict[str, bytes]) -> None:
    """Move aside the copies under these new files' names: they are of other, maybe lost, notes."""
    repo, store = brain.repo, copy_store.of_brain(brain)
    if repo is None or store is None:
        return
    for path, data in contents.items():
        old = store.of(refs.worktree_name(repo), path)
        if old and (text := old.data()) != data:
            store.set_aside(old, text)


def before_replace(brain: Brain, path: str, new: bytes) -> None:
    """Keep the copy of an earlier edit that the file has lost, and log the coming edit."""
    repo, store = brain.repo, copy_store.of_brain(brain)
    if repo is None or store is None:
        return
    try:
        present = files.read_bytes(brain.file(path))
        old = store.of(refs.worktree_name(repo), path)
        if old and (text := old.data()) != new and not _lives_on(repo, store, old, text, present):
            store.set_aside(old, text)
        if present != new:
            store.note_edit(path, present, new)
    except OSError:
        return  # Keeping the new copy will fail too, and warn.


def _is_same(one: bytes, other: bytes) -> bool:
    return one == other or one.replace(b"\r\n", b"\n") == other.replace(b"\r\n", b"\n")


def _lives_on(repo: Repo, store: CopyStore, copy: SafetyCopy, ours: bytes, other: bytes) -> bool:
    """Whether `other` is our text, or what someone has since made of it.

    It is not if we edited from it, or if it lacks half the words that we last put in.
    """
    if _is_same(ours, other):
        return True
    edit, is_aside = store.last_edit(copy.path, ours), copy.worktree == NO_CHECKOUT
    if edit and edit.began_from(other):
        return False
    try:
        base = None if edit or not copy.head else history.content_at(repo, copy.head, copy.shown)
    except BrainError:
        return False  # In doubt, the copy is kept.
    if edit or base is not None or is_aside:
        added = edit.words if edit else words_of(ours) - words_of(base or b"")
    else:  # We made the file. Any two headers are much alike, except in this line.
        created = ours.partition(b"\ncreated: ")[2][:20]
        if created and b"\ncreated: " + created in other:
            return True
        added = words_of(ours.partition(b"\n---\n")[2] or ours)
    # Other text has already taken the place of a copy that was set aside, and may be a second try.
    return len(added & words_of(other)) * (1 if is_aside else 2) >= len(added)


def _holds_all(store: CopyStore, copy: SafetyCopy, ours: bytes, other: bytes) -> bool:
    """Whether `other` is our text with lines added."""
    edit, lines = store.last_edit(copy.path, ours), iter(other.splitlines())
    return all(line in lines for line in ours.splitlines()) and not (
        edit and edit.began_from(other)
    )


def sweep_if_head_moved(brain: Brain) -> None:
    """Shelve the copies that a new HEAD holds. It is cheap, and never fails a write or a brief."""
    repo, store = brain.repo, copy_store.of_brain(brain)
    if repo is None or store is None or not repo.branch() or not os.path.isdir(store.folder):
        return
    head, today = repo.head(), int(time.time() // _DAY)
    try:
        refs.record_main_checkout(repo)
        cache.remembered(brain, "swept", head, lambda: len(_shelve_committed(repo, store, head)))
        if not deadline.is_set():
            cache.remembered(brain, "shelf-cleared", today, lambda: _clear_shelf(repo, store))
    except (OSError, BrainError):
        return  # The copies stay, which loses nothing, and the next call tries again.


def _shelve_committed(repo: Repo, store: CopyStore, head: str) -> list[SafetyCopy]:
    """Shelve the copies whose very text this commit has, and give the rest."""
    waiting, left, differing = store.waiting(), [], []
    paths = [copy.shown for copy in waiting] if len(waiting) <= _MOST_NAMED else [FOLDER]
    committed = trees.blob_ids(repo, head, paths)
    for copy in waiting:
        deadline.require()
        blob = committed.get(copy.shown)
        if not blob or (deadline.is_set() and os.path.getsize(copy.file) > _LARGEST_IN_A_HOOK):
            left.append(copy)
        elif objects.is_among(ours := copy.data(), {blob}):
            store.shelve(copy, ours, ours)
        elif copy.path.startswith("raw/"):
            left.append(copy)
        else:
            differing.append((copy, ours, blob))
    texts = objects.blobs(repo, [blob for _, _, blob in differing])
    for copy, ours, blob in differing:
        if blob in texts and _holds_all(store, copy, ours, texts[blob]):
            store.shelve(copy, ours, texts[blob])
        else:
            left.append(copy)
    return left


def _clear_shelf(repo: Repo, store: CopyStore) -> int:
    """Drop the old copies whose text is in a trunk's history. A side branch may yet be deleted."""
    store.forget_edits(time.time() - _DAYS_OF_EDITS * _DAY)
    old = store.shelved(time.time() - _DAYS_SHELVED * _DAY)
    tips = [tip for tips in refs.trunks(repo).values() for tip in tips] if old else []
    versions = trees.written(repo, tips, FOLDER) if tips else {}
    safe = [copy for copy in old if objects.is_stored(repo, copy.shown, copy.data(), versions)]
    for copy in safe:
        copy.discard()
    return len(safe)


def lost(brain: Brain) -> list[SafetyCopy]:
    """The copies of what is now in no checkout, on no branch and in no stash."""
    repo, store = brain.repo, copy_store.of_brain(brain)
    if repo is None or store is None:
        return []
    shelved = store.shelved()
    checkouts = {refs.worktree_name(each): each for each in (repo, *refs.other_worktrees(repo))}
    missing = []
    for copy in (*_shelve_committed(repo, store, repo.head() if repo.branch() else ""), *shelved):
        ours = copy.data() if os.path.exists(copy.file) else None
        if ours is not None and not _is_present(store, copy, ours, checkouts):
            missing.append((copy, ours))
    if not missing:
        return []
    versions, stashed = trees.written(repo, _ANY_BRANCH, FOLDER), trees.stashed(repo, FOLDER)
    anywhere = {blob for blobs in versions.values() for blob in blobs}  # It may have been renamed.
    found = []
    for copy, ours in missing:
        if objects.is_among(ours, anywhere) or objects.is_stored(repo, copy.shown, ours, versions):
            if not copy.is_shelved:
                store.shelve(copy, ours, ours)
        elif not _lives_on_in_git(repo, store, copy, ours, copy.shown in versions, stashed):
            found.append(copy)
    return sorted(_unless_forgotten(brain, found), key=lambda copy: (copy.path, copy.worktree))


def _unless_forgotten(brain: Brain, copies: list[SafetyCopy]) -> list[SafetyCopy]:
    """The copies less those of forgotten notes, whose removal a squash may have hidden."""
    if not copies or not is_brain(brain.folder):
        return copies

    from project_brain.index import pins, versions
    from project_brain.index.catalog import Catalog
    from project_brain.notes.note import Note

    with Catalog(brain) as catalog:
        stand_ins = {entry.key: entry.path for entry in catalog.notes(versions.STAND_INS)}

    def is_forgotten(copy: SafetyCopy) -> bool:
        note = Note(copy.path, copy.data())
        about = [*note.get_list("updates"), *(pin.note for pin in pins.read(note.get_list("pins")))]
        is_about_one = note.kind == "update" and bool(about) and stand_ins.keys() >= {*about}
        return not note.get(versions.FORGOT) and (note.key in stand_ins or is_about_one)

    return [copy for copy in copies if not (stand_ins and is_forgotten(copy))]


def _is_present(
    store: CopyStore, copy: SafetyCopy, ours: bytes, checkouts: dict[str, Repo]
) -> bool:
    for name, checkout in checkouts.items():
        data = files.read_if_present(os.path.join(checkout.folder, copy.shown))
        # A page's name is not unique, so elsewhere only our very text counts.
        is_that_note = copy.is_record or name == copy.worktree
        if data is not None and (
            _lives_on(checkout, store, copy, ours, data) if is_that_note else _is_same(ours, data)
        ):
            return True
    return False


def _lives_on_in_git(
    repo: Repo,
    store: CopyStore,
    copy: SafetyCopy,
    ours: bytes,
    was_committed: bool,
    stashed: dict[str, set[str]],
) -> bool:
    """Whether a stash, or a commit not older than the copy, has its text or a later form of it."""
    later = _ANY_BRANCH + ([f"^{copy.head}"] if copy.head else [])
    versions = trees.written(repo, later, copy.shown) if was_committed else {}
    blobs = [*versions.get(copy.shown, ()), *stashed.get(copy.shown, ())]
    return objects.is_stored(repo, copy.shown, ours, stashed) or any(
        _lives_on(repo, store, copy, ours, text) for text in objects.blobs(repo, blobs).values()
    )
