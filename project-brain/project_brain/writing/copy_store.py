"""The files in which safety copies are kept, in git's own folder."""

from __future__ import annotations

import os

from project_brain.base import files, state_paths
from project_brain.base.text import digest, digest_text
from project_brain.notes.brain import FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.notes.brain import Brain

NO_CHECKOUT = "/"  # Owns a copy that was set aside. No worktree has this name.
_SHELVED = ".gz"
_EDIT = ".edit"
_EARLIER_KEPT = 50


class SafetyCopy:
    """A file as one checkout last had it from us. On disk: these facts, NUL-ended, then its bytes.

    Once a commit has that text, the copy is *shelved*: compressed, and out of the hooks' way.
    """

    def __init__(self, file: str, path: str, worktree: str, branch: str, head: str) -> None:
        self.file = file
        self.path = path
        self.worktree = worktree
        self.branch = branch
        self.head = head
        self.shown = f"{FOLDER}/{path}"
        self.is_record = path.startswith("records/")
        self.is_shelved = file.endswith(_SHELVED)

    def data(self) -> bytes:
        return _unpacked(self.file).split(b"\0", 4)[4]

    def write(self, data: bytes) -> None:
        data = os.fsencode("\0".join((self.path, self.worktree, self.branch, self.head, ""))) + data
        if self.is_shelved:
            import gzip

            data = gzip.compress(data, 1)
        files.write_atomic(self.file, data, durable=False)

    def discard(self) -> None:
        files.remove_if_present(self.file)


class LastEdit:
    """How we came to a text: digests of the texts before it, and of the words last put in.

    This tells a file that a person took further from one that git put back.
    """

    def __init__(self, earlier: list[str], words: set[str]) -> None:
        self.earlier = earlier
        self.words = words

    def began_from(self, data: bytes) -> bool:
        return _text_digest(data) in self.earlier


def words_of(data: bytes) -> set[str]:
    from zlib import crc32

    return {f"{crc32(word):x}" for word in {*data.split()}}


def _text_digest(data: bytes) -> str:
    return digest(data.replace(b"\r\n", b"\n"))


def _unpacked(file: str, size: int = -1) -> bytes:
    if not file.endswith(_SHELVED):
        with open(file, "rb") as plain:
            return plain.read(size)
    import gzip
    import zlib

    try:
        with gzip.open(file) as packed:
            return packed.read(size)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        return b"\0" * 4  # Cut short by a crash: a copy of nothing.


def _read(file: str) -> SafetyCopy | None:
    try:
        facts = _unpacked(file, 4096).split(b"\0", 4)
    except FileNotFoundError:
        return None  # Another process may have swept it.
    return SafetyCopy(file, *map(os.fsdecode, facts[:4])) if len(facts) == 5 and facts[0] else None


def _files_in(folder: str, ending: str = "") -> list[str]:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [os.path.join(folder, n) for n in names if n[0] != "." and n.endswith(ending)]


class CopyStore:
    """One brain's copies, for all its worktrees."""

    def __init__(self, common_dir: str, prefix: str) -> None:
        name = digest_text(prefix)
        self.folder = state_paths.in_clone(common_dir, state_paths.SAFETY_COPIES, name)
        self.shelf = state_paths.in_clone(common_dir, state_paths.SAFETY_SHELF, name)

    def file(self, owner: str, path: str, shelved: bool = False) -> str:
        name = digest_text(f"{owner}\0{path}")
        return os.path.join(*((self.shelf, name + _SHELVED) if shelved else (self.folder, name)))

    def waiting(self) -> list[SafetyCopy]:
        return list(filter(None, map(_read, _files_in(self.folder))))

    def shelved(self, before: float = float("inf")) -> list[SafetyCopy]:
        old = [file for file in _files_in(self.shelf, _SHELVED) if files.modified(file) < before]
        return list(filter(None, map(_read, old)))

    def of(self, worktree: str, path: str) -> SafetyCopy | None:
        return _read(self.file(worktree, path)) or _read(self.file(worktree, path, shelved=True))

    def set_aside(self, copy: SafetyCopy, data: bytes) -> None:
        """Keep it under a name that the checkout's next copy of that path will not take."""
        file = self.file(digest(data), copy.path, copy.is_shelved)
        SafetyCopy(file, copy.path, NO_CHECKOUT, copy.branch, copy.head).write(data)

    def shelve(self, copy: SafetyCopy, ours: bytes, committed: bytes) -> None:
        file = os.path.join(self.shelf, os.path.basename(copy.file) + _SHELVED)
        SafetyCopy(file, copy.path, copy.worktree, copy.branch, copy.head).write(committed)
        if (files.read_if_present(copy.file) or b"").endswith(b"\0" + ours):  # Not written since.
            copy.discard()

    def _edit_file(self, path: str, data: bytes) -> str:
        return os.path.join(self.shelf, digest_text(f"{_text_digest(data)}\0{path}") + _EDIT)

    def last_edit(self, path: str, data: bytes) -> LastEdit | None:
        stored = files.read_if_present(self._edit_file(path, data))
        earlier, _, words = (stored or b"").decode("ascii", "replace").partition("\n")
        return LastEdit(earlier.split(), {*words.split()}) if stored else None

    def note_edit(self, path: str, old: bytes, new: bytes) -> None:
        before, words = self.last_edit(path, old) or LastEdit([], set()), words_of(new)
        earlier = [d for d in (*before.earlier, _text_digest(old)) if d != _text_digest(new)]
        added = (words - words_of(old)) or (before.words & words)
        text = f"{' '.join(earlier[-_EARLIER_KEPT:])}\n{' '.join(added)}"
        files.write_atomic(self._edit_file(path, new), text.encode(), durable=False)

    def forget_edits(self, before: float) -> None:
        for file in _files_in(self.shelf, _EDIT):
            if files.modified(file) < before:
                files.remove_if_present(file)


def of_brain(brain: Brain) -> CopyStore | None:
    """A brain's store of safety copies. None outside git, and for a vault."""
    repo = brain.repo
    return None if repo is None or brain.is_personal else CopyStore(repo.common_dir, repo.prefix)
