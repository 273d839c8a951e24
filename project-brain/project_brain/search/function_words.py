"""Tell articles and pronouns from words that say something, in a language that we have no list for.

In any language the commonest words are the shortest, and are in most of the notes written in it.
"""

from __future__ import annotations

import re
from math import log

from project_brain.search import terms
from project_brain.search.everyday_words import TALK, TRADE

_ENGLISH = TALK | TRADE
_FEWEST_WORDS = 4
# By a word's length. Longer ones count in full.
_WEIGHTS = (0.0, 0.0, 0.0, 0.0, 0.0, 0.45, 0.45)
# A name, or a German noun.
_CAPITALISED = r"(?<=[\w,] )[^\W_a-zß-ÿа-я]\w+|\b[A-Z]{2,}\b|`[^`\n]+`"


def is_foreign(words: list[terms.Word]) -> bool:
    """Whether this is prose in a language other than English that puts spaces between its words."""
    plain = [w.plain for w in words if w.plain.isalpha() and not terms.is_unspaced(w.plain[0])]
    unknown = [word for word in plain if word not in _ENGLISH]
    has_particles = any(len(word) <= 3 for word in unknown) or len(unknown) == len(plain)
    return len(plain) >= _FEWEST_WORDS and len(unknown) > len(plain) * 0.75 and has_particles


def weights(text: str) -> dict[str, float]:
    """For each word of a foreign text, by its term, how much its form lets it say. Empty for English."""
    words = terms.words(text)
    if not is_foreign(words):
        return {}
    names = set(terms.of(" ".join(re.findall(_CAPITALISED, text))))
    spaced = (w for w in words if w.plain.isalpha() and not w.wholes)
    return {
        word.terms[0]: 1 if word.terms[0] in names else (*_WEIGHTS, 1)[min(len(word.plain), 7)]
        for word in spaced
    }


def rarity_in_language(holding: int, notes: int) -> float:
    """From 1 for a word that one note has, to 0 for one that all `notes` in its language have."""
    return 1 - log(max(holding, 1)) / log(max(notes, holding, 3))
