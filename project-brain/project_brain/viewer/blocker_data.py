"""What handoffs say is in the way: this branch's, and those of others that nobody has cleared."""

from __future__ import annotations

from typing import TypedDict

from project_brain.branches import merge_state
from project_brain.branches.handoff_owner import HandoffOwners
from project_brain.git.repo import optional
from project_brain.index.catalog import Catalog
from project_brain.writing import handoffs


class Blocker(TypedDict):
    note: int
    reason: str
    landed: bool


def describe(catalog: Catalog, places: dict[str, int]) -> list[Blocker]:
    """`places` gives each note's place in the page's list, by its path."""
    brain, owners = catalog.brain, HandoffOwners(catalog, by_name_if_git_fails=True)
    found: list[Blocker] = []
    for handoff in (*owners.own, *owners.group("blocked")):
        reasons = handoffs.steps(brain, handoff, "blocked") if handoff.live else []
        landed = False
        if reasons and handoff not in owners.own:
            with optional(brain.repo, "whether a blocked branch has landed"):
                landed = merge_state.of_handoff(brain, handoff, brain.branch()).has_landed
        found += [{"note": places[handoff.path], "reason": r, "landed": landed} for r in reasons]
    return found
