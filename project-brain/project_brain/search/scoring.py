"""Score notes: all of them by BM25, then the best few by how the query's terms lie in them."""

from __future__ import annotations

from functools import lru_cache
from itertools import compress
from math import log

from project_brain.search import word_positions
from project_brain.search.english import TITLE_FILLER
from project_brain.search.index import BLOCK_BITS, frequency, holders, unpack_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from project_brain.search.index import IndexedNote, Postings, TextIndex
    from project_brain.search.query import Query

_K1, _B = 1.2, 0.75
_MOST_TERMS = 150
# What each kind of evidence adds, beside a weight of 1 for BM25.
_PASSAGE, _TITLE, _ADJACENT, _NEAR, _WORDING, _QUOTED = 0.5, 0.6, 0.3, 0.4, 0.2, 0.5
_NEAR_TERMS = 4
_PAIRS_IN_A_NAME = 3
_FILLER = word_positions.of(TITLE_FILLER)


def rarity(holding: int, notes: int) -> float:
    """An idf that stays above zero, so that a common word still counts in a brain of ten notes."""
    return log(1 + (max(notes - holding, 0) + 0.5) / (holding + 0.5))


@lru_cache(maxsize=1)
def _impacts(mean_length: float) -> list[float]:
    """What BM25 makes of each shape, or 0 until that is needed. Far fewer occur than postings.

    A server's queries share the table until the notes change.
    """
    return [0.0] * (1 << 16)


