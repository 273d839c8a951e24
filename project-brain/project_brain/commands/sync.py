from __future__ import annotations

from project_brain.base.text import plural
from project_brain.commands._declaration import Call, Operation, Reply


def run(call: Call) -> Reply:
    from project_brain.sessions.transcripts import sync

    done = sync.run(call.brain)
    agents = ", ".join(f"{agent} {count:,}" for agent, count in done["agents"].items())
    lines = [
        f"Mirrored {plural(done['messages'], 'new message')} "
        f"from {plural(done['transcripts'], 'transcript')} ({agents})."
        if agents
        else "Claude Code, OpenClaude, Codex and Gemini have no transcripts of this project."
    ]
    if done["redacted"]:
        secrets = plural(sum(done["redacted"].values()), "secret")
        lines.append(f"Redacted {secrets}: {', '.join(done['redacted'])}.")
    return Reply(done, "\n".join([*lines, f"Store: {done['store']}"]))


OPERATION = Operation(
    "sync",
    "Mirror this project's agent transcripts, redacted, into a private store",
    run,
    group="Integrations",
    example="sync",
    keys=(
        "store",
        "transcripts",
        "agents",
        "updated",
        "messages",
        "bytes_read",
        "skipped",
        "redacted",
    ),
    details="It reads Claude Code's, OpenClaude's, Codex's and Gemini's, in every worktree, and runs "
    "only when you ask. The store is outside the repository; `search --transcripts` looks there.",
)
