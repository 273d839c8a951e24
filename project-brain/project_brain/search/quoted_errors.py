"""Whether a note quotes, between quotation marks or backticks, what a command has printed."""

from __future__ import annotations

import re

from project_brain.search.english import STOP_WORDS

_QUOTE = (
    r'"([^"\n]{10,300})"|“([^”\n]{10,300})”|`([^`\n]{10,300})`|(?<!\w)\'([^\'\n]{10,300})\'(?!\w)'
)
_PLACEHOLDER = r"<[^<>]*>|\b[A-Z]\b"
_FEWEST_WORDS = 3
_MOST_LINES = 2000


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


def _spaced(words: list[str]) -> str:
    return f" {' '.join(words)} "


class Output:
    """The lines that a failed command printed."""

    def __init__(self, lines: list[str]) -> None:
        kept = lines[: _MOST_LINES // 2] + lines[_MOST_LINES // 2 :][-_MOST_LINES // 2 :]
        self._lines = [_words(line[:1000]) for line in dict.fromkeys(kept)]
        self._all = {word for line in self._lines for word in line}

    def is_quoted_in(self, note: str) -> bool:
        """A quote's words must be in one line and in order. The error may have names between them.

        One that is half small words, as "too many open files" is, must be there word for word.
        """
        for found in map("".join, re.findall(_QUOTE, note)):
            quote = _words(re.sub(_PLACEHOLDER, " ", found))
            if " " not in found or len(quote) < _FEWEST_WORDS or not self._all.issuperset(quote):
                continue
            telling = len(set(quote) - STOP_WORDS)
            if telling >= _FEWEST_WORDS:
                if any(all(word in rest for word in quote) for rest in map(iter, self._lines)):
                    return True
            elif telling > 1 and any(_spaced(quote) in _spaced(line) for line in self._lines):
                return True
        return False
