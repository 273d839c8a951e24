"""The forms in which the notes use each word, so that the page's search finds what ours does."""

from __future__ import annotations

import re
from collections.abc import Iterable

from project_brain.search import english, stemmer, terms

_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_LONGEST = 30


def describe(texts: Iterable[str]) -> dict[str, object]:
    """`forms` by their stem, and the tables with which stemmer.js stems a query's words."""
    chunks = {chunk for text in texts for chunk in text.split()}
    words = {piece.lower() for piece in _PIECE.findall(" ".join(chunks)) if len(piece) <= _LONGEST}
    forms: dict[str, list[str]] = {}
    for word in sorted(words):
        forms.setdefault(terms.term(word), []).append(word)
    return {"forms": forms, "usual": english.USUAL, "exceptions": stemmer.EXCEPTIONS}
