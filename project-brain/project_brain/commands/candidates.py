from __future__ import annotations

from project_brain.base.text import one_line, plural
from project_brain.commands._declaration import Arg, Call, Operation, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LABELS = {"goal": "Goal", "latest": "Last request", "summary": "Summary", "answer": "Last answer"}
_ADVICE = (
    "`candidates ID` shows more. Record what matters with `add` or `handoff`, "
    "then `candidates --dismiss ID`."
)


def run(call: Call) -> Reply:
    from project_brain.sessions import candidates

    if call["dismiss"]:
        found = candidates.everything(call.brain)
        chosen = [candidates.named(found, prefix) for prefix in call["dismiss"]]
        candidates.dismiss(call.brain, chosen)
        ids = [conversation.session for conversation in chosen]
        return Reply({"dismissed": ids}, f"Dismissed {', '.join(ids)}.")
    if call["id"]:
        conversation = candidates.named(candidates.everything(call.brain), call["id"])
        facts = {**conversation.describe(), "messages": conversation.last_messages()}
        said = [f"  {message['role']}: {message['text']}" for message in facts["messages"]]
        lines = [_as_text(facts, 0), *(["Last messages:", *said] if said else [])]
        return Reply({"candidates": [facts], "total": 1}, "\n".join(lines))
    found = candidates.unwrapped(call.catalog)
    listed = [conversation.describe() for conversation in found[: call["limit"]]]
    lines = [_as_text(facts, 160) for facts in listed]
    if len(found) > len(listed):
        lines.append(f"{len(found) - len(listed):,} more: raise --limit.")
    lines.append(_ADVICE if found else "No conversation with real work is waiting for a wrap.")
    return Reply({"candidates": listed, "total": len(found)}, "\n".join(lines))


def _as_text(facts: dict[str, Any], width: int) -> str:
    when = (facts["ended"] or "")[:16].replace("T", " ")
    size = (plural(facts["prompts"], "prompt"), plural(facts["tool_calls"], "tool call"))
    about = ", ".join(filter(None, (facts["agent"], facts["branch"], when, *size)))
    details = {label: facts[name] for name, label in _LABELS.items()}
    details.update(Files=", ".join(facts["files"]), Transcript=not width and facts["transcript"])
    lines = [f"{label}: {one_line(text, width)}" for label, text in details.items() if text]
    return "\n  ".join([one_line(f"{facts['id']} ({about})"), *lines])


OPERATION = Operation(
    "candidates",
    "List conversations that did real work and were never wrapped",
    run,
    group="Daily",
    example="candidates",
    args=(
        Arg("id", "show this conversation in more detail; a prefix will do", positional=True),
        Arg("dismiss", "take these conversations off the list", "list", metavar="ID"),
        Arg("limit", "the most to list (default: 20)", "int", metavar="N", default=20),
    ),
    keys=("candidates", "total"),
    details="It reads the clients' transcripts where they are, and any that `sync` has kept.",
)
