from __future__ import annotations

from project_brain.base.text import one_line
from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._shared import BODY_FILE, body_of, saved


def run(call: Call) -> Reply:
    from project_brain.writing import merge_record

    summary = "\n\n".join(filter(None, (call["summary"], body_of(call))))
    receipt = merge_record.record(
        call.writer(), call["branch"], summary, call["into"] or "", call["force"]
    )
    left = ["- " + one_line(step, 300) for step in receipt["blocked"] + receipt["next"]]
    advice = "It left these, which the brief no longer shows. Add a task for any that still matter:"
    return saved(
        receipt, f"Recorded the merge of {receipt['merged']}", *([advice, *left] if left else [])
    )


OPERATION = Operation(
    "merged",
    "Record a summary of a branch that has landed",
    run,
    group="Team",
    example='merged feature/rotation "Keys can now be rotated without logging anyone out."',
    args=(
        Arg("branch", "the branch that landed; it may be deleted", positional=True, required=True),
        Arg("summary", "what it brought (default: its purpose and last handoff)", positional=True),
        Arg("body", "more detail, in Markdown", metavar="TEXT"),
        BODY_FILE,
        Arg("into", "the branch that it landed on (default: detected)", metavar="BRANCH"),
        Arg("force", "record it although git shows no sign of the landing", "flag"),
    ),
    keys=("id", "path", "merged", "into", "next", "blocked"),
    details="Landing is detected without this. The record adds the summary to the branch note, "
    "settles a probable landing, and takes the branch's unfinished steps out of the brief.",
)
