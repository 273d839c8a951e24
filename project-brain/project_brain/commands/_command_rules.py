"""Try rules on commands without running any: in `add`'s reply, and for `recall --command`."""

from __future__ import annotations

from project_brain.commands._declaration import Call, Reply
from project_brain.commands._shared import listed


def tried_on_recent_commands(call: Call, key: str) -> list[str]:
    """Lines for the receipt of a write that has given a note rules on commands."""
    is_given = call["forbid_command"] or call["before"] or call["unless"]
    entry = call.catalog.by_key(key) if is_given else None
    if entry is None:
        return []
    from project_brain.sessions import recent_commands

    return recent_commands.trial(call.brain, entry)


def dry_run(call: Call) -> Reply:
    """The notes that would stop a command, found as the hook finds them."""
    from project_brain.context import pipeline
    from project_brain.hosts.hook_event import HookEvent, ToolUse
    from project_brain.recall import results

    event = HookEvent("before_tool", call.cwd, "")
    event.tool = ToolUse("shell")
    event.tool.command = call["command"]
    found: dict[str, results.Result] = {}
    with pipeline.dry_run(event) as (stops, warnings):
        for context, entry, why in stops:
            result = found.setdefault(entry.key, results.describe(context.checks, entry))
            result["snippet"], result["why"] = result["summary"], [*result.get("why", ()), why]
    return listed(call.catalog, list(found.values()), "Nothing would stop that command.", warnings)
