"""A text as a string of one character a term, so that `str.find` gives a term's positions.

The character is a hash of the term. The postings say exactly which terms a note has, so a rare
collision can misplace a term within a note but never makes a note match.
"""

from __future__ import annotations

from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

CODEC = "utf-16-le"
_FIRST_CODE = 0x100
_CODES = 0xD800 - _FIRST_CODE
_PASSAGE_TERMS = 30


def code(term: str) -> str:
    return chr(_FIRST_CODE + crc32(term.encode()) % _CODES)


def of(terms: Iterable[str]) -> str:
    return "".join(map(code, terms))


class Positions(dict[str, list[int]]):
    """Where each character is in a sketch, found when first asked for."""

    def __init__(self, sketch: str) -> None:
        self._find = sketch.find

    def __missing__(self, character: str) -> list[int]:
        found = self[character] = []
        find, at = self._find, -1
        while (at := find(character, at + 1)) >= 0:
            found.append(at)
        return found


def best_passage(
    sketch: str, places: Iterable[list[int]], weights: dict[str, float]
) -> tuple[float, int]:
    """The most weight of distinct characters that one passage holds, and where the first is."""
    hits: list[int] = []
    everything = 0.0
    for found in filter(None, places):
        hits += found
        everything += weights[sketch[found[0]]]
    hits.sort()
    last_seen = dict.fromkeys(weights, -1)
    best, best_start, held, oldest = 0.0, -1, 0.0, 0
    for at in hits:
        while hits[oldest] <= at - _PASSAGE_TERMS:
            leaving = sketch[hits[oldest]]
            if last_seen[leaving] == hits[oldest]:
                last_seen[leaving] = -1
                held -= weights[leaving]
            oldest += 1
        character = sketch[at]
        is_new = last_seen[character] < 0
        last_seen[character] = at
        if is_new:
            held += weights[character]
            if held > best + 1e-9:
                best, best_start = held, hits[oldest]
                if best > everything - 1e-9:
                    break
    return best, best_start
