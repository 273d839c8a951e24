"""What each conversation has been told, so that nothing is pushed to it twice."""

from __future__ import annotations

import os
import time

from project_brain import files
from project_brain.text import digest_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.notes.catalog import Catalog

_KEPT_SECONDS = 14 * 86400


def _folder(catalog: Catalog) -> str:
    """In the brain's cache or, where the checkout is read-only, in the user's own folder."""
    if catalog.in_memory:
        return os.path.join(files.state_folder(), "told")
    return catalog.brain.cache_file("told")


def forget(catalog: Catalog, session: str, keep_session: bool) -> None:
    """Compaction drops what a conversation was told. Long-finished conversations go too."""
    folder = _folder(catalog)
    if not os.path.isdir(folder):
        return
    for entry in list(os.scandir(folder)):
        is_this = entry.name == digest_text(session)
        if not keep_session if is_this else entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
            files.remove_if_present(entry.path)


class Told:
    """What one agent of one conversation has been told. Locked, since tools run in parallel."""

    def __init__(self, catalog: Catalog, session: str, agent: str) -> None:
        os.makedirs(_folder(catalog), exist_ok=True)
        self._file = files.confine(_folder(catalog), digest_text(session))
        self._agent = agent
        self._lock = files.Lock(_folder(catalog) + ".lock", timeout=3)
        self._known: set[str] = set()
        self._new: list[str] = []

    def __enter__(self) -> Told:
        self._lock.__enter__()
        self._known = set(
            (files.read_if_present(self._file) or b"").decode("ascii", "replace").split()
        )
        return self

    def __exit__(self, *_: object) -> None:
        with open(self._file, "a", encoding="ascii") as file:
            file.writelines(mark + "\n" for mark in self._new)
        self._lock.__exit__()

    def __contains__(self, subject: str) -> bool:
        return digest_text(f"{self._agent} {subject}") in self._known

    def add(self, subject: str) -> None:
        self._new.append(digest_text(f"{self._agent} {subject}"))
        self._known.add(self._new[-1])
