from __future__ import annotations

from project_brain.base.text import plural
from project_brain.commands._declaration import Call, Operation, Reply
from project_brain.commands._shared import ROOT


def run(call: Call) -> Reply:
    from project_brain.integrations.mempalace import client, mining
    from project_brain.recall import results

    mined = {**mining.mine(call.catalog), "warnings": results.skipped_warnings(call.catalog)}
    if mined["busy"]:
        error = {"code": "busy", "message": client.BUSY_ADVICE}
        return Reply({**mined, "error": error}, client.busy_text(mined["plan"]), 1)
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
