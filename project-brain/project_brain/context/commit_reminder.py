"""One line, once, when the agent has committed real work and recorded nothing about it."""

from __future__ import annotations

from project_brain.base import clock
from project_brain.git.repo import optional
from project_brain.index.condition import RECORDS, created_since, modified_since, of_kind
from project_brain.sessions.disk_watch import is_new_work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.sessions.disk_watch import DiskWatch

# Fewer changed lines than this, over all of a conversation's commits, is a typo or a version bump.
_REAL_WORK = 5
_REMINDER = (
    "Project Brain: you have committed and recorded nothing. If this work settled a decision or "
    "met a trap that the code does not show, `add` it; if not, carry on."
)


def after(watch: DiskWatch) -> str:
    """Call it before the watch moves on."""
    repo, state = watch.catalog.brain.repo, watch.state
    if repo is None or state["is_reminded"]:
        return ""
    commits = list(filter(is_new_work, watch.moves()))
    if not commits:
        return ""
    from project_brain.git import changes

    with optional(repo, "the size of the commit"):
        state["lines_committed"] += sum(changes.lines_changed(repo, m.old, m.new) for m in commits)
    if state["lines_committed"] < _REAL_WORK or _has_recorded(watch):
        return ""
    state["is_reminded"] = True
    return _REMINDER


def _has_recorded(watch: DiskWatch) -> bool:
    """A checkout gives old records new files, and a confirmation says nothing new."""
    started = watch.state["started"]
    watch.catalog.rescan()
    is_new = ~RECORDS | created_since(clock.from_seconds(started))
    return bool(watch.catalog.count(modified_since(started) & is_new & ~of_kind("update", "merge")))
