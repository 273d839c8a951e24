"""Recognise our skills that end without a handoff, in a conversation's events."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import TranscriptEvent

# Whatever these have to keep is in the brain when they end, so no wrap is owed for them.
_WITHOUT_HANDOFF = ("after-merge", "capture", "plan-feature", "recall", "refresh", "reset")
_WRITES = ("add", "update", "edit", "check", "confirm", "merged", "reset")


def is_started_by(event: TranscriptEvent) -> bool:
    """A typed command, such as `/project-brain:refresh`, or the agent's own call of the skill."""
    if event["kind"] == "prompt":
        typed = event["text"][:100].split()[:1]
        return any(word[0] in "/$" and _is_ours(word[1:]) for word in typed)
    if event["kind"] != "tool" or "skill" not in event["tool"].lower():
        return False
    arguments = (line.partition(": ") for line in event["text"][:500].split("\n"))
    return any(name in ("skill", "name") and _is_ours(value) for name, _, value in arguments)


def _is_ours(command: str) -> bool:
    for name in _WITHOUT_HANDOFF:
        if command.endswith(name):
            owner = command.removesuffix(name).removeprefix("/")
            return not owner or "brain" in owner
    return False


def writes_notes(event: TranscriptEvent) -> bool:
    """A call of one of the brain's tools or commands with which such a skill ends."""
    if "brain" in event["tool"]:
        return event["tool"].endswith(_WRITES)
    words = event["text"][:500].replace('"', " ").split()
    return any(a.endswith("project-brain") and b in _WRITES for a, b in zip(words, words[1:]))
