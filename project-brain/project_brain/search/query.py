"""Read any text as a query. Nothing in it is an operator but a pair of double quotes."""

from __future__ import annotations

from project_brain.search import terms
from project_brain.search.english import STOP_WORDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.search.terms import Word

_LONGEST = 20_000
# An identifier counts about as much as a word and a half, shared between its parts and its whole.
_PART, _WHOLE = 0.6, 0.4
# A run of Chinese or Japanese this long is a sentence, in which one character may be a word.
_SENTENCE_CHARACTERS, _CHARACTER = 5, 0.3
# Each repeat of a word adds less than the last, as BM25's k3 has it.
_REPEAT_SATURATION = 4
_NUMBERED_PARTS = 3
# With more words than this outside them, quotes belong to pasted text and are not a demand.
_WORDS_BESIDE_A_DEMAND = 3


class Query:
    """`phrases` are the terms of each quotation, and `weights` say how much each term matters."""

    def __init__(self, text: str) -> None:
        self.text = text[:_LONGEST]
        pieces = self.text.replace("“", '"').replace("”", '"').split('"')
        stretches = [terms.words(piece) for piece in pieces]
        quoted = stretches[1:-1:2]
        self.words = [word for stretch in stretches for word in stretch]
        self.phrases = [[t for word in words for t in word.terms] for words in quoted if words]
        self.unquoted = len(self.words) - sum(map(len, quoted))
        self.demands_phrases = bool(self.phrases) and self.unquoted <= _WORDS_BESIDE_A_DEMAND
        self.telling = [word for word in self.words if word.plain not in STOP_WORDS] or self.words
        # Filled in from the index: the terms that two neighbours make when written as one.
        self.joined: dict[str, tuple[Word, Word]] = {}
        self._parted: list[Word] = []

    def weights(self) -> dict[str, float]:
        shares: dict[str, list[float]] = {}
        for word in self.telling:
            for term, share in _shares(word):
                shares.setdefault(term, []).append(share)
        k = _REPEAT_SATURATION
        return {t: sum(s) * (k + 1) / (sum(s) / max(s) + k) for t, s in shares.items()}

    def inseparable(self) -> list[list[str]]:
        """The parts of words such as `sha256`, which say nothing in a note that lacks the rest."""
        bound = [word for word in self.telling if _is_numbered(word)] + self._parted
        free = {term for word in self.telling if word not in bound for term in word.parts}
        return [word.parts for word in bound if free.isdisjoint(word.parts)]

    def neighbours(self) -> list[tuple[str, str]]:
        """Pairs of terms that follow each other, stop words aside."""
        return _pairs([term for word in self.telling for term in _in_order(word)])

    def wording(self) -> list[tuple[str, str]]:
        """Pairs of terms that follow each other as typed."""
        return _pairs([term for word in self.words for term in word.parts])

    def respell(self, word: Word, spelling: str) -> None:
        """The spelling may be two words, which a note then needs both of."""
        (known,) = terms.words(spelling.replace(" ", "_"))
        self._parted += [word] if " " in spelling else []
        word.parts, word.wholes, word.terms = known.parts, known.wholes, known.terms


def _shares(word: Word) -> list[tuple[str, float]]:
    if not word.wholes:
        return [(word.parts[0], 1)]
    if terms.is_unspaced(word.plain[0]):
        characters = word.parts if len(word.parts) >= _SENTENCE_CHARACTERS else []
        return [(pair, 1.0) for pair in word.wholes] + [(one, _CHARACTER) for one in characters]
    return [(word.wholes[0], _WHOLE)] + [(part, _PART) for part in word.parts]


def _is_numbered(word: Word) -> bool:
    return 1 < len(word.parts) <= _NUMBERED_PARTS and any(map(str.isdigit, word.parts))


def _in_order(word: Word) -> list[str]:
    return word.wholes if word.wholes and terms.is_unspaced(word.plain[0]) else word.parts


def _pairs(sequence: list[str]) -> list[tuple[str, str]]:
    return [pair for pair in dict.fromkeys(zip(sequence, sequence[1:])) if pair[0] != pair[1]]
