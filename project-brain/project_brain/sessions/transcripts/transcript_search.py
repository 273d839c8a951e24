"""Search the mirrored transcripts. They are cold, so they are scanned and never indexed."""

from __future__ import annotations

import math
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from project_brain.base import progress
from project_brain.base.errors import WrongCall
from project_brain.base.text import fold, one_line
from project_brain.hosts.events import still_standing
from project_brain.index import filters
from project_brain.search.english import STOP_WORDS
from project_brain.search.terms import is_unspaced, term
from project_brain.sessions.transcripts import location, store

if TYPE_CHECKING:
    from project_brain.hosts.events import TranscriptEvent
    from project_brain.notes.brain import Brain

_ROLES = {
    "prompt": "user",
    "answer": "agent",
    "summary": "summary",
    "tool": "tool",
    "result": "tool",
}
_TOOL_WEIGHT = 0.7  # What was said outranks what a tool was given or printed.
_MOST_WORDS = 20
_SHORT_WORD = 4
_SNIPPET = 300


class TranscriptResult(TypedDict):
    id: str
    path: str
    title: str
    type: str
    status: None
    freshness: None
    snippet: str
    agent: str
    role: str
    created: str | None
    branch: str | None
    score: float


class MatchedMessage(NamedTuple):
    """A message that holds some of the query's words."""

    words: frozenset[str]
    weight: float
    role: str
    time: str
    branch: str
    snippet: str


class TranscriptQuery:
    def __init__(self, text: str) -> None:
        self.phrase = fold(text.strip())
        typed = re.findall(r"[^\W_]+", self.phrase)
        words = [word for word in typed if word not in STOP_WORDS] or typed
        starts = [start for word in words for start in _starts(word)][:_MOST_WORDS]
        # A short word must begin a word of the text: "art" is not in "start".
        self.patterns = {
            start: re.compile(rf"{start}(?<![a-z0-9]{start})" if _is_short(start) else start)
            for start in starts
        }

    def may_match(self, line: bytes) -> bool:
        text = fold(line.decode("utf-8", "replace"))
        return any(start in text for start in self.patterns)

    def match(self, event: TranscriptEvent) -> MatchedMessage | None:
        text = fold(event["text"])
        found = {start: pattern.search(text) for start, pattern in self.patterns.items()}
        places = {start: place.start() for start, place in found.items() if place}
        if not places:
            return None
        role, exact = _ROLES[event["kind"]], text.find(self.phrase)
        weight = (_TOOL_WEIGHT if role == "tool" else 1) * (1.5 if exact >= 0 else 1)
        weight /= 1 + math.log1p(len(text) / 500) / 10
        at = max(0, (exact if exact >= 0 else places[max(places, key=len)]) - _SNIPPET // 3)
        snippet = ("…" if at else "") + event["text"][at : at + _SNIPPET * 2]
        return MatchedMessage(
            frozenset(places), weight, role, event["time"], event["branch"], snippet
        )


def _is_short(start: str) -> bool:
    return start.isascii() and len(start) <= _SHORT_WORD


def _starts(word: str) -> list[str]:
    """What every form of the word begins with; for a script with no spaces, each pair."""
    if any(map(is_unspaced, word)):
        runs = re.findall(r"[a-z0-9]+|[^a-z0-9]+", word)
        return [
            piece
            for run in runs
            for piece in (
                [run] if run.isascii() else (run[i : i + 2] for i in range(len(run) - 1 or 1))
            )
        ]
    shared = os.path.commonprefix([word, term(word)])
    return [shared if len(shared) >= _SHORT_WORD else word]


def search(
    brain: Brain, text: str, limit: int, wanted: Mapping[str, Any]
) -> list[TranscriptResult]:
    """The best message of each conversation. `wanted` holds the filters of `search`."""
    for name in ("type", "status", "tag", "area"):
        if wanted.get(name):
            raise WrongCall("bad-argument", f"Transcripts have no {name}. Leave out --{name}.")
    folder = location.folder(brain)
    since = filters.start_of(wanted["since"]) if wanted.get("since") else ""
    query, counts = TranscriptQuery(text), Counter[str]()
    best: list[tuple[store.TranscriptCopy, MatchedMessage]] = []
    for copy in progress.track("Searching transcripts", store.copies(folder)):
        by_words: dict[frozenset[str], MatchedMessage] = {}
        for match in _matches(copy, query):
            if match.time >= since and wanted.get("branch") in (None, "", match.branch):
                counts.update(match.words)
                by_words[match.words] = max(match, by_words.get(match.words, match), key=_strength)
        best += [(copy, match) for match in by_words.values()]
    total = sum(counts.values())

    def score(match: MatchedMessage) -> float:
        return match.weight * sum(math.log1p(total / counts[word]) for word in sorted(match.words))

    results: dict[str, TranscriptResult] = {}
    for copy, match in sorted(best, key=lambda b: (score(b[1]), b[1].time), reverse=True):
        if len(results) < limit and copy.cursor["session"] not in results:
            results[copy.cursor["session"]] = _result(copy, match, score(match))
    return list(results.values())


def _strength(match: MatchedMessage) -> tuple[float, str]:
    return match.weight, match.time


def _matches(copy: store.TranscriptCopy, query: TranscriptQuery) -> Iterator[MatchedMessage]:
    likely = map(store.event_in, filter(query.may_match, copy.lines()))
    for event in _standing(copy) if _was_rewound(copy) else likely:
        match = query.match(event) if event and "text" in event else None
        if match:
            yield match


def _was_rewound(copy: store.TranscriptCopy) -> bool:
    return bool(copy.cursor.get("state", {}).get("rewound"))


def _standing(copy: store.TranscriptCopy) -> Iterator[TranscriptEvent]:
    return iter(still_standing(copy.events())) if _was_rewound(copy) else copy.events()


def _result(copy: store.TranscriptCopy, match: MatchedMessage, score: float) -> TranscriptResult:
    opening = next((e["text"] for e in _standing(copy) if e["kind"] in ("prompt", "answer")), "")
    return {
        "id": copy.cursor["session"],
        "path": copy.path,
        "title": one_line(opening[:1000], 100),
        "type": "transcript",
        "status": None,
        "freshness": None,
        "snippet": one_line(match.snippet, _SNIPPET),
        "agent": copy.cursor["agent"],
        "role": match.role,
        "created": match.time or None,
        "branch": match.branch or None,
        "score": round(score, 3),
    }
