from __future__ import annotations

from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._shared import NOTE, saved


def run(call: Call) -> Reply:
    from project_brain.writing import move_note

    receipt = move_note.move(call.writer(), call.note(call["note"]), call["destination"])
    return saved(receipt, "Moved", *(f"Rewrote links in {path}" for path in receipt["rewritten"]))


OPERATION = Operation(
    "move",
    "Move or rename a page, and rewrite the pages that link to it",
    run,
    group="Notes",
    example="move architecture design/overview",
    args=(
        NOTE,
        Arg(
            "destination",
            "its new path in wiki/, or a folder ending in /",
            positional=True,
            required=True,
        ),
    ),
    keys=("path", "old", "rewritten"),
    details="Records are not changed. The page remembers its old path, so their links still resolve.",
)
