"""One version of one file, and the working tree that holds the present ones."""

from __future__ import annotations

import os
import stat
from functools import cached_property

from project_brain.base import deadline, files
from project_brain.base.errors import Refused
from project_brain.base.text import BOM, decode_exact, digest, digest_text, unix_newlines
from project_brain.citations.citation import BLOCK, Citation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.citations.blocks import Blocks
    from project_brain.citations.outline import Outline
    from project_brain.git.repo import Repo

MAX_LEXED = 2 * 1024 * 1024
_LEXED_IN_A_SECOND = 800_000  # Characters, roughly: a hook does not start what it cannot finish.
_PEEKING = os.O_RDONLY | sum(getattr(os, f, 0) for f in ("O_BINARY", "O_NOFOLLOW", "O_NONBLOCK"))
# Without git there is no .gitignore to say what is not the project's own.
_NOT_WALKED = frozenset(
    (".brain", ".git", ".hg", ".svn", ".tox", ".venv", "__pycache__", "node_modules", "venv")
)


class SourceFile:
    """`text` is empty for a binary file. An opaque one, binary or huge, is only hashed whole."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.size = len(data)
        text, codec = decode_exact(data[:8000])
        self.is_binary = "\0" in text
        if len(data) > 8000 and not self.is_binary:
            text, codec = decode_exact(data)
        # Decoding loses the difference between some broken files.
        self.is_binary = self.is_binary or (codec not in ("utf-8", "cp1252") and "\ufffd" in text)
        self.text = "" if self.is_binary else unix_newlines(text.removeprefix(BOM))
        self.is_opaque = self.is_binary or len(self.text) > MAX_LEXED
        self._binary_stamp = digest(data) if self.is_binary else ""

    @cached_property
    def stamp(self) -> str:
        return self._binary_stamp or digest_text(self.text)

    def seal(self, citation: Citation) -> str:
        """Holds while the file is untouched, and nobody has edited the citation by hand."""
        text_stamp = None if BLOCK in citation.stamps else citation.stamps.get("text")
        return digest_text(f"{self.stamp} {citation.symbol} {citation.lines} {text_stamp}")[:12]

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n") if self.text else []

    @cached_property
    def sketch(self) -> str:
        from project_brain.citations.hints import sketch

        return sketch(self.text)

    @cached_property
    def word_marks(self) -> set[int]:
        from project_brain.citations.hints import word_marks

        return word_marks(self.text)

    @cached_property
    def outline(self) -> Outline | None:
        if self.is_opaque:
            return None
        from project_brain.citations.outline import outline

        deadline.require(len(self.text) / _LEXED_IN_A_SECOND)
        return outline(self.path, self.text)

    @cached_property
    def blocks(self) -> Blocks | None:
        """What can be cited by name besides the declarations of `outline`."""
        if self.is_opaque:
            return None
        from project_brain.citations.blocks import blocks_of

        deadline.require(2 * len(self.text) / _LEXED_IN_A_SECOND)
        return blocks_of(self)

    def outline_for(self, stamps: dict[str, str], name: str = "") -> Outline | None:
        """The one in which a name with these stamps was found. With no stamps, the one that has it."""
        if name and not stamps and not (self.outline and self.outline.named(name)):
            return self.blocks if self.blocks and self.blocks.named(name) else self.outline
        return self.blocks if BLOCK in stamps else self.outline

    @property
    def is_notebook(self) -> bool:
        return self.path.lower().endswith(".ipynb") and not self.is_binary


class WorkingTree:
    """The files under `root`, each read once. `overlay` gives texts to use in their place.

    `misses` counts the checks that were given up because git failed or time ran out.
    """

    def __init__(self, root: str, repo: Repo | None, overlay: dict[str, str]) -> None:
        self.misses = 0
        self.root = root
        self.repo = repo
        self._sources: dict[str, SourceFile | None] = {
            path: SourceFile(path, text.encode("utf-8", "replace"))
            for path, text in overlay.items()
        }
        self._overlaid = list(overlay)
        self._safe_folders: set[str] = set()
        self._peeked: dict[str, bytes | None] = dict.fromkeys(overlay)

    def read(self, path: str) -> SourceFile | None:
        """None if no file is there. Raises OSError, or Refused for a path that leads outside."""
        if path not in self._sources:
            file = self._confine(path)
            try:
                is_file = stat.S_ISREG(os.stat(file).st_mode)  # Opening a pipe would hang.
            except (FileNotFoundError, NotADirectoryError):
                is_file = False
            data = files.read_bytes(file) if is_file else self._only_in_git(path)
            self._sources[path] = None if data is None else SourceFile(path, data)
        return self._sources[path]

    def _only_in_git(self, path: str) -> bytes | None:
        """Code that a checkout leaves off the disk has not gone."""
        if self.repo is None:
            return None
        if self.is_left_out(path):
            from project_brain.git import history

            return history.content_at(self.repo, history.STAGED, path)
        if self.is_in_absent_submodule(path):
            raise FileNotFoundError(0, "its submodule is not checked out")
        return None

    def is_left_out(self, path: str) -> bool:
        """Whether git tracks the file and keeps it off the disk."""
        return not self._on_disk.get(path, True)

    def is_in_absent_submodule(self, path: str) -> bool:
        for folder in (path[:at] for at, mark in enumerate(path) if mark == "/"):
            if folder in self._on_disk:  # Git lists a submodule as it does a file.
                place = os.path.join(self.root, folder)
                return self.is_left_out(folder) or (os.path.isdir(place) and not os.listdir(place))
        return False

    def may_hold(self, path: str, word: bytes) -> bool:
        """False if the file on disk surely lacks the word. Many times faster than `read`."""
        data = self.peek(path)
        return data is None or word in data

    def peek(self, path: str) -> bytes | None:
        """None where the bytes alone cannot tell: a link, a huge file, or one in UTF-16."""
        if path not in self._peeked:
            self._peeked[path] = self._plain_bytes(path)
        return self._peeked[path]

    def _plain_bytes(self, path: str) -> bytes | None:
        try:
            descriptor = os.open(f"{self.root}/{path}", _PEEKING)
            try:
                size = os.fstat(descriptor).st_size
                data = os.read(descriptor, size) if size <= MAX_LEXED else None
            finally:
                os.close(descriptor)
        except FileNotFoundError:
            return b""
        except (OSError, ValueError):
            return None
        return None if data is None or b"\0" in data[:200] else data

    def read_if_possible(self, path: str) -> SourceFile | None:
        try:
            return self.read(path)
        except (OSError, Refused):
            return None

    def size(self, path: str) -> str:
        """A file's size as a stamp gives it, without reading the file."""
        try:
            return str(os.lstat(os.path.join(self.root, path)).st_size)
        except OSError:
            return ""

    def _confine(self, path: str) -> str:
        """`files.confine`, which resolves every parent, only once for each folder."""
        folder, _, name = path.rpartition("/")
        file = os.path.join(self.root, path)
        is_plain = name.isprintable() and name != ".." and "\\" not in name and ":" not in name
        if folder and folder in self._safe_folders and is_plain and not os.path.islink(file):
            return file
        file = files.confine(self.root, path)
        if not os.path.islink(file):
            self._safe_folders.add(folder)
        return file

    def paths(self) -> list[str]:
        """The project's files. Some that git tracks may have been deleted."""
        return self._paths

    def unlist_new_files(self) -> None:
        """Leave those that no commit has out of every scope, and of every search for moved code."""
        from project_brain.git.changes import status

        new = {path for path, is_new in status(self.repo) if is_new} if self.repo else set()
        self._paths[:] = [path for path in self._paths if path not in new]

    @cached_property
    def _paths(self) -> list[str]:
        return list(dict.fromkeys([*(self._on_disk or self._walk()), *self._overlaid]))

    @cached_property
    def _on_disk(self) -> dict[str, bool]:
        from project_brain.git.changes import project_files_on_disk

        return project_files_on_disk(self.repo) if self.repo else {}

    def _walk(self) -> list[str]:
        found = []
        for folder, subfolders, names in os.walk(self.root):
            subfolders[:] = sorted(name for name in subfolders if name not in _NOT_WALKED)
            prefix = "" if folder == self.root else files.relative(folder, self.root) + "/"
            found += [prefix + name for name in sorted(names)]
        return found
