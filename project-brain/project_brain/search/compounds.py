"""Words that are written both as one and as two: `frontend`, `front-end` and `front end`."""

from __future__ import annotations

from project_brain.search import terms, word_positions
from project_brain.search.english import STOP_WORDS
from project_brain.search.index import holders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.search.index import TextIndex
    from project_brain.search.terms import Word

_PARTICLES = ("in", "on")  # The stop words that end a compound: log in, add on.
_MOST_WORDS = 40
_LONGEST_WORD = 30
_NOTES_LOOKED_AT = 50


def joined(index: TextIndex, words: list[Word]) -> dict[str, tuple[Word, Word]]:
    """The terms in the index that two neighbours in a query make together."""
    found = {}
    for first, second in zip(words[:_MOST_WORDS], words[1:]):
        if not (first.wholes or second.wholes) and _may_join(first.plain, second.plain):
            whole = terms.term(first.plain + second.plain)
            if whole != first.parts[0] and index.has(whole):
                found[whole] = (first, second)
    return found


def parted(index: TextIndex, word: str) -> str:
    """The word as two that stand side by side in some note. Empty if there are none."""
    for at in range(1, len(word) - 1) if len(word) <= _LONGEST_WORD else ():
        pair = terms.term(word[:at]), terms.term(word[at:])
        if _may_join(word[:at], word[at:]) and all(map(index.has, pair)):
            both = sorted(holders(index.postings(pair[0])) & holders(index.postings(pair[1])))
            together = word_positions.of(pair)
            for document in map(index.document, both[:_NOTES_LOOKED_AT]):
                if together in document.text or together in document.names:
                    return f"{word[:at]} {word[at:]}"
    return ""


def _may_join(first: str, second: str) -> bool:
    is_telling = first not in STOP_WORDS and (second not in STOP_WORDS or second in _PARTICLES)
    return is_telling and (first + second).isalpha()
