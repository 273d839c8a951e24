"""What became of cited code."""

from __future__ import annotations

from functools import cached_property

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Literal

    from project_brain.citations.citation import Citation
    from project_brain.citations.excerpt import Excerpt

    State = Literal["fresh", "moved", "unchecked", "changed", "gone"]
    Concern = Literal["high", "low"]

STATES: tuple[State, ...] = ("fresh", "moved", "unchecked", "changed", "gone")  # Best to worst.
STALE = ("changed", "gone")


class Verdict:
    """A scope in use has no state. `now` is the code's new place, or a guess at it when `gone`.

    `stamp` names this version of the cited code, for `confirm --expect`; None if it was not found.
    `found` is the code that the check came upon; None also if it had no need to look.
    """

    def __init__(
        self,
        state: State | None,
        now: str | None = None,
        stamp: str | None = None,
        pin: Callable[[], Citation] | None = None,
        found: Excerpt | None = None,
    ) -> None:
        self.state = state
        self.now = now
        self.stamp = stamp
        self.found = found
        self._pin = pin

    @property
    def rank(self) -> int:
        return STATES.index(self.state) if self.state else -1

    @cached_property
    def current(self) -> Citation | None:
        """A pin of the code as it is now, where it was found. Making one searches for twins."""
        return self._pin() if self._pin else None
