from __future__ import annotations

from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._project_or_vault import IN_ANY, across
from project_brain.commands._shared import FILTERS, listed


def run(call: Call) -> Reply:
    from project_brain.index import filters
    from project_brain.recall import by_file, moved_code, results, unmerged_notes
    from project_brain.writing import citing

    catalog, brain = call.catalog, call.brain
    paths = citing.paths_from_root(brain, call["paths"], call.cwd)
    where, parameters = filters.condition(catalog, call.arguments)
    allowed = {n for (n,) in catalog.rows(f"SELECT n FROM notes WHERE {where}", parameters)}
    about = by_file.about(catalog, paths, arrived=moved_code.arrived_in(catalog, paths))
    warnings = [] if about else citing.absent(brain, paths)
    via: dict[str, str] = {}
    if call["impact"] and not brain.is_personal:
        from project_brain.codemap import impact

        further, limits = impact.notes(catalog, paths, about)
        warnings += limits
        about += [entry for entry, _ in further]
        via = {entry.key: dependent for entry, dependent in further}
    entries = [entry for entry in about if entry.n in allowed]
    described = results.describe_all(catalog, entries[: call["limit"]])
    with unmerged_notes.in_worktrees(catalog) as siblings:
        described += siblings.describe(siblings.about(paths, where=where, parameters=parameters))
    for result in described:
        result["snippet"] = result["summary"]
        if dependent := via.get(result["id"]):
            result.update(via=dependent, snippet=f"[via {dependent}] {result['summary']}".strip())
    return listed(catalog, described[: call["limit"]], "No live notes cite those files.", warnings)


OPERATION = Operation(
    "recall",
    "Show the live notes about some files",
    across(run),
    group="Daily",
    example="recall src/signer.py",
    args=(
        Arg(
            "paths",
            "files or folders to recall notes for",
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
