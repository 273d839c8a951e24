from __future__ import annotations

from project_brain.base import clock
from project_brain.base.text import one_line, plural
from project_brain.commands._declaration import Call, Operation, Reply
from project_brain.commands._shared import ROOT


def run(call: Call) -> Reply:
    from project_brain.lint import audits
    from project_brain.recall import results

    found = audits.still_open(call.catalog)
    lines = []
    for audit in found:
        filed = ", ".join(filter(None, (audit["author"], clock.day(audit["created"]))))
        details = [
            f"against {audit['target'] or 'no note'} ({filed})",
            audit["summary"] if audit["summary"] != audit["title"] else "",
            audit["path"],
        ]
        lines.append(one_line(f"{audit['severity']}: {audit['title']} [{audit['id']}]"))
        lines += ["  " + one_line(detail) for detail in details if detail]
    closing = (
        f"{plural(len(found), 'open audit')}. Correct the note, then: "
        '`project-brain update ID --status resolved --body "what changed"`.'
    )
    data = {"audits": found, "warnings": results.skipped_warnings(call.catalog)}
    text = "\n".join([*lines, closing]) if found else "No open audits."
    return Reply(data, text, prose=[[closing]])


OPERATION = Operation(
    "audit-open",
    "List the open corrections to notes, most severe first",
    run,
    group="Health",
    example="audit-open",
    args=(ROOT,),
    keys=("audits",),
    details='File one with `add audit "TITLE" --set target=NOTE`; resolve it with `update`.',
)
