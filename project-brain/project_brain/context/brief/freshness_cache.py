"""What earlier briefs found of cited code, so that a changed file is lexed once and not each time."""

from __future__ import annotations

import os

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


class FreshnessCache:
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
            if scan.may_change_unseen(status):
                return ""
            stamps.append(scan.stamp(status))
        return digest_text(repr((inputs, stamps)))

    def get(self, key: str) -> Any:
        head, answer = self._before.get(key) or (None, None)
        if answer is None or head not in (None, self._head):
            return None
        self._kept[key] = self._before[key]
        return answer

    def put(self, key: str, answer: object, checked: list[Checked]) -> None:
        unread = any(each.state == "unchecked" and each.citation.stamps for each in checked)
        if key and not unread and not deadline.has_passed():
            self._kept[key] = [self._head if any(map(_rests_on_more, checked)) else None, answer]

    def save(self) -> None:
        if self._kept != self._before:
            cache.store(self._brain, self._name, self._kept)


def _rests_on_more(checked: Checked) -> bool:
    """Whether more than its file decided it, so that the answer should last for only one commit."""
    if checked.state != "changed":
        return checked.state in ("moved", "gone")
    from project_brain.recall import concern_assessor

    # An earlier release's pin may be weighed from history, where `check` may since have found more.
    return checked.is_alarm and concern_assessor.needs_history(checked.citation.stamps)
