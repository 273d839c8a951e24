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
from project_brain.sessions import checkpoints
from project_brain.sessions.activity import Work, track_wraps
from project_brain.sessions.awaiting_handoff import Wait, still_waiting, without_teammates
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
        track_wraps(self.wraps, event)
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


def everything(brain: Brain, watch: conversations.Watch | None = None) -> list[Conversation]:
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
        streams = (_events(transcript, watch) for transcript in transcripts)
        for event in heapq.merge(*streams, key=lambda event: event["time"]):
            found[session].absorb(event)
    for checkpoint in checkpoints.kept(brain):
        if checkpoint.session not in found and checkpoint.branches:
            found[checkpoint.session] = _from_checkpoint(checkpoint)
    return sorted(found.values(), key=lambda c: (c.ended, c.session), reverse=True)


def _events(transcript: Transcript, watch: conversations.Watch | None) -> Iterator[TranscriptEvent]:
    """Of a subagent, only what it did: its words were not the user's or the answer."""
    kinds, standing = ("tool", "result"), transcript.standing(watch)
    return (event for event in standing if not transcript.is_subagent or event["kind"] in kinds)


def _from_checkpoint(checkpoint: checkpoints.Checkpoint) -> Conversation:
    work = checkpoint.work(checkpoint.branch)
    conversation = Conversation(checkpoint.session, "claude-code", "", work)
    conversation.branch, conversation.wraps = checkpoint.branch, checkpoint.wraps
    conversation.ended = clock.from_seconds(checkpoint.saved_on(checkpoint.branch))
    return conversation


def unwrapped(catalog: Catalog, found: list[Conversation]) -> list[Conversation]:
    """Those of all the conversations that did real work and still owe a handoff."""
    handoffs = without_teammates(catalog.brain, catalog.notes(of_kind("handoff")))
    worked = (c for c in found if c.work.is_substantial)
    ends = {c: clock.to_seconds(c.ended) if c.ended else 0 for c in worked}
    waits = [Wait(c.session, c.work, ended, ended, c.branch) for c, ended in ends.items()]
    waits = still_waiting(waits, handoffs, (c.wraps for c in found), _WRAP_BY_HAND_SECONDS)
    waiting, dismissed = {wait.session for wait in waits}, _dismissed(catalog.brain)
    return [c for c in found if c.session in waiting and dismissed.get(c.session) != c.ended]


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
