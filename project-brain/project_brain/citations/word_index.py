"""Which files have a word, so that making many pins does not scan every file for each."""

from __future__ import annotations

from collections import defaultdict

from project_brain.base import deadline
from project_brain.citations import hints

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from project_brain.citations.source_file import WorkingTree


class WordIndex:
    def __init__(self, tree: WorkingTree, paths: list[str]) -> None:
        self._files: dict[bytes, list[str]] = defaultdict(list)
        self._unread: list[str] = []
        for path in paths:
            deadline.require()
            data = tree.peek(path)
            if data is None:
                self._unread.append(path)
            for word in hints.words_in_bytes(data or b""):
                self._files[word].append(path)

    def may_hold(self, words: Sequence[str]) -> set[str]:
        """The files that have the rarest of these words, and those whose bytes cannot tell."""
        rarest = min((self._files.get(word.encode(), []) for word in words), key=len)
        return {*rarest, *self._unread}
