"""Whether two decisions are about the same thing, judged by their titles and opening words.

Opposite decisions share their subject and differ in their choice, so the words of the choice
("Redis" in "Store sessions in Redis") count for little. `scripts/bench rivals` measures it.
"""

from __future__ import annotations

import math
from collections import defaultdict

from project_brain.base import deadline
from project_brain.search import function_words, terms
from project_brain.search.english import STOP_WORDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator, Sequence

_SAME_SUBJECT = 0.5
_CLOSE = 0.3
_CLOSEST_NAMED = 3
_CHOOSING = frozenset("use adopt prefer choose pick".split())
_BEFORE_CHOICE = frozenset("in with via on as through using use uses against".split())
# What follows these is a reason, an exception or the option that lost.
_ASIDE = frozenset("because since so except unless instead rather not".split())
# These say that something was decided, and nothing of what about.
_DECIDING = frozenset(
    map(
        terms.term,
        """use adopt prefer choose pick decide decision keep store go make let allow support add
        remove drop avoid never always default instead rather every one single new run send write
        way adr will become put get set move switch change stay need require""".split(),
    )
)
_CHOICE_WEIGHT = 0.4
# How far a title's word counts as shared when the other decision has it only in its text.
_IN_TEXT = 0.7
# A word in more titles than this is no sign of a subject, and would make too many pairs.
_COMMON = 40


class Subjects:
    """The decisions of one brain, known by position.

    `titles` has the `title_terms` of each. `wording` gives one's title and opening, and is asked
    only about the few that share words.
    """

    def __init__(
        self, titles: list[dict[str, float]], wording: Callable[[int], tuple[str, str]]
    ) -> None:
        self._terms, self._wording = titles, wording
        self._weighed: dict[int, dict[str, float]] = {}
        self._texts: dict[int, set[str]] = {}
        self._holders: dict[str, list[int]] = defaultdict(list)
        for at, title in enumerate(self._terms):
            for term in title:
                self._holders[term].append(at)

    @classmethod
    def of(cls, decisions: list[tuple[str, str]]) -> Subjects:
        """From each decision's title and opening."""
        return cls([title_terms(title) for title, _ in decisions], decisions.__getitem__)

    def _title(self, at: int) -> dict[str, float]:
        """Its terms, weighed by their rarity. One new decision needs few of the others weighed."""
        if at not in self._weighed:
            # Two or three titles that share a word may be what we look for, so they cost nothing.
            self._weighed[at] = {
                term: weight / (1 + math.log(max(len(self._holders[term]), 3) / 3))
                for term, weight in self._terms[at].items()
            }
        return self._weighed[at]

    def _weight(self, at: int) -> float:
        return sum(self._title(at).values())

    def pairs(
        self, lines: Sequence[object] | None = None, new: Collection[int] | None = None
    ) -> Iterator[tuple[int, int]]:
        """Those on one subject: whose `lines` of work differ, and of which one is `new`, if given."""
        chosen = range(len(self._terms)) if new is None else new
        for at in sorted(chosen):
            deadline.require()
            for other in sorted(self._sharing(at, _SAME_SUBJECT)):
                is_wanted = (other > at or other not in chosen) and not (
                    lines and lines[at] == lines[other]
                )
                if is_wanted and self.is_one_subject(at, other):
                    yield min(at, other), max(at, other)

    def is_one_subject(self, one: int, other: int) -> bool:
        return self.likeness(one, other) >= _SAME_SUBJECT

    def closest(self, at: int) -> list[int]:
        """The few that are most like this one, if any is like it at all."""
        scores = {other: self.likeness(at, other) for other in self._sharing(at, _CLOSE)}
        close = [other for other, score in scores.items() if score >= _CLOSE]
        return sorted(close, key=lambda other: (-scores[other], other))[:_CLOSEST_NAMED]

    def _sharing(self, at: int, threshold: float) -> set[int]:
        """Those whose titles share enough with this one's to be worth reading."""
        shared: dict[int, float] = {}
        for term, weight in self._title(at).items():
            holders = self._holders[term]
            if len(holders) <= _COMMON:
                for other in holders:
                    shared[other] = shared.get(other, 0) + weight + self._title(other)[term]
        own = self._weight(at)
        return {
            other
            for other, weight in shared.items()
            if other != at and weight >= threshold / 3 * (own + self._weight(other))
        }

    def likeness(self, one: int, other: int) -> float:
        """From 0 to 1: how much of each title the other decision speaks of."""
        return math.sqrt(self._covered(one, other) * self._covered(other, one))

    def shared_words(self, one: int, other: int) -> list[str]:
        """As the first one's title spells them."""
        shared = self._title(one).keys() & self._title(other).keys()
        words = terms.words(self._wording(one)[0])
        return list(dict.fromkeys(word.plain for word in words if shared & set(word.terms)))

    def _covered(self, at: int, by: int) -> float:
        if by not in self._texts:
            self._texts[by] = set(terms.of(self._wording(by)[1]))
        title, text = self._title(by), self._texts[by]
        found = sum(
            weight * (1 if term in title else _IN_TEXT if term in text else 0)
            for term, weight in self._title(at).items()
        )
        return found / (self._weight(at) or 1)


def title_terms(title: str) -> dict[str, float]:
    """Its telling words, each with its weight. The parts of one name share a word's weight."""
    words = terms.words(title)
    if words[1:] and words[0].plain.isdigit():
        words = words[1:]  # A record's number.
    plain = [word.plain for word in words]
    aside = next((at for at, word in enumerate(plain) if at > 2 and word in _ASIDE), len(plain))
    choice = _choice(plain[:aside])
    weights: dict[str, float] = {}
    foreign = function_words.weights(title)
    for at, word in enumerate(words):
        if word.plain in STOP_WORDS or (len(word.parts) == 1 and word.parts[0] in _DECIDING):
            continue
        is_choice = at in choice or at >= aside or word.plain.isdigit()
        share = 0.5 if terms.is_unspaced(word.plain[0]) else 1 / math.sqrt(len(word.parts))
        for term in word.wholes if terms.is_unspaced(word.plain[0]) else word.parts:
            weight = share * (_CHOICE_WEIGHT if is_choice else 1) * foreign.get(term, 1)
            weights[term] = max(weights.get(term, 0), weight)
    return {term: weight for term, weight in weights.items() if weight}


def _choice(words: list[str]) -> range:
    """Where a title names what was chosen: "Use X for Y", or "Y is kept in X"."""
    if words and words[0] in _CHOOSING and "for" in words:
        return range(words.index("for"))
    starts = [at for at, word in enumerate(words) if at and word in _BEFORE_CHOICE]
    return range(starts[-1], len(words)) if starts and len(words) - starts[-1] <= 5 else range(0)
