from __future__ import annotations

from project_brain.base import clock
from project_brain.commands._brains_above import with_results_above
from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._project_or_vault import IN_ANY, across
from project_brain.commands._shared import FILTERS, listed

_LIMIT = 10


def run(call: Call) -> Reply:
    if call["transcripts"]:
        return _in_transcripts(call)
    return across(with_results_above(_in_notes))(call)


def _in_notes(call: Call) -> Reply:
    from project_brain.index import filters
    from project_brain.reading import search_results
    from project_brain.search import engine
    from project_brain.sessions import usage_log

    catalog = call.catalog
    matching = filters.from_arguments(catalog, call.arguments)
    matching, warnings = search_results.narrowed(catalog, matching, call["paths"], call.cwd)
    asked = (" ".join(call["query"]), call["limit"] or _LIMIT, matching)
    found = engine.find(catalog, *asked)
    fused = False
    if call["semantic"] and call.brain.is_personal:
        found.notices.append("The personal vault is not mined, so it was searched by keyword only.")
    elif call["semantic"]:
        from project_brain.integrations.mempalace import semantic

        fused = semantic.fuse(catalog, found, *asked)
    described = search_results.of(catalog, found, *asked, call["all_branches"])
    usage_log.serve(call.brain, "search", (result["id"] for result in described))
    reply = listed(catalog, described, "No notes match.", warnings + found.notices)
    reply.data["semantic"] = fused
    return reply


def _in_transcripts(call: Call) -> Reply:
    from project_brain.sessions.transcripts import transcript_search

    found = transcript_search.search(
        call.brain, " ".join(call["query"]), call["limit"], call.arguments
    )
    lines = []
    for result in found:
        about = (result["agent"], result["branch"], clock.day(result["created"] or ""))
        lines.append(f"{result['path']}: {result['title']} ({', '.join(filter(None, about))})")
        lines.append(f"  {result['role']}: {result['snippet']}")
    warnings = [] if found else ["Only what `project-brain sync` has mirrored is searched."]
    return Reply(
        {"results": found, "warnings": warnings}, "\n".join(lines) or "No transcript matches."
    )


OPERATION = Operation(
    "search",
    "Find notes by a question, an identifier or an error message",
    run,
    group="Daily",
    example='search "why do old tokens still verify" --type decision',
    args=(
        Arg("query", "any text", "list", positional=True, required=True),
        *FILTERS,
        Arg(
            "paths",
            "only notes on these paths or path#Name",
            "list",
            metavar="PATH",
        ),
        Arg(
            "limit",
            f"the most notes to give (default: {_LIMIT})",
            "int",
            metavar="N",
            default=_LIMIT,
        ),
        Arg("semantic", "also find by meaning, through MemPalace", "flag"),
        Arg("all_branches", "also unmerged notes of other branches and worktrees", "flag"),
        Arg("transcripts", "search past conversations, not notes", "flag"),
        IN_ANY,
    ),
    keys=("results",),
)
