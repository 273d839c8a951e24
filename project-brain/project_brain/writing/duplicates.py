"""Notice that a new record says what a live one already does."""

from __future__ import annotations

import re
from collections import Counter

from project_brain.index import queries
from project_brain.notes.kinds import kind_of
from project_brain.notes.note import SUMMARY_LENGTH
from project_brain.search.english import TITLE_FILLER
from project_brain.search.terms import term

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain
    from project_brain.notes.kinds import Kind

# Not all of the stop words: "no" and "never" tell two titles apart.
_FILLER = frozenset((*TITLE_FILLER, "are", "be", "it", "our", "we"))
_COMPARED: tuple[Literal["title", "summary"], ...] = ("title", "summary")
_ALIKE = 0.6
_MOST_COMPARED = 30
# Below this many words, two summaries can match by chance.
_TELLING_SUMMARY = 8


def _words(text: str) -> set[str]:
    return {term(word) for word in re.findall(r"\w+", text.lower()) if word not in _FILLER}


def _overlap(ours: set[str], theirs: set[str]) -> float:
    return len(ours & theirs) / (len(ours | theirs) or 1)


def records(
    catalog: Catalog, kind: Kind, title: str, body: str, replaced: list[Entry]
) -> list[Entry]:
    """Up to three live records of this kind with much the same title or opening."""
    opening = body.strip().partition("\n\n")[0][:SUMMARY_LENGTH]
    scores: dict[int, float] = {}
    for column in _COMPARED:
        words = _words(title if column == "title" else opening)
        if len(words) < (1 if column == "title" else _TELLING_SUMMARY):
            continue
        # SQLite narrows the field by the longest stems. That of "retry" is "retri".
        longest = sorted(words, key=lambda word: (-len(word), word))[:4]
        probes = [word.removesuffix("i") for word in longest]
        for n, text in queries.sharing_words(catalog, kind.name, column, probes):
            scores[n] = max(scores.get(n, 0), _overlap(words, _words(text)))
    alike = catalog.having("n", (n for n, score in scores.items() if score >= _ALIKE))
    ignored = {entry.key for entry in replaced}
    return sorted((e for e in alike if e.key not in ignored), key=lambda e: -scores[e.n])[:3]


def pairs(entries: list[Entry]) -> list[tuple[Entry, Entry]]:
    """Each of these that is much like an earlier one of its kind, after the most alike of those."""
    best: dict[Entry, tuple[float, Entry]] = {}
    for column in _COMPARED:
        fewest = 1 if column == "title" else _TELLING_SUMMARY
        texts = {e: words for e in entries if len(words := _words(getattr(e, column))) >= fewest}
        counts = Counter(word for words in texts.values() for word in words)
        holding: dict[tuple[str, str], list[Entry]] = {}
        for entry, words in texts.items():
            # Two sets that overlap enough must share one of their rarest words.
            rarest = sorted(words, key=lambda word: (counts[word], word))
            keys = [(entry.kind, word) for word in rarest[: int(len(words) * (1 - _ALIKE)) + 1]]
            others = (other for key in keys for other in holding.get(key, [])[-_MOST_COMPARED:])
            for other in dict.fromkeys(others):
                score = _overlap(words, texts[other])
                if score >= _ALIKE and (entry not in best or score > best[entry][0]):
                    best[entry] = (score, other)
            for key in keys:
                holding.setdefault(key, []).append(entry)
    return [(best[entry][1], entry) for entry in entries if entry in best]


def warning(brain: Brain, entry: Entry, new_id: str) -> str:
    return (
        f'Similar to {entry.kind} {entry.key}, "{entry.title}" ({brain.shown(entry.path)}). '
        f"If they are the same, close one: {closing_command(new_id, entry)}"
    )


def closing_command(double: str, kept: Entry) -> str:
    """The command that closes the record with the id `double`, in favour of `kept`."""
    can_replace = "superseded" in kind_of(kept.kind).statuses
    return f"update {double} --status {f'superseded --by {kept.key}' if can_replace else 'dropped'}"
