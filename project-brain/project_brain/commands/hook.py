from __future__ import annotations

from project_brain.commands._declaration import Arg, Call, Operation, Reply


def run(call: Call) -> Reply:
    from project_brain.hooks import dispatch

    dispatch.run([call["event"]], call.cwd)
    return Reply({}, "")


OPERATION = Operation(
    "hook",
    "Answer one of the host's hook events, given its JSON on stdin",
    run,
    group="For hosts",
    example="hook SessionStart",
    args=(Arg("event", "the host's name for the event", positional=True, required=True),),
    details="Always exits 0. A failure is logged for `doctor` to show.",
)
