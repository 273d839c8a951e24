from __future__ import annotations

from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._project_or_vault import IN_ANY, across
from project_brain.commands._shared import FILTERS, listed


def run(call: Call) -> Reply:
    from project_brain.index import filters
    from project_brain.reading import recalled_notes
    from project_brain.sessions import usage_log

    catalog = call.catalog
    matching = filters.from_arguments(catalog, call.arguments)
    recalled = recalled_notes.Recalled(catalog, call["paths"], call.cwd)
    if call["impact"] and not call.brain.is_personal:
        from project_brain.codemap import impact

        recalled.add_dependents(*impact.notes(catalog, recalled.paths, recalled.entries))
    found = recalled.results(matching, call["limit"])
    usage_log.serve(call.brain, "search", (result["id"] for result in found))
    return listed(catalog, found, "No live notes cite those files.", recalled.warnings)


OPERATION = Operation(
    "recall",
    "Show the live notes about some files",
    across(run),
    group="Daily",
    example="recall src/signer.py",
    args=(
        Arg(
            "paths",
            "files, folders, FILE#Name or FILE:10-40",
            "list",
            metavar="PATH",
            positional=True,
            required=True,
        ),
        *FILTERS,
        Arg("limit", "the most notes to give", "int", metavar="N"),
        Arg("impact", "add the notes on code that depends on them", "flag"),
        IN_ANY,
    ),
    keys=("results",),
    details="Notes that cite a file come first, then those whose folder or glob covers it, then "
    "those that only another worktree has, labelled unmerged.",
)
