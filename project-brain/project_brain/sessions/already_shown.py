"""What each conversation has been told, so that nothing is pushed to it twice."""

from __future__ import annotations

import os
import time

from project_brain.base import files, jsonio, state_paths
from project_brain.base.deadline import OutOfTime
from project_brain.base.errors import Refused
from project_brain.base.text import digest_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.notes.brain import Brain

_KEPT_SECONDS = 14 * 86400
_OTHERS = ".others"


def _folder(catalog: Catalog) -> str:
    """In the brain's cache or, where the checkout is read-only, in the user's own folder."""
    if catalog.in_memory:
        return state_paths.in_user_state(state_paths.ALREADY_SHOWN)
    return catalog.brain.cache_file(state_paths.ALREADY_SHOWN)


def beside(catalog: Catalog, session: str, name: str) -> str:
    """A file for something else that is kept of a conversation, which outlasts compaction."""
    named = f"{session}-{name}"
    is_plain = len(named) < 200 and not named.strip("abcdefghijklmnopqrstuvwxyz0123456789-_")
    return files.confine(_folder(catalog), named if is_plain else digest_text(named))


def link(home: Brain, other: Catalog, session: str) -> None:
    """Have `forget`, in the conversation's own brain, reach what another brain has told it."""
    try:
        os.makedirs(home.cache_file(state_paths.ALREADY_SHOWN), exist_ok=True)
        with open(
            home.cache_file(f"{state_paths.ALREADY_SHOWN}/{digest_text(session)}{_OTHERS}"), "ab"
        ) as file:
            file.write(os.fsencode(_folder(other)) + b"\0")
    except OSError:
        return  # In a read-only checkout, the notes are still worth pushing once.


def forget(catalog: Catalog, session: str, keep_session: bool) -> None:
    """Compaction drops what a conversation was told. Long-finished conversations go too."""
    folder = _folder(catalog)
    if not os.path.isdir(folder):
        return
    name = digest_text(session)
    linked = None if keep_session else files.read_if_present(os.path.join(folder, name + _OTHERS))
    for other in filter(os.path.isdir, set((linked or b"").split(b"\0"))):
        files.remove_if_present(os.path.join(os.fsdecode(other), name))
    for entry in list(os.scandir(folder)):
        is_this = entry.name.removesuffix(_OTHERS) == name
        if not keep_session if is_this else entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
            files.remove_if_present(entry.path)


def landings(brain: Brain) -> dict[str, str]:
    """For each landed branch that a brief has reported in full, the conversation that got it."""
    try:
        return dict(jsonio.read_file(brain.cache_file(state_paths.LANDINGS_SHOWN)) or {})
    except (OSError, TypeError, ValueError):
        return {}  # At worst, one is reported twice.


def keep_landings(brain: Brain, shown: dict[str, str]) -> None:
    try:
        jsonio.write_file(brain.cache_file(state_paths.LANDINGS_SHOWN), shown)
    except OSError:
        return


class AlreadyShown:
    """What one agent of one conversation has been told. Locked, since tools run in parallel."""

    def __init__(self, catalog: Catalog, session: str, agent: str) -> None:
        os.makedirs(_folder(catalog), exist_ok=True)
        self._file = files.confine(_folder(catalog), digest_text(session))
        self._agent = agent
        self._lock = files.Lock(_folder(catalog) + ".lock", timeout=3)
        self._known: set[str] = set()
        self._new: list[str] = []
        self._size_mark = digest_text(agent) + "+"
        self.spent = 0  # In characters pushed.

    def __enter__(self) -> AlreadyShown:
        try:
            self._lock.__enter__()
        except Refused:
            raise OutOfTime from None  # What is not said now is said at the next touch.
        marks = (files.read_if_present(self._file) or b"").decode("ascii", "replace").split()
        self._known = set(marks)
        sizes = (mark.removeprefix(self._size_mark) for mark in marks if self._size_mark in mark)
        self.spent = sum(int(size) for size in sizes if size.isdecimal())
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        """After a failure the agent has been told nothing."""
        if self._new and failure is None:
            with open(self._file, "a", encoding="ascii") as file:
                file.writelines(mark + "\n" for mark in self._new)
        self._lock.__exit__()

    def spend(self, characters: int) -> None:
        self.spent += characters
        self._new.append(f"{self._size_mark}{characters}")

    def __contains__(self, subject: str) -> bool:
        return digest_text(f"{self._agent} {subject}") in self._known

    def add(self, subject: str) -> None:
        self._new.append(digest_text(f"{self._agent} {subject}"))
        self._known.add(self._new[-1])
