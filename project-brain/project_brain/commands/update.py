from __future__ import annotations

from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._project_or_vault import IN
from project_brain.commands._shared import BODY_FILE, NOTES, body_of, saved


def run(call: Call) -> Reply:
    from project_brain.writing import update_status

    by = call.current([call["by"]])[0] if call["by"] else None
    receipt = update_status.update(
        call.writer(), call.current(call["notes"]), call["status"], body_of(call) or "", by
    )
    return saved(receipt, f"Marked {', '.join(receipt['notes'])} {receipt['status']} by update")


OPERATION = Operation(
    "update",
    "Change the status of notes",
    run,
    group="Daily",
    example='update "Login loops" --status resolved --body "The cookie path was wrong."',
    args=(
        NOTES,
        Arg(
            "status",
            "decision, rule: accepted, proposed, rejected, superseded. plan, task: todo, in-progress, "
            "blocked, done, dropped. bug, question, drift, audit: open, resolved, dropped. "
            "Others: active, draft, superseded, retired",
            required=True,
        ),
        Arg("by", "the note that supersedes them", metavar="NOTE"),
        Arg("body", "why, or how it was resolved", metavar="TEXT"),
        BODY_FILE,
        IN,
    ),
    keys=("id", "path"),
    details="It adds a record and leaves the notes' own files alone, so branches never conflict. "
    "Naming two rival decisions with --status accepted records that both stand.",
)
