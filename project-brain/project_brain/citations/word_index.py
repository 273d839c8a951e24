"""Which files have a word, so that making many pins does not scan every file for each."""

from __future__ import annotations

from collections.abc import Sequence

from project_brain.base import deadline
from project_brain.citations import hints
from project_brain.citations.source_file import WorkingTree

_GROUP = 100


class WordIndex:
    """Keeps the words of each group of files, which is far less work than a list for each word."""

    def __init__(self, tree: WorkingTree, paths: list[str]) -> None:
        self._groups: list[tuple[set[bytes], dict[str, bytes]]] = []
        self._unread: list[str] = []
        for start in range(0, len(paths), _GROUP):
            deadline.require()
            peeked = {path: tree.peek(path) for path in paths[start : start + _GROUP]}
            self._unread += [path for path, data in peeked.items() if data is None]
            files = {path: data for path, data in peeked.items() if data}
            self._groups.append((hints.words_in_bytes(b" ".join(files.values())), files))

    def may_hold(self, words: Sequence[str]) -> list[str]:
        """The files that have all of these words, and those whose bytes cannot tell."""
        wanted = {word.encode() for word in words}
        likely = (files.items() for held, files in self._groups if wanted <= held)
        found = [file for files in likely for file in files]
        for word in wanted:
            found = [(path, data) for path, data in found if word in data]
        return [path for path, _ in found] + self._unread
