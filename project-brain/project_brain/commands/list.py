from __future__ import annotations

from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._project_or_vault import IN_ANY, across
from project_brain.commands._shared import FILTERS, listed


def run(call: Call) -> Reply:
    from project_brain.base import clock
    from project_brain.index import filters
    from project_brain.index.catalog import NEWEST_FIRST
    from project_brain.recall import results

    where, parameters = filters.condition(call.catalog, call.arguments)
    if not call["type"]:
        where += " AND kind != 'update'"
    order = NEWEST_FIRST if call["sort"] == "created" else "modified DESC, path"
    entries = call.catalog.select(
        where, parameters, order, -1 if call["limit"] is None else call["limit"]
    )
    described = results.describe_all(call.catalog, entries)
    for result, entry in zip(described, entries):
        result["modified"] = clock.from_seconds(max(entry.modified, 0))
    reply = listed(call.catalog, described, "No notes match.")
    reply.data["total"] = total = call.catalog.count(where, parameters)
    if total > len(entries):
        reply.text += f"\n{total - len(entries):,} more; raise the limit to see them."
    return reply


OPERATION = Operation(
    "list",
    "List notes, newest first",
    across(run),
    group="Daily",
    example="list --type bug --status open",
    args=(
        *FILTERS,
        Arg("limit", "the most notes to give", "int", metavar="N"),
        Arg("sort", "the order of a listing", choices=("created", "modified"), default="created"),
        IN_ANY,
    ),
    keys=("results", "total"),
    details="Update records are left out unless --type asks for them.",
)
