"""What earlier briefs found of cited code, so that a changed file is lexed once and not each time."""

from __future__ import annotations

import os
import time

from project_brain.base import deadline
from project_brain.base.text import digest_text
from project_brain.index import cache
from project_brain.notes import scan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from project_brain.notes.brain import Brain
    from project_brain.recall.freshness import Checked

# A second edit within the file system's clock tick would leave a file's stamp as it is.
_SETTLED_SECONDS = 2


class CheckMemory:
    """Each answer lasts while its inputs and its files stay the same. Unused ones are dropped."""

    def __init__(self, brain: Brain, name: str) -> None:
        self._brain, self._name = brain, name
        self._before: dict[str, list[Any]] = cache.read(brain, name) or {}
        self._kept: dict[str, list[Any]] = {}
        self._head = brain.repo.head() if brain.repo else ""

    def key(self, inputs: object, paths: Iterable[str]) -> str:
        """Empty if a file is too newly written for its stamp to be trusted."""
        stamps = []
        for path in paths:
            try:
                status = os.stat(os.path.join(self._brain.root, path))
            except (OSError, ValueError):
                stamps.append(0)
                continue
            if abs(time.time() - status.st_mtime) < _SETTLED_SECONDS:
                return ""
            stamps.append(scan.stamp(status))
        return digest_text(repr((inputs, stamps)))

    def get(self, key: str) -> Any:
        head, by_hook, answer = self._before.get(key) or (None, False, None)
        # A command may search history, and so know better than the hook that made this.
        if answer is None or head not in (None, self._head) or (by_hook and not deadline.is_set()):
            return None
        self._kept[key] = self._before[key]
        return answer

    def put(self, key: str, answer: object, checked: list[Checked]) -> None:
        if not key or deadline.has_passed() or any(c.state == "unchecked" and c.citation.stamps for c in checked):
            return
        by_hook = deadline.is_set() and any(each.is_alarm for each in checked)
        # Code that left its file was looked for in others, so that answer lasts for one commit.
        is_elsewhere = any(each.state in ("moved", "gone") for each in checked)
        self._kept[key] = [self._head if is_elsewhere else None, by_hook, answer]

    def save(self) -> None:
        if self._kept != self._before:
            cache.store(self._brain, self._name, self._kept)
