from __future__ import annotations

from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._project_or_vault import IN


def run(call: Call) -> Reply:
    if call.brain.is_personal:
        from project_brain.vault import overview

        contents = overview.brief(call.catalog)
        return Reply(contents, contents["text"])
    from project_brain.branches import handoffs_seen
    from project_brain.context.brief import compose
    from project_brain.sessions import usage_log
    from project_brain.writing.new_record import calling_agent

    brief = compose.build(call.catalog, short=call["short"])
    usage_log.serve_brief(call.brain, brief)
    if not call["short"]:
        compose.save(call.brain, brief["text"])
        if calling_agent(call.agent):  # A person's terminal shows a conversation nothing.
            handoffs_seen.record(call.brain, [each["id"] for each in brief.get("handoffs", ())])
    return Reply(brief, brief["text"])


OPERATION = Operation(
    "brief",
    "Show where the work on this branch stands",
    run,
    group="Daily",
    example="brief",
    args=(Arg("short", "the shorter form that a subagent gets", "flag", tool=False), IN),
    keys=(
        "text",
        "branch",
        "handoffs",
        "checkpoints",
        "next",
        "blocked",
        "fork",
        "parent_handoffs",
        "landed",
        "other_blockers",
        "passed_steps",
        "rivals",
        "unmerged",
        "changed",
        "open_items",
        "decisions",
        "gotchas",
        "other_notes",
        "rules",
        "pinned",
        "stalled",
        "shown_in_full",
        "omitted",
    ),
    details="This is the text that an agent receives when a conversation starts.",
)
