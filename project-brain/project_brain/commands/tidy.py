from __future__ import annotations

from project_brain.base import clock
from project_brain.base.text import plural
from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._shared import at_most

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.upkeep.suggestions import Suggestion

_LISTED = 10
_HEADINGS = {
    "overridden": "Rules that are mostly overridden. Narrow one with --unless, or retire it:",
    "near-duplicate": "Alike. If two say the same, `update` one to superseded or dropped:",
    "never-served": "Never served in this clone. Cite code with `edit --amend`, or retire them:",
    "not-taken": "Steps that nobody takes. Drop them, or say in a handoff why they wait:",
}


def run(call: Call) -> Reply:
    from collections import Counter

    from project_brain.upkeep import suggestions, tidying

    writer, brain, done = call.writer(), call.brain, call["confirm"]
    before = tidying.cutoff(call["older_than"])
    plan = tidying.Tidying(call.catalog, before)
    suggested = suggestions.of(call.catalog, before)
    if done:
        plan.carry_out(writer)
    paths = [brain.shown(record.path) for record in plan.removable]
    sorts = Counter(map(tidying.sort_of, plan.removable))
    counts = ", ".join(plural(count, sort) for sort, count in sorted(sorts.items()))
    if not paths:
        lines = [
            f"Nothing to remove: no committed bookkeeping up to {clock.day(before)} is outdated."
        ]
    else:
        lines = [
            f"{'Removed' if done else 'Would remove'} {counts}, from {clock.day(before)} or before:"
        ]
        lines += _listed(paths)
        kept = "Git's history keeps them." if brain.repo else "There is no git here to keep them."
        advice = "Commit and push this soon, so that nobody tidies the same files elsewhere."
        lines.append(f"No status, pin or brief changes. {kept}")
        lines += [advice] * bool(brain.repo) if done else ["Add --confirm to remove them."]
    for branch, count in plan.left_to.items():
        lines.append(f"Left {plural(count, 'record')} to {branch}, which already removes them.")
    receipt = {
        "confirmed": done,
        "before": before,
        "files": paths,
        "removed": paths if done else [],
        "suggestions": suggested,
        **writer.outcome(),
    }
    return Reply(receipt, "\n".join(lines + _suggestions(suggested)))


def _listed(items: list[str]) -> list[str]:
    lines = [f"  {item}" for item in items]
    return at_most(_LISTED, lines, "  … and {:,} more (--json lists all)")


def _suggestions(suggested: list[Suggestion]) -> list[str]:
    lines = ["", "Only suggestions:"] if suggested else []
    for reason, heading in _HEADINGS.items():
        messages = [each["message"] for each in suggested if each["reason"] == reason]
        lines += [heading, *_listed(messages)] if messages else []
    return lines


OPERATION = Operation(
    "tidy",
    "Remove old bookkeeping that no longer affects any answer",
    run,
    group="Health",
    example="tidy --older-than 30d",
    args=(
        Arg(
            "older_than",
            "an age such as 30d, 12w, 6m or 1y, or a date",
            metavar="AGE",
            default="90d",
        ),
        Arg("confirm", "do it; without this, it only shows what it would do", "flag"),
    ),
    keys=("confirmed", "files", "removed", "suggestions"),
    details="It removes committed handoffs, confirms and status updates that later ones have "
    "replaced. Near-duplicates, notes never served and steps that nobody takes are only listed.",
)
