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


class Output:
    """The lines that a failed command printed."""

    def __init__(self, lines: list[str]) -> None:
        kept = lines[: _MOST_LINES // 2] + lines[_MOST_LINES // 2 :][-_MOST_LINES // 2 :]
        self._lines = [_words(line[:1000]) for line in dict.fromkeys(kept)]
        self._all = {word for line in self._lines for word in line}

    def is_quoted_in(self, note: str) -> bool:
        """A quote's words must be in one line and in order. The error may have names between them."""
        for found in re.findall(_QUOTE, note):
            quote = _words(re.sub(_PLACEHOLDER, " ", "".join(found)))
            is_telling = " " in "".join(found) and len(set(quote) - STOP_WORDS) >= _FEWEST_WORDS
            if is_telling and self._all.issuperset(quote):
                if any(all(word in rest for word in quote) for rest in map(iter, self._lines)):
                    return True
        return False
