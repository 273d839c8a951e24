from __future__ import annotations

from project_brain.base.text import plural
from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._shared import NOTES, QUOTE, saved


def run(call: Call) -> Reply:
    from project_brain.writing import check_and_confirm

    receipt = check_and_confirm.confirm(
        call.writer(),
        call.current(call["notes"]),
        cite=call["cite"],
        quote=call["quote"],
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
        QUOTE,
        Arg(
            "expect", "stamps from check; refused if the code has moved on", "list", metavar="STAMP"
        ),
        Arg("body", "why the notes still hold", metavar="TEXT", tool=False),
    ),
    keys=("id", "path"),
)
