"""What the brain put into conversations, and what those conversations used."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from project_brain.hosts.events import TOKEN_KINDS
from project_brain.index import filters
from project_brain.sessions import usage_log
from project_brain.sessions.transcripts import conversations
from project_brain.sessions.transcripts.location import Checkouts

if TYPE_CHECKING:
    from project_brain.hosts.events import TranscriptEvent
    from project_brain.notes.brain import Brain

PERIODS = {"last_7_days": "7d", "last_30_days": "30d", "all_time": ""}


class Message(NamedTuple):
    time: str
    session: str
    model: str
    tokens: dict[str, int]
    cost: float


class Cost(NamedTuple):
    time: str
    model: str
    dollars: float


def report(brain: Brain, since: str = "", until: str = "") -> dict[str, Any]:
    """Each period's totals, counting only what falls from `since` to `until`."""
    injected = list(usage_log.counted(brain))
    messages, costs = _gather(conversations.transcripts(brain, Checkouts(brain)))

    def totals(start: str) -> dict[str, Any]:
        def within(time: str) -> bool:
            return time >= max(start, since) and (not until or time <= until)

        return {
            "injected": _injected([entry for entry in injected if within(entry[0])]),
            **_used([m for m in messages if within(m.time)], [c for c in costs if within(c.time)]),
        }

    periods = {name: totals(span and filters.moment(span)) for name, span in PERIODS.items()}
    return {"since": since or None, "until": until or None, **periods}


def _gather(transcripts: list[conversations.Transcript]) -> tuple[list[Message], list[Cost]]:
    messages: dict[tuple[str, str], Message] = {}
    running: dict[str, list[tuple[str, TranscriptEvent]]] = {}
    for transcript in transcripts:
        for event in transcript.events():
            if event["kind"] == "cost":
                running.setdefault(event["key"], []).append((transcript.path, event))
            elif event["kind"] == "tokens":
                # A message is written once for each of its blocks, and again in a fork.
                key = (transcript.agent, event["key"])
                counts, cost = event["tokens"], event.get("cost", 0)
                if key not in messages or sum(counts.values()) > sum(messages[key].tokens.values()):
                    session = transcript.session
                    messages[key] = Message(event["time"], session, event["model"], counts, cost)
    costs = [cost for reports in running.values() for cost in _increases(reports)]
    costs += [Cost(m.time, m.model, m.cost) for m in messages.values() if m.cost]
    return list(messages.values()), costs


def _increases(reports: list[tuple[str, TranscriptEvent]]) -> Iterator[Cost]:
    """Claude Code reports running totals, and a fork starts from its parent's."""
    previous: dict[str, dict[str, float]] = {}
    history: list[dict[str, float]] = [{}]
    for path, event in sorted(reports, key=lambda r: (r[1]["time"], sum(r[1]["totals"].values()))):
        totals = event["totals"]
        earlier = [*history, previous[path]] if path in previous else history
        base = next(t for t in reversed(earlier) if sum(t.values()) <= sum(totals.values()))
        for model, dollars in totals.items():
            if dollars > base.get(model, 0):
                yield Cost(event["time"], model, dollars - base.get(model, 0))
        previous[path] = totals
        history.append(totals)


def _injected(entries: list[tuple[str, str, int]]) -> dict[str, Any]:
    lengths = {kind: [n for _, k, n in entries if k == kind] for kind in usage_log.KINDS}
    return {kind: {"times": len(each), "characters": sum(each)} for kind, each in lengths.items()}


def _used(messages: list[Message], costs: list[Cost]) -> dict[str, Any]:
    def totals(model: str | None) -> dict[str, Any]:
        own = [message for message in messages if model in (None, message.model)]
        priced = [cost.dollars for cost in costs if model in (None, cost.model)]
        return {
            "messages": len(own),
            **{kind: sum(message.tokens[kind] for message in own) for kind in TOKEN_KINDS},
            "cost_usd": round(sum(priced), 6) if priced else None,
        }

    models = sorted({message.model for message in messages} | {cost.model for cost in costs})
    return {
        "conversations": len({message.session for message in messages}),
        **totals(None),
        "models": {model: totals(model) for model in models},
    }
