from __future__ import annotations

from project_brain.commands._declaration import Arg, Operation

OPERATION = Operation(
    "hook",
    "Answer one of the host's hook events, given its JSON on stdin",
    None,
    group="For hosts",
    example="hook SessionStart",
    args=(
        Arg("event", "the host's name for the event", positional=True, required=True),
        Arg("host", "the agent whose hook this is, as `setup` names it (default: claude)"),
    ),
    details="Always exits 0. A failure is logged for `doctor` to show.",
)
