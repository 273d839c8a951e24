from __future__ import annotations

from project_brain.base.errors import WrongCall
from project_brain.base.text import one_line
from project_brain.commands._brains_above import with_results_above
from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._project_or_vault import IN_ANY, across
from project_brain.commands._shared import FILTERS, listed

_NEAR_MISSES = 3


def run(call: Call) -> Reply:
    trials = (("prompt", with_results_above(_for_prompt)), ("command", _for_command))
    for trial, answer in trials:
        if call.arguments.get(trial) is not None:
            others = {"paths", "impact", "prompt", "command", *(arg.name for arg in FILTERS)}
            if any(call.arguments.get(name) for name in others - {trial}):
                raise WrongCall("bad-argument", f"--{trial} goes alone. Name any file in its text.")
            return answer(call)
    return with_results_above(_for_paths)(call)


def _for_paths(call: Call) -> Reply:
    from project_brain.index import filters
    from project_brain.reading import recalled_notes
    from project_brain.sessions import usage_log

    catalog = call.catalog
    matching = filters.from_arguments(catalog, call.arguments)
    recalled = recalled_notes.Recalled(catalog, call["paths"], call.cwd)
    if call["impact"] and not call.brain.is_personal:
        from project_brain.codemap import impact

        recalled.add_dependents(*impact.notes(catalog, recalled.paths, recalled.entries))
    found = recalled.results(matching, call["limit"] or None)
    usage_log.serve(call.brain, "search", (result["id"] for result in found))
    return listed(catalog, found, "No live notes cite those files.", recalled.warnings)


def _for_prompt(call: Call) -> Reply:
    from project_brain.context import text_notes
    from project_brain.recall import results

    ranked = text_notes.weighed(call.catalog, call["prompt"], call.cwd)
    sure = text_notes.sure_of(ranked)[: call["limit"] or None]
    found = results.describe_all(call.catalog, [match.entry for match in sure])
    for result, match in zip(found, sure):
        result["snippet"], result["why"] = result["summary"], match.reasons
        result["score"] = round(match.margin, 2)
    missed = [match for match in ranked if match not in sure and match.reasons][:_NEAR_MISSES]
    reply = listed(call.catalog, found, "Nothing would be pushed.")
    reply.data["held_back"] = [
        {"id": m.entry.key, "title": m.entry.title, "score": round(m.margin, 2), "why": m.reasons}
        for m in missed
    ]
    for match in missed:
        why = one_line("; ".join(match.reasons), 200)
        reply.text += (
            f"\nHeld back ({match.margin:+.1f}): {one_line(match.entry.title, 80)} ({why})"
        )
    return reply


def _for_command(call: Call) -> Reply:
    """The notes that would stop a command, found as the hook finds them."""
    from project_brain.context import pipeline, triggers
    from project_brain.context.hook_context import HookCall, HookContext
    from project_brain.hosts.hook_event import HookEvent, ToolUse
    from project_brain.recall import results

    event = HookEvent("before_tool", call.cwd, "")
    event.tool = ToolUse("shell")
    event.tool.command = call["command"]
    found: dict[str, results.Result] = {}
    with HookCall(event) as proposed:
        contexts = [HookContext(proposed, brain) for brain in proposed.brains]
        for context, group in pipeline.stops(contexts):
            for entry, why in ((each.entry, each.why) for each in group.candidates if each.entry):
                result = found.setdefault(entry.key, results.describe(context.checks, entry))
                result["snippet"], result["why"] = result["summary"], [*result.get("why", ()), why]
        warnings = [problem for context in contexts for problem in context.rules.problems]
    if not all(map(triggers.stops_calls, contexts)):
        warnings.append("Stops are turned off here, so a note only follows the call.")
    return listed(call.catalog, list(found.values()), "Nothing would stop that command.", warnings)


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
            waived_by="prompt command",
        ),
        *FILTERS,
        Arg("limit", "the most notes to give", "int", metavar="N"),
        Arg("impact", "add the notes on code that depends on them", "flag"),
        Arg("prompt", "show what this prompt would bring, and why", metavar="TEXT", tool=False),
        Arg("command", "show what would stop this command, and why", metavar="TEXT", tool=False),
        IN_ANY,
    ),
    keys=("results",),
    details="Notes that cite a file come first, then those whose folder or glob covers it, then "
    "those that only another worktree has, labelled unmerged. With --prompt, "
    "`score` is how far a note is above the bar.",
)
