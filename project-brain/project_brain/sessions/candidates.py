"""Conversations that did real work and left no handoff."""

from __future__ import annotations

import heapq
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from project_brain.base import clock, files, jsonio, state_paths
from project_brain.base.errors import Missing, WrongCall
from project_brain.base.secrets import redact
from project_brain.base.text import one_line
from project_brain.hosts import events
from project_brain.index.condition import of_kind
from project_brain.sessions import checkpoints, handoff_calls
from project_brain.sessions.activity import Work
from project_brain.sessions.transcripts import conversations
from project_brain.sessions.transcripts.conversations import Transcript
from project_brain.sessions.transcripts.location import Checkouts

if TYPE_CHECKING:
    from project_brain.hosts.events import TranscriptEvent
    from project_brain.index.catalog import Catalog
    from project_brain.notes.brain import Brain

# A handoff typed by hand this soon after a conversation is taken to be its wrap.
_WRAP_BY_HAND_SECONDS = 3600
_DIALOGUE_KEPT = 30


class Conversation:
    def __init__(self, session: str, agent: str, transcript: str, work: Work) -> None:
        self.session = session
        self.agent = agent
        self.transcript = transcript
        self.work = work
        self.branch = self.ended = ""
        self.wraps: dict[str, str] = {}
        self.dialogue: deque[tuple[str, str]] = deque(maxlen=_DIALOGUE_KEPT)

    def absorb(self, event: TranscriptEvent) -> None:
        self.work.absorb(event)
        self.branch = event["branch"] or self.branch
        self.ended = max(self.ended, event["time"])
        handoff_calls.track(self.wraps, event)
        if event["kind"] in ("prompt", "answer"):
            self.dialogue.append((event["kind"], event["text"][:5000]))

    def describe(self) -> dict[str, Any]:
        work = self.work.saved()
        return {
            "id": self.session,
            "agent": self.agent,
            "branch": self.branch or None,
            "started": work["started"] or None,
            "ended": self.ended or None,
            **{name: work[name] or None for name in ("goal", "latest", "summary", "answer")},
            "files": list(work["edits"]),
            "prompts": work["prompts"],
            "tool_calls": work["tool_calls"],
            "transcript": self.transcript or None,
        }

    def last_messages(self) -> list[dict[str, str]]:
        roles = {"prompt": "user", "answer": "agent"}
        return [
            {"role": roles[kind], "text": one_line(redact(text)[0], 600)}
            for kind, text in self.dialogue
        ]


def everything(brain: Brain) -> list[Conversation]:
    """Newest first. A checkpoint stands in for a transcript that is gone."""
    checkouts = Checkouts(brain)
    parts: dict[str, list[Transcript]] = {}
    for transcript in conversations.transcripts(brain, checkouts):
        parts.setdefault(transcript.session, []).append(transcript)
    found = {}
    for session, transcripts in parts.items():
        main = min(transcripts, key=lambda transcript: transcript.is_subagent)
        if main.is_subagent:
            continue
        found[session] = Conversation(session, main.agent, main.path, Work(checkouts.root_of))
        for event in heapq.merge(*map(_events, transcripts), key=lambda event: event["time"]):
            found[session].absorb(event)
    for checkpoint in checkpoints.kept(brain):
        if checkpoint.session not in found and checkpoint.branches:
            found[checkpoint.session] = _from_checkpoint(checkpoint)
    return sorted(found.values(), key=lambda c: (c.ended, c.session), reverse=True)


def _events(transcript: Transcript) -> Iterator[TranscriptEvent]:
    """Of a subagent, only what it did: its words were not the user's or the answer."""
    kinds = ("tool", "result")
    return (e for e in transcript.standing() if not transcript.is_subagent or e["kind"] in kinds)


def _from_checkpoint(checkpoint: checkpoints.Checkpoint) -> Conversation:
    work = checkpoint.work(checkpoint.branch)
    conversation = Conversation(checkpoint.session, "claude-code", "", work)
    conversation.branch, conversation.wraps = checkpoint.branch, checkpoint.wraps
    conversation.ended = clock.from_seconds(checkpoint.saved_on(checkpoint.branch))
    return conversation


def unwrapped(catalog: Catalog) -> list[Conversation]:
    found = everything(catalog.brain)
    handoffs = handoff_calls.without_teammates(catalog.brain, catalog.notes(of_kind("handoff")))
    waiting = {c.session: c for c in found if c.work.is_substantial and not c.work.wrap}
    for handoff in handoff_calls.unclaimed(handoffs, (each.wraps for each in found)):
        soonest = clock.from_seconds(clock.to_seconds(handoff.created) - _WRAP_BY_HAND_SECONDS)
        just_ended = {
            c.session: clock.to_seconds(c.ended)
            for c in waiting.values()
            if c.branch in ("", handoff.branch) and soonest <= c.ended <= handoff.created
        }
        waiting.pop(handoff_calls.last_alone(just_ended), None)
    dismissed = _dismissed(catalog.brain)
    return [c for c in waiting.values() if dismissed.get(c.session) != c.ended]


def named(found: list[Conversation], prefix: str) -> Conversation:
    matches = [c for c in found if c.session == prefix] or [
        c for c in found if prefix and c.session.startswith(prefix)
    ]
    if not matches:
        message = f"No conversation's id starts with {prefix!r}. `candidates` lists them."
        raise Missing("no-conversation", message)
    if matches[1:]:
        ids = ", ".join(conversation.session for conversation in matches[:5])
        raise WrongCall("ambiguous", f"{prefix!r} could be any of {ids}. Give more of the id.")
    return matches[0]


def dismiss(brain: Brain, chosen: list[Conversation]) -> None:
    """Take them off the list, and out of the brief, unless they are resumed."""
    with brain.lock():
        dismissed = {**_dismissed(brain), **{c.session: c.ended for c in chosen}}
        files.write_atomic(brain.clone_file(state_paths.DISMISSED), jsonio.to_bytes(dismissed))
    for conversation in chosen:
        checkpoints.remove(brain, conversation.session)


def _dismissed(brain: Brain) -> dict[str, str]:
    stored = files.read_if_present(brain.clone_file(state_paths.DISMISSED))
    return events.parse(stored or b"") or {}
