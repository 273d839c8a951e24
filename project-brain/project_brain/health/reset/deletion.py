"""Delete what a plan lists: MemPalace first, so that a failure there leaves every file alone."""

from __future__ import annotations

from contextlib import ExitStack

from project_brain.base import progress
from project_brain.base.errors import BrainError, Missing, Refused
from project_brain.base.text import plural
from project_brain.health.reset.plan import CACHE, ResetPlan
from project_brain.health.reset.tree import FolderTree
from project_brain.integrations.mempalace import bridge
from project_brain.integrations.mempalace.client import Busy, Palace, ToolCall, deletion_calls
from project_brain.notes.brain import FOLDER, SETTINGS

# While one of these is there, a rerun recognises the brain.
_MARKERS = [f"{FOLDER}/{name}" for name in ("wiki/index.md", "CLAUDE.md", SETTINGS)]
_LOCAL_ONLY = "`reset --local-only --confirm` deletes the files and keeps MemPalace."


def preview(plan: ResetPlan) -> list[str]:
    """Count the drawers, and give a warning if that cannot be done."""
    try:
        if plan.clears_mempalace:
            with Palace(bridge.configured(read_only=True)) as palace:
                plan.list_drawers(palace)
    except BrainError as error:
        if error.code == "no-bridge" and not plan.wing:
            return ["No MemPalace bridge is set, so only --local-only can be confirmed."]
        return [f"MemPalace is unavailable, so --confirm would delete nothing. {_why(plan, error)}"]
    if not plan.is_counted_whole:
        return [
            f"The bridge cannot page, so {plan.wing} may hold more drawers than it lists. "
            "--confirm deletes them all."
        ]
    if plan.wing not in ("", plan.ledger.wing) and not plan.drawers:
        return [f"MemPalace has nothing in a wing called {plan.wing}. Names must match exactly."]
    return []


def confirm(plan: ResetPlan) -> list[ToolCall]:
    """Gives the calls that the agent must make if MemPalace is busy; nothing once all is gone."""
    calls = _clear_mempalace(plan) if plan.clears_mempalace else []
    if not calls:
        _remove_files(plan)
    return calls


def _why(plan: ResetPlan, error: BrainError) -> str:
    return f"{error.message} {_LOCAL_ONLY}" if plan.trees else error.message


def _clear_mempalace(plan: ResetPlan) -> list[ToolCall]:
    with ExitStack() as held:
        try:
            palace = held.enter_context(Palace(bridge.configured()))
            if plan.wing and plan.wing == plan.ledger.wing:
                held.enter_context(plan.ledger.lock())  # Or a `mine` could refill the wing.
            plan.list_drawers(palace)
        except BrainError as error:
            message = f"MemPalace is unavailable, so nothing was deleted. {_why(plan, error)}"
            raise Missing(error.code, message) from None
        calls = _empty_wing(plan, palace) if plan.wing else []
        if not calls and plan.wing and plan.wing == plan.ledger.wing:
            plan.ledger.forget()
        return calls


def _empty_wing(plan: ResetPlan, palace: Palace) -> list[ToolCall]:
    """A bridge that cannot page shows more as the first go, so this goes on while that works."""
    assert plan.drawers is not None
    left, deleted = list(plan.drawers), 0
    rerun = "No file was deleted; run the same command again to finish."
    try:
        while deleted < len(plan.drawers):
            for drawer in progress.track("Deleting drawers", plan.drawers[deleted:]):
                palace.delete(drawer.id)
                deleted += 1
            left, plan.is_counted_whole = palace.listing(plan.wing)
            if set(plan.drawers).isdisjoint(left):
                plan.drawers += left
    except BrainError as error:
        ids = [drawer.id for drawer in plan.drawers]
        if isinstance(error, Busy) and ids[deleted:]:
            return deletion_calls(ids[deleted:])
        done = f"Stopped after {deleted:,} of {plural(len(ids), 'drawer')}."
        raise Refused(error.code, f"{done} {error.message} {rerun}") from None
    if not left and not plan.is_counted_whole:
        unseen = f"The bridge cannot page, so {plan.wing} cannot be seen to be empty."
        raise Refused("not-verified", f"{unseen} {rerun}")
    if left:
        still = (
            f"The wing {plan.wing} still lists {plural(len(left), 'drawer')} after the deletion."
        )
        raise Refused("not-verified", f"{still} {rerun}")
    return []


def _remove_files(plan: ResetPlan) -> None:
    """Looks again first: clearing a wing takes a while, and a note may have been written since."""
    trees = [FolderTree(tree.root, tree.name) for tree in plan.trees]
    for planned, present in zip(plan.trees, trees):
        for path in present.sizes:
            if path not in planned.sizes and not path.startswith(CACHE):
                message = f"{path} has appeared since the plan was made, so no file was deleted."
                raise Refused("changed", f"{message} Preview again.")
    for tree in trees:
        try:
            tree.remove(last=_MARKERS)
        except OSError as error:
            raise Refused(
                "not-removed",
                f"{tree.name} is only partly deleted: {error.strerror} ({error.filename}). "
                "Put that right, and run the same command again to finish.",
            ) from None
