"""The time that this process has to answer. Only a hook sets one; a command takes what it needs."""

from __future__ import annotations

import time

from project_brain.base.errors import BrainError

_NEVER = float("inf")
_ends = _NEVER
_was_missed = False


class OutOfTime(BrainError):
    def __init__(self) -> None:
        global _was_missed
        _was_missed = True
        super().__init__("out-of-time", "A hook has about a second; a command or a tool has more.")


def start(seconds: float) -> None:
    global _ends
    _ends = time.monotonic() + seconds


class instead:
    """`with instead(seconds):` gives some work its own limit. If `is_extra`, the rest loses no time."""

    def __init__(self, seconds: float, is_extra: bool = False) -> None:
        self._seconds, self._is_extra = seconds, is_extra

    def __enter__(self) -> None:
        self._outer, self._started = _ends, time.monotonic()
        start(self._seconds)

    def __exit__(self, *_: object) -> None:
        global _ends
        _ends = self._outer + (time.monotonic() - self._started) * self._is_extra


def was_missed() -> bool:
    """Whether some work was left undone for want of time."""
    return _was_missed


def is_set() -> bool:
    return _ends != _NEVER


def seconds_left() -> float:
    return max(0.0, _ends - time.monotonic())


def has_passed() -> bool:
    return time.monotonic() >= _ends


def require(seconds: float = 0.0) -> None:
    """Raise unless there is time for work that takes this long and cannot be cut short."""
    if time.monotonic() + seconds >= _ends:
        raise OutOfTime


def at_most(seconds: float) -> float:
    """How long to wait for a lock. Even past the deadline, a holder gets a moment to finish."""
    return min(seconds, max(seconds_left(), 0.25))
