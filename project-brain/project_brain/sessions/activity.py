"""What a conversation has done since it last wrote a handoff, worked out event by event."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.base.text import both_ends, one_line
from project_brain.notes.brain import FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from project_brain.hosts.events import TranscriptEvent

    # A conversation's calls that wrote a handoff: the time of each, by its key.
    Calls = dict[str, str]

_LENGTHS = {"goal": 500, "latest": 300, "answer": 800, "summary": 2000}
_MOST_FILES = 50
_MIDWAY = " midway"  # After the key of a call whose edit stands even if its last command fails.
# After a wrap, "thanks" or "commit it" is not new work.
_NEW_REQUEST_LENGTH = 20
# With no edit, this much still counts: an investigation, or a design talked through.
_MANY_TOOL_CALLS = 8
_MANY_PROMPTS = 5
# Whatever these skills have to keep is in the brain when they end, so no wrap is owed for them.
_SKILLS = ("after-merge", "capture", "plan-feature", "recall", "refresh", "reset")
_WRITES = ("add", "update", "edit", "check", "confirm", "merged", "reset")


class Work:
    """`root_of` gives the project root that holds a path, or nothing."""

    def __init__(self, root_of: Callable[[str], str], saved: dict[str, Any] | None = None) -> None:
        self._root_of = root_of
        self._restore(saved or {})
        # While a skill that owes no handoff runs, nothing counts. Once the user has spoken again,
        # `_before_skill` is what to go back to if that turns out to be the skill's last step.
        self._in_skill: bool = (saved or {}).get("in_skill", False)
        self._before_skill: dict[str, Any] | None = (saved or {}).get("before_skill")
        self._before_prompt: dict[str, Any] | None = None

    def _restore(self, saved: dict[str, Any]) -> None:
        self.texts: dict[str, str] = {name: saved.get(name, "") for name in _LENGTHS}
        self.edits: dict[str, str] = saved.get("edits", {})  # Each file, and the first call on it.
        # Calls that edit files they do not name.
        self.unnamed: list[str] = saved.get("unnamed", [])
        self.wrap: str = saved.get("wrap", "")  # The call that wrote a handoff.
        self.started: str = saved.get("started", "")
        self.prompts: int = saved.get("prompts", 0)
        self.tool_calls: int = saved.get("tool_calls", 0)
        self._unredacted: set[str] = set()

    def absorb(self, event: TranscriptEvent) -> None:
        kind = event["kind"]
        if self._is_part_of_skill(event):
            return
        if kind == "prompt":
            self._asked(event["text"])
        elif kind in ("answer", "summary"):
            self.set_text(kind, event["text"])
        elif kind == "tool":
            self._called(event)
        elif kind == "result" and event["failed"]:
            undone = (event["key"], None if event.get("ran") else event["key"] + _MIDWAY)
            self.edits = {path: key for path, key in self.edits.items() if key not in undone}
            self.unnamed = [key for key in self.unnamed if key not in undone]
            self.wrap = "" if self.wrap == event["key"] else self.wrap
        elif kind == "rewind":
            self._restore({})
            return
        self.started = self.started or event["time"]

    def _is_part_of_skill(self, event: TranscriptEvent) -> bool:
        kind = event["kind"]
        if kind == "prompt":
            self._before_prompt = self._fields()
        if _starts_skill(event):
            self._go_back_to(self._before_prompt)
            self._in_skill = True
        elif kind == "rewind" or (kind == "tool" and any(map(self._is_source, event["files"]))):
            self._in_skill, self._before_skill, self._before_prompt = False, None, None
        elif kind == "prompt" and len(event["text"]) >= _NEW_REQUEST_LENGTH:
            self._before_skill = self._redacted() if self._in_skill else self._before_skill
            self._in_skill = False
        elif kind == "tool" and self._before_skill and _writes_notes(event):
            self._in_skill = self._go_back_to(self._before_skill)
        return self._in_skill and not event.get("wraps") and kind != "result"

    def _is_source(self, path: str) -> bool:
        return bool(self._in_project(path)) and not os.path.isdir(path)

    def _go_back_to(self, earlier: dict[str, Any] | None) -> bool:
        """Forget what was said to set a skill going, unless real work came of it first."""
        self._before_skill = self._before_prompt = None
        if (
            not earlier
            or self.tool_calls - earlier["tool_calls"] >= _MANY_TOOL_CALLS
            or self.prompts - earlier["prompts"] >= _MANY_PROMPTS
        ):
            return False
        self._restore(earlier)
        self._unredacted = {name for name, text in self.texts.items() if text}
        return True

    def set_text(self, name: str, text: str) -> None:
        if self._in_skill:
            return
        # With room to spare, so that a secret is not cut before it can be recognised.
        room = _LENGTHS[name] + 4000
        self.texts[name] = text if len(text) <= 2 * room else f"{text[:room]}\n{text[-room:]}"
        self._unredacted.add(name)

    def _asked(self, text: str) -> None:
        if self.wrap and len(text) >= _NEW_REQUEST_LENGTH:
            self._restore({})
        # A bare "hi" or "continue" gives way to the first real request.
        goal = self.texts["goal"]
        is_first = not goal or (goal.isascii() and goal.rstrip(".!").isalpha())
        self.set_text("goal" if is_first else "latest", text)
        self.prompts += 1

    def _called(self, event: TranscriptEvent) -> None:
        edited = [(path, inside) for path in event["files"] if (inside := self._in_project(path))]
        if self.wrap and edited:
            latest = self.texts["latest"]
            self._restore({})
            self.set_text("goal", latest)
        for path, inside in edited[:_MOST_FILES]:
            key = event["key"] + (_MIDWAY if path in event.get("midway", ()) else "")
            if inside == "." or os.path.isdir(path):
                self.unnamed = [*self.unnamed, key][:_MOST_FILES]
            elif len(self.edits) < _MOST_FILES:
                self.edits.setdefault(inside, key)
        self.tool_calls += 1
        if event["wraps"]:
            self.wrap = event["key"] or "unnamed"

    def _in_project(self, path: str) -> str:
        """Nothing for the agent's scratch files elsewhere, or for notes, which are part of a wrap."""
        real = os.path.realpath(path) if os.path.isabs(path) and path.isprintable() else ""
        root = self._root_of(real) if real else ""
        inside = files.relative(real, root) if root else ""
        return "" if inside.partition("/")[0] in (FOLDER, ".git") else inside

    @property
    def is_substantial(self) -> bool:
        return bool(
            self.edits
            or self.unnamed
            or self.texts["summary"]
            or self.tool_calls >= _MANY_TOOL_CALLS
            or self.prompts >= _MANY_PROMPTS
        )

    def saved(self) -> dict[str, Any]:
        """Short and redacted: what may be stored or shown."""
        return {**self._redacted(), "in_skill": self._in_skill, "before_skill": self._before_skill}

    def _redacted(self) -> dict[str, Any]:
        for name in self._unredacted:
            from project_brain.base.secrets import redact

            shortened = both_ends if name in ("goal", "latest") else one_line
            self.texts[name] = shortened(redact(self.texts[name])[0], _LENGTHS[name])
        self._unredacted.clear()
        return self._fields()

    def _fields(self) -> dict[str, Any]:
        return {
            **self.texts,
            "edits": dict(self.edits),
            "unnamed": self.unnamed,
            "wrap": self.wrap,
            "started": self.started,
            "prompts": self.prompts,
            "tool_calls": self.tool_calls,
        }


