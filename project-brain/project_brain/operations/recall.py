from __future__ import annotations

from project_brain.operation import Arg, Call, Operation, Reply
from project_brain.operations._places import IN_ANY, across
from project_brain.operations._shared import FILTERS, listed


def run(call: Call) -> Reply:
    from project_brain.memory import citing, elsewhere, recall, results
    from project_brain.notes import filters
    from project_brain.reference import typed

    catalog, brain = call.catalog, call.brain
    paths = [
        typed(citing.from_root(brain, path, call.cwd), brain.root).path for path in call["paths"]
    ]
    where, parameters = filters.condition(catalog, call.arguments)
    allowed = {n for (n,) in catalog.rows(f"SELECT n FROM notes WHERE {where}", parameters)}
    entries = [entry for entry in recall.about(catalog, paths) if entry.n in allowed]
    described = results.describe_all(catalog, entries[: call["limit"]])
    with elsewhere.in_worktrees(catalog) as siblings:
        described += siblings.describe(siblings.about(paths, where=where, parameters=parameters))
    described = described[: call["limit"]]
    for result in described:
        result["snippet"] = result["summary"]
    return listed(catalog, described, "No live notes cite those files.")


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
        IN_ANY,
    ),
    keys=("results",),
    details="Notes that cite a file come first, then those whose folder or glob covers it, then "
    "those that only another worktree has, labelled unmerged.",
)
