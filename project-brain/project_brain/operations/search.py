from __future__ import annotations

from project_brain.operation import Arg, Call, Operation, Reply
from project_brain.operations._places import IN_ANY, across
from project_brain.operations._shared import FILTERS, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.search.engine import Hit


def run(call: Call) -> Reply:
    from project_brain.memory import results
    from project_brain.notes import filters
    from project_brain.search import engine

    where, parameters = filters.condition(call.catalog, call.arguments)
    asked = (" ".join(call["query"]), call["limit"], where, parameters)
    found = engine.find(call.catalog, *asked)
    fused = False
    if call["semantic"] and not call.brain.is_personal:
        from project_brain.connect.mempalace import semantic

        fused = semantic.fuse(call.catalog, found, *asked)
    described = results.describe_all(call.catalog, [hit.entry for hit in found.hits])
    described = _with_passages(described, found.hits)
    if call["all_branches"]:
        from itertools import zip_longest

        # By turns, since scores from two indexes do not compare.
        turns = zip_longest(described, _unmerged(call, where, parameters))
        described = [result for turn in turns for result in turn if result][: call["limit"]]
    reply = listed(call.catalog, described, "No notes match.", found.notices)
    reply.data["semantic"] = fused
    return reply


def _unmerged(call: Call, where: str, parameters: list[object]) -> list[dict[str, Any]]:
    from project_brain.memory import elsewhere
    from project_brain.search import engine

    with elsewhere.anywhere(call.catalog) as others:
        if not others.holders:
            return []
        query = " ".join(call["query"])
        hits = engine.find(others.catalog, query, call["limit"], where, parameters).hits
        return _with_passages(others.describe([hit.entry for hit in hits]), hits)


def _with_passages(described: list[dict[str, Any]], hits: list[Hit]) -> list[dict[str, Any]]:
    for result, hit in zip(described, hits):
        result.update(snippet=hit.snippet, heading=hit.heading or None, score=round(hit.score, 3))
    return described


OPERATION = Operation(
    "search",
    "Find notes by a question, an identifier or an error message",
    across(run),
    group="Daily",
    example='search "why do old tokens still verify" --type decision',
    args=(
        Arg("query", "any text", "list", positional=True, required=True),
        *FILTERS,
        Arg("limit", "the most notes to give (default: 10)", "int", metavar="N", default=10),
        Arg("semantic", "also find by meaning, through MemPalace", "flag"),
        Arg("all_branches", "also unmerged notes of other branches and worktrees", "flag"),
        IN_ANY,
    ),
    keys=("results",),
)