def track_wraps(calls: Calls, event: TranscriptEvent) -> None:
    """Keep the time of each call that wrote a handoff, by which that is matched to its writer."""
    if event.get("wraps") and event["time"]:
        calls[event["key"]] = event["time"]
    elif event.get("failed"):
        calls.pop(event["key"], None)


def _starts_skill(event: TranscriptEvent) -> bool:
    """A typed command, such as `/project-brain:refresh`, or the agent's own call of the skill."""
    if event["kind"] == "prompt":
        typed = event["text"][:100].split()[:1]
        return any(word[0] in "/$" and _is_our_skill(word[1:]) for word in typed)
    if event["kind"] != "tool" or "skill" not in event["tool"].lower():
        return False
    arguments = (line.partition(": ") for line in event["text"][:500].split("\n"))
    return any(name in ("skill", "name") and _is_our_skill(value) for name, _, value in arguments)


def _is_our_skill(command: str) -> bool:
    for name in _SKILLS:
        if command.endswith(name):
            owner = command.removesuffix(name).removeprefix("/")
            return not owner or "brain" in owner
    return False


def _writes_notes(event: TranscriptEvent) -> bool:
    """A call of one of the brain's tools or commands with which such a skill ends."""
    if "brain" in event["tool"]:
        return event["tool"].endswith(_WRITES)
    words = event["text"][:500].replace('"', " ").split()
    return any(a.endswith("project-brain") and b in _WRITES for a, b in zip(words, words[1:]))
