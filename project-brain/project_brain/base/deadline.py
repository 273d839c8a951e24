"""The time that this process has to answer. Only a hook sets one; a command takes what it needs."""

from __future__ import annotations

import time

_NEVER = float("inf")
_ends = _NEVER


def start(seconds: float) -> None:
    global _ends
    _ends = time.monotonic() + seconds


def is_set() -> bool:
    return _ends != _NEVER


def seconds_left() -> float:
    return max(0.0, _ends - time.monotonic())


def has_passed() -> bool:
    return time.monotonic() >= _ends
