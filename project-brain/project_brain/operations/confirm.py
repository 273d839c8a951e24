from __future__ import annotations

from project_brain.operation import Arg, Call, Operation, Reply
from project_brain.operations._shared import NOTES, saved
from project_brain.text import plural


def run(call: Call) -> Reply:
    from project_brain.memory import checking

    receipt = checking.confirm(
        call.writer(),
        call.notes(call["notes"]),
        cite=call["cite"],
        expect=call["expect"],
        body=call["body"] or "",
        cwd=call.cwd,
    )
    return saved(receipt, f"Confirmed {plural(len(receipt['pinned']), 'citation')} by update")


OPERATION = Operation(
    "confirm",
    "Record that notes still hold for the code as it is now",
    run,
    group="Daily",
    example='confirm "Verify with every key"',
    args=(
        NOTES,
        Arg(
            "cite",
            "confirm only this citation, or give lost code's new place",
            "list",
            metavar="REF",
        ),
        Arg(
            "expect", "stamps from check; refused if the code has moved on", "list", metavar="STAMP"
        ),
        Arg("body", "why the notes still hold", metavar="TEXT", tool=False),
    ),
    keys=("id", "path"),
)
