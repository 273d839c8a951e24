from __future__ import annotations

from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._shared import saved


def run(call: Call) -> Reply:
    from project_brain.writing import handoffs

    receipt = handoffs.write(
        call.writer(),
        call["summary"],
        next_steps=call["next"],
        blocked=call["blocked"],
        closes=call.current(call["closes"]),
        purpose=call["purpose"] or "",
    )
    closed = [f"Closed: {', '.join(receipt['closed'])}"] if receipt["closed"] else []
    return saved(receipt, "Added handoff", *closed)


OPERATION = Operation(
    "handoff",
    "Leave the state of the work for the next conversation on this branch",
    run,
    group="Daily",
    example='handoff "Rotation works for signing." --next "Rotate on verify" --blocked "Staging keys"',
    args=(
        Arg("summary", "what was done and where it stands", positional=True, required=True),
        Arg("next", "next steps, in order, with any that are still open", "list", metavar="TEXT"),
        Arg("blocked", "what blocks the work", "list", metavar="TEXT"),
        Arg("closes", "tasks, bugs or questions that the work finished", "list", metavar="NOTE"),
        Arg("purpose", "what this branch is for", metavar="TEXT"),
    ),
    keys=("id", "path"),
    details="It takes the place of the branch's previous handoff in the brief.",
)
