from __future__ import annotations

from project_brain.commands._brains_above import with_results_above
from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._project_or_vault import IN_ANY, across
from project_brain.commands._shared import FILTERS, listed


def run(call: Call) -> Reply:
    # To an agent, this is the `search` tool without a query.
    return (with_results_above(_list) if call.agent else _list)(call)


def _list(call: Call) -> Reply:
    from project_brain.base import clock
    from project_brain.index import filters
    from project_brain.index.condition import of_kind
    from project_brain.recall import results

    catalog = call.catalog
    matching = filters.from_arguments(catalog, call.arguments)
    if not call["type"]:
        matching &= ~of_kind("update")
    most = -1 if call["limit"] is None else call["limit"]
    entries = catalog.notes(matching, "newest" if call["sort"] == "created" else "modified", most)
    found, total = results.describe_all(catalog, entries), catalog.count(matching)
    for result, entry in zip(found, entries):
        result["modified"] = clock.from_seconds(max(entry.modified, 0))
    reply = listed(catalog, found, "No notes match.")
    reply.data["total"] = total
    if total > len(found):
        reply.text += f"\n{total - len(found):,} more; raise the limit to see them."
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
