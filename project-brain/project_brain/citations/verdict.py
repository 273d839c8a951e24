"""What became of cited code."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.reference import Citation

STATES = ("fresh", "moved", "unchecked", "changed", "gone")  # Best to worst.
STALE = ("changed", "gone")


class Verdict:
    """`current` pins the code as it is now, where it was found. A scope in use has no state."""

    def __init__(
        self, state: str | None, current: Citation | None = None, now: str | None = None
    ) -> None:
        self.state = state
        self.current = current
        self.now = now

    @property
    def rank(self) -> int:
        return STATES.index(self.state) if self.state else -1

    @property
    def stamp(self) -> str | None:
        """Names this version of the cited code, for `confirm --expect`."""
        return self.current.stamps.get("text") if self.current else None


class Change:
    """How cited code differs from its pin, and the commit that did it, if there is one."""

    def __init__(self, diff: str, commit: dict[str, str] | None) -> None:
        self.diff = diff
        self.commit = commit
