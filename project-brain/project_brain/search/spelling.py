"""For a word that no note has, the nearest one that some note does."""

from __future__ import annotations

from project_brain.index.database import marks
from project_brain.search import terms
from project_brain.search.index import frequency

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.search.index import TextIndex

_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_LENGTH_FOR_TWO_SLIPS = 8


def nearest(index: TextIndex, word: str) -> str:
    """The fewest slips away, and then in the most notes. Empty if nothing is near."""
    allowed = 2 if len(word) >= _LENGTH_FOR_TWO_SLIPS else 1
    letters = set(word)
    ranked = []
    for known in _candidates(index, word, allowed):
        if len(letters.symmetric_difference(known)) <= 2 * allowed:
            slips = distance(word, known, allowed)
            if slips <= allowed and (notes := frequency(index.postings(terms.term(known)))):
                ranked.append((slips, -notes, known))
    return min(ranked)[2] if ranked else ""


def completion(index: TextIndex, start: str) -> str:
    """The word in the most notes that begins like this: `auth` for `authentication`."""
    longer = index.rows(
        "SELECT word FROM spellings WHERE word > ? AND word < ? ORDER BY length(word) LIMIT 50",
        (start, start + "\U0010ffff"),
    )
    notes = {known: frequency(index.postings(terms.term(known))) for (known,) in longer}
    return max(filter(notes.__getitem__, notes), key=notes.__getitem__, default="")


def _candidates(index: TextIndex, word: str, allowed: int) -> list[str]:
    """Words of about this length that start with its letter, or differ only at the start."""
    starts = [word[1:], word[1] + word[0] + word[2:]]
    starts += [letter + rest for letter in _LETTERS for rest in (word, word[1:])]
    rows = index.rows(
        "SELECT word FROM spellings WHERE word >= ? AND word < ? AND abs(length(word) - ?) <= ? "
        f"UNION ALL SELECT word FROM spellings WHERE word IN ({marks(len(starts))})",
        (word[0], chr(ord(word[0]) + 1), len(word), allowed, *starts),
    )
    return [known for (known,) in rows]


def distance(one: str, other: str, limit: int) -> int:
    """Letters added, dropped, changed or swapped with a neighbour; `limit + 1` if it is more."""
    same = 0
    for ours, theirs in zip(one, other):
        if ours != theirs:
            break
        same += 1
    one, other = one[same:], other[same:]
    if not one or not other or not limit:
        return min(max(len(one), len(other)), limit + 1)
    remainders = [(one[1:], other[1:]), (one[1:], other), (one, other[1:])]
    if one[:2] == other[1::-1]:
        remainders.append((one[2:], other[2:]))
    return 1 + min(distance(ours, theirs, limit - 1) for ours, theirs in remainders)
