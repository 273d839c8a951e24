from __future__ import annotations

from project_brain.operation import Call, Operation, Reply
from project_brain.operations._shared import ROOT
from project_brain.text import plural


def run(call: Call) -> Reply:
    from project_brain.connect.mempalace import mining, palace
    from project_brain.memory import results

    mined = {**mining.mine(call.catalog), "warnings": results.skipped_warnings(call.catalog)}
    if mined["busy"]:
        error = {"code": "busy", "message": palace.BUSY_ADVICE}
        return Reply({**mined, "error": error}, palace.busy_text(mined["plan"]), 1)
    return Reply(
        mined,
        f"Wing {mined['wing']} holds {plural(mined['notes'], 'note')} in "
        f"{plural(mined['drawers'], 'drawer')}: {mined['added']:,} added, {mined['removed']:,} removed.",
    )


OPERATION = Operation(
    "mine",
    "Send the notes to MemPalace, for `search --semantic`",
    run,
    group="Integrations",
    example="mine",
    args=(ROOT,),
    keys=("wing", "notes", "drawers", "added", "removed", "busy", "plan"),
    details="Sends only what changed, and never source code. Needs PROJECT_BRAIN_MEMPALACE_BRIDGE.",
)
