"""What a note says, as the words that its code might share.

Pins hold marks of these words. A change here makes the next edit of some cited code a high concern.
"""

from __future__ import annotations

import re
from functools import lru_cache

from project_brain.search.stemmer import stem

_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^\W\x00-\x7f]+")
_NAME = re.compile(r"#?\w+")
_IN_BACKTICKS = re.compile(r"`([^`\n]+)`")
# Words of any sentence, then words of any function.
_COMMON = frozenset(
    """a about after again all also am an and any are as at be because been before being both but
    by can could did do does during each for from had has have here how if in into is it its just
    may might more most much must no nor not of on or other our own same should so some such than
    that the their them then there these they this those through to too until us very was we were
    what when where whether which while who why will with would you your
    class const def else false final func function get int let new nil none null private public
    return self set static str string true var void""".split()
)
_NUMBERS = {
    word: str(number)
    for number, word in enumerate("two three four five six seven eight nine ten".split(), 2)
}
_ABOUT_TYPES = re.compile(r"(?i)\bannotat|\btype[ -]?(?:hint|check|signature)|\bmypy\b|\bpyright\b")
_TITLE_WEIGHT = 1.5


@lru_cache(maxsize=20_000)
def stems(text: str) -> frozenset[str]:
    """Of prose or code alike: `maxRetries` and "retry" share one."""
    parts = (_NUMBERS.get(part, part) for part in map(str.lower, _PART.findall(text)))
    return frozenset(
        stem(part) for part in parts if part not in _COMMON and (len(part) > 1 or part.isdigit())
    )


class NoteWords:
    """`text` is a note's title, and then its body."""

    def __init__(self, text: str) -> None:
        title = text.partition("\n")[0]
        self.weights = dict.fromkeys(stems(text), 1.0) | dict.fromkeys(stems(title), _TITLE_WEIGHT)
        self.names = frozenset(_NAME.findall(text))  # Exactly as they are spelt.
        self.code_names = frozenset(_NAME.findall(" ".join(_IN_BACKTICKS.findall(text))))
        self.compounds = frozenset(name for name in self.names if len(_PART.findall(name)) > 1)
        self.is_about_types = bool(_ABOUT_TYPES.search(text))

    def spelling(self, word: str) -> str:
        """A word of the note that has this stem."""
        names: list[str] = sorted(name for name in self.names if word in stems(name))
        return min(names, key=len, default=word)
