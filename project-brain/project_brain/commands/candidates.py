from __future__ import annotations

from project_brain.base import clock
from project_brain.base.errors import WrongCall
from project_brain.base.text import one_line, plural
from project_brain.commands._declaration import Arg, Call, Operation, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.codemap.reason import Reason
    from project_brain.sessions.recurring_failures import Failure

_LABELS = {"goal": "Goal", "latest": "Last request", "summary": "Summary", "answer": "Last answer"}
_ADVICE = (
    "`candidates ID` shows more. Record what matters with `add` or `handoff`, "
    "then `candidates --dismiss ID`."
)
_FAILURES = "Failures that recur. For each, `add` a gotcha that quotes the error, or a rule:"
_HISTORY_ADVICE = (
    "These are picked by wording. Check that one still holds, then `add` it with its cite."
)


def run(call: Call) -> Reply:
    from project_brain.sessions import candidates
    from project_brain.sessions.recurring_failures import FailureFinder

    if call["history"]:
        return _from_history(call)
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
    finder = FailureFinder()
    found = candidates.unwrapped(call.catalog, candidates.everything(call.brain, finder.watch))
    listed = [conversation.describe() for conversation in found[: call["limit"]]]
    lines = [_as_text(facts, 160) for facts in listed]
    if len(found) > len(listed):
        lines.append(f"{len(found) - len(listed):,} more: raise --limit.")
    lines.append(_ADVICE if found else "No conversation with real work is waiting for a wrap.")
    failures = _unanswered(call, finder.recurring(call.brain))
    lines += [_FAILURES] if failures else []
    for failure in failures:
        lines.append(f"In {failure['conversations']:,} conversations: {failure['error']}")
        lines += [f"  failed: {failure['command']}", f"  worked: {failure['worked']}"]
    data = {"candidates": listed, "total": len(found), "failures": failures}
    return Reply(data, "\n".join(lines))


def _unanswered(call: Call, failures: list[Failure]) -> list[Failure]:
    """Less those that a note already answers, or a rule stops."""
    from project_brain.context import text_notes
    from project_brain.recall import call_rules
    from project_brain.shell.line import ShellLine

    rules = call_rules.load(call.brain, lambda: call.catalog)
    return [
        failure
        for failure in failures
        if not text_notes.chosen(call.catalog, failure["error"], call.cwd, "failure")
        and not rules.on_line(ShellLine(failure["command"], call.cwd), "forbid_command")
    ][: call["limit"]]


def _from_history(call: Call) -> Reply:
    from project_brain.codemap import reasons

    if call["dismiss"]:
        raise WrongCall("bad-argument", "--dismiss is for conversations. Leave out --history.")
    place = call.path(call["id"]) if call["id"] else call.brain.root
    found, total = reasons.find(call.catalog, place, call["limit"])
    lines = [line for reason in found for line in _reason_lines(reason)]
    if total > len(found):
        lines.append(f"Up to {total - len(found):,} more: raise --limit, or name a folder.")
    lines.append(_HISTORY_ADVICE if found else "No commit or comment here seems to give a reason.")
    warnings = [] if call.brain.repo else ["This is no git repository, so only comments were read."]
    return Reply({"candidates": found, "total": total, "warnings": warnings}, "\n".join(lines))


def _reason_lines(reason: Reason) -> list[str]:
    source = (
        f"{reason['commit']} {reason['date']}: {reason['subject']}"
        if reason["commit"]
        else reason["place"]
    )
    lines = [f"{reason['kind']} {source}", reason["text"], f"cite: {' '.join(reason['cite'])}"]
    return [lines[0], *(f"  {line}" for line in lines[1:] if line)]


def _as_text(facts: dict[str, Any], width: int) -> str:
    when = clock.minute(facts["ended"] or "")
    size = (plural(facts["prompts"], "prompt"), plural(facts["tool_calls"], "tool call"))
    about = ", ".join(filter(None, (facts["agent"], facts["branch"], when, *size)))
    details = {label: facts[name] for name, label in _LABELS.items()}
    details.update(Files=", ".join(facts["files"]), Transcript=not width and facts["transcript"])
    lines = [f"{label}: {one_line(text, width)}" for label, text in details.items() if text]
    return "\n  ".join([one_line(f"{facts['id']} ({about})"), *lines])


OPERATION = Operation(
    "candidates",
    "List what may be worth recording: unwrapped conversations, failures that recur, or reasons in history",
    run,
    group="Daily",
    example="candidates",
    args=(
        Arg(
            "id",
            "a conversation to show in more detail (a prefix will do); with --history, a folder or file",
            positional=True,
        ),
        Arg(
            "history", "list reverts, commits that explain why and warning comments instead", "flag"
        ),
        Arg("dismiss", "take these conversations off the list", "list", metavar="ID"),
        Arg("limit", "the most to list (default: 20)", "int", metavar="N", default=20),
    ),
    keys=("candidates", "total"),
    details="It reads the clients' transcripts where they are, and any that `sync` has kept.",
)
