from __future__ import annotations

from project_brain.base.text import plural
from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._shared import NOTES, QUOTE, saved


def run(call: Call) -> Reply:
    from project_brain.writing import check_and_confirm, source_pins

    if not (call["cite"] or call["quote"] or call["expect"]):
        accepted = source_pins.confirm(
            call.writer(), call.current(call["notes"]), call["body"] or ""
        )
        if accepted:
            return saved(accepted, "Confirmed, in spite of what became of the source, by update")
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
    details="Where no cited code has changed, it accepts that a note's source has changed or gone.",
)
