"""The brief as data, which `brief --json` prints. Imported only by the type checker."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from project_brain.branches.rivals import RivalryReport
    from project_brain.reading.branch_report import Fork
    from project_brain.recall.results import Result
    from project_brain.writing.handoffs import HandoffReport

    class OfferedCheckpoint(TypedDict):
        session: str
        saved: str
        goal: str | None
        latest: str | None
        summary: str | None
        answer: str | None
        files: list[str]
        uncommitted: list[str]
        passed: bool

    class LandedHandoff(HandoffReport):
        state: str
        open_items: list[dict[str, str]]

    class Alarms(TypedDict):
        high: int
        complete: bool

    class Parts(TypedDict, total=False):
        """What the sections add. One that git failed, or that had no time, adds nothing."""

        handoffs: list[HandoffReport]
        next: list[str]
        blocked: list[str]
        stalled: list[str]
        fork: Fork | None
        parent_handoffs: list[HandoffReport]
        changed: list[str]
        checkpoints: list[OfferedCheckpoint]
        landed: list[LandedHandoff]
        other_blockers: list[dict[str, str]]
        passed_steps: int
        rivals: list[RivalryReport]
        unmerged: list[Result]
        alarms: Alarms

    class Brief(Parts):
        text: str
        root: str
        branch: str | None
        open_items: list[Result]
        decisions: list[Result]
        gotchas: list[Result]
        other_notes: list[Result]
        rules: list[Result]  # These and the pinned ones are also under their kinds.
        pinned: list[Result]
        shown_in_full: list[str]  # The ids of the notes whose whole text is in the brief.
        omitted: dict[str, int]