class Scorer:
    def __init__(self, index: TextIndex, query: Query, discounts: dict[str, float]) -> None:
        self.notes, self._mean_length = index.size()
        self._query = query
        self._postings: dict[str, Postings] = {}
        weights = {}
        for term, weight in query.weights().items():
            self._postings[term] = index.postings(term)
            if holding := frequency(self._postings[term]):
                weights[term] = weight * discounts.get(term, 1) * rarity(holding, self.notes)
        self._restricted = self._restrictions()
        for whole, pair in query.joined.items():
            if whole not in weights:
                weights.update(self._as_one_word(index, whole, [w.parts[0] for w in pair]))
        heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:_MOST_TERMS]
        self._term_weights = {term: weights[term] for term in heaviest}
        self._weights = {word_positions.code(term): weights[term] for term in reversed(heaviest)}
        self._neighbours = [
            pair for pair in map(word_positions.of, query.neighbours()) if self._known(pair) == 2
        ]
        # A term beside a stop word, as typed, tells a quoted error line from a paraphrase of it.
        beside = (
            pair for pair in map(word_positions.of, query.wording()) if self._known(pair) == 1
        )
        self._wording = {pair: self._weight(pair) for pair in beside}
        self._phrases = list(map(word_positions.of, query.phrases))

    def _as_one_word(self, index: TextIndex, whole: str, halves: list[str]) -> dict[str, float]:
        """It counts only in notes that lack the halves, which an identifier would also have."""
        self._postings[whole] = index.postings(whole)
        holding = holders(self._postings[whole])
        first, second = (holders(self._postings.get(half, [])) for half in halves)
        self._restricted[whole] = holding - (first & second)
        return {whole: rarity(len(holding), self.notes)} if self._restricted[whole] else {}

    def _known(self, characters: str) -> int:
        return sum(character in self._weights for character in characters)

    def _weight(self, characters: str | set[str]) -> float:
        return sum(self._weights.get(character, 0) for character in sorted(characters))

    def bm25(self) -> dict[int, float]:
        """The score of every note that has a term of the query."""
        impacts, restricted = _impacts(self._mean_length), self._restricted
        blocks: dict[int, list[float]] = {}
        for term, weight in self._term_weights.items():
            for first, packed in self._postings[term]:
                block = blocks.get(first) or blocks.setdefault(first, [0.0] * (1 << BLOCK_BITS))
                postings: Iterable[tuple[int, int]] = zip(packed[::2], packed[1::2])
                if term in restricted:
                    postings = [p for p in postings if first + p[0] in restricted[term]]
                for place, shape in postings:
                    block[place] += weight * (impacts[shape] or self._first_impact(shape))
        scores: dict[int, float] = {}
        for first, block in blocks.items():
            scores.update(compress(enumerate(block, first), block))
        return scores

    def _first_impact(self, shape: int) -> float:
        count, length = unpack_shape(shape)
        impact = _saturated(count, _damping(length, self._mean_length))
        _impacts(self._mean_length)[shape] = impact
        return impact

    def _restrictions(self) -> dict[str, set[int]]:
        restricted: dict[str, set[int]] = {}
        for parts in self._query.inseparable():
            together = set.intersection(*(holders(self._postings[part]) for part in parts))
            for part in parts:
                restricted.setdefault(part, set()).update(together)
        return restricted

    def quotations_in(self, document: IndexedNote) -> list[str]:
        if not self._phrases:
            return []
        unwrapped = document.text.replace("\n", "")
        return [p for p in self._phrases if p in unwrapped or p in document.names]

    def read(self, document: IndexedNote) -> tuple[float, float, int]:
        """What a close look adds to the score; the query's weight in the best passage; its start."""
        text, weights = document.text, self._weights
        places = word_positions.Positions(text)
        # A title is the context of every passage, so its terms need not be repeated there.
        named = {character for character in weights if character in document.names}
        unnamed = [places[character] for character in weights if character not in named]
        passage, start = word_positions.best_passage(text, unnamed, weights)
        coverage = self._weight(named) + passage
        if start < 0:
            start = self._passage_below_title(document, [places[c] for c in named])
        bonus = (
            _PASSAGE * coverage
            + _TITLE * max(map(self._name_match, document.names.split("\n")))
            + self._closeness(document, places)
            + _WORDING * sum(weight for pair, weight in self._wording.items() if pair in text)
            + _QUOTED * sum(map(self._weight, self.quotations_in(document)))
        )
        return bonus, coverage, start

    def _passage_below_title(self, document: IndexedNote, places: list[list[int]]) -> int:
        """A page that opens with its title as a heading would otherwise have that as its snippet."""
        title, opening = document.names.partition("\n")[0] + "\n", document.text.lstrip("\n")
        end = document.text.index(title) + len(title) if opening.startswith(title) else 0
        below = ([at for at in found if at >= end] for found in places)
        return word_positions.best_passage(document.text, below, self._weights)[1]

    def _name_match(self, name: str) -> float:
        """The query's weight in a name, scaled by how much of the name that is."""
        distinct = set(name).difference(_FILLER) or set(name)
        shared = distinct & self._weights.keys()
        return self._weight(shared) * len(shared) / len(distinct) if shared else 0

    def _closeness(self, document: IndexedNote, places: word_positions.Positions) -> float:
        """BM25 of the query's pairs of neighbours: side by side, and near in either order."""
        text, names, weights = document.text, document.names, self._weights
        damping = _damping(len(text), self._mean_length)
        total = 0.0
        for pair in self._neighbours:
            common, rare = sorted(pair, key=weights.__getitem__)
            adjacent = _PAIRS_IN_A_NAME * (pair in names)
            near = _PAIRS_IN_A_NAME * (common in names and rare in names)
            for at in places[rare]:
                around = text[at - _NEAR_TERMS if at > _NEAR_TERMS else 0 : at + _NEAR_TERMS + 1]
                if common in around:
                    near += 1
                    adjacent += pair in around
            if near:
                share = _ADJACENT * _saturated(adjacent, damping) + _NEAR * _saturated(
                    near, damping
                )
                total += share * (weights[common] + weights[rare]) / 2
        return total


def _saturated(count: int, damping: float) -> float:
    return count * (_K1 + 1) / (count + damping)


def _damping(length: float, mean_length: float) -> float:
    return _K1 * (1 - _B + _B * length / mean_length)
