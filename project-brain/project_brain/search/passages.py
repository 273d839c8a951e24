"""A prompt, a plan or a log as the passages that are each compared with a note."""

from __future__ import annotations

import re

from project_brain.search import function_words, terms
from project_brain.search.english import STOP_WORDS
from project_brain.search.everyday_words import TALK

# Up to this many characters, a text is about one thing. A longer one is read by the line.
_ONE_PASSAGE = 400
_MOST_PASSAGES = 300
_SENTENCE_END = r"(?<=[a-z)`][.?!]) "
# In backticks, after a dot, called or assigned, in capitals, or capitalised in mid-sentence.
_AS_CODE = re.compile(
    r"`[^`\n]{1,80}`|(?<=\.)[A-Za-z_]\w*|\b\w+(?=[(=])|\b[A-Z]{2,}\b|(?<=[a-z,] )[A-Z]\w+"
)
_ERROR_NAME = re.compile(
    r"\b(?:E[A-Z]{4,}|[A-Z]+(?:_[A-Z]+){2,}|[A-Z]{2,}\d{3,}|\w+(?:Error|Exception))\b"
)
_NO_DIGITS = dict.fromkeys(range(48, 58))


class PromptPassage:
    """`words` and `names` map a term to its spelling. A name has `parts`, as `sign_token` does."""

    def __init__(self, text: str) -> None:
        marked = terms.words(" ".join(_AS_CODE.findall(text)))
        self.as_code = {word.terms[0] for word in marked if word.plain not in STOP_WORDS}
        self.errors = {word.terms[0] for word in terms.words(" ".join(_ERROR_NAME.findall(text)))}
        self.foreign = function_words.weights(text)
        self.words: dict[str, str] = {}
        self.names: dict[str, str] = {}
        self.parts: dict[str, str] = {}
        self.wording: list[str] = []
        telling: list[str] = []
        for word in terms.words(text):
            self.wording += word.parts
            if terms.is_unspaced(word.plain[0]):
                # Pairs of characters stand for words. Every other one, since they overlap.
                self.words.update((pair, pair) for pair in word.wholes[::2])
                self.parts.update((pair, pair) for pair in word.wholes[1::2])
            elif word.wholes:
                self.names[word.wholes[0]] = word.plain
                self.parts.update((p, p) for p in word.parts if p[1:] and p not in TALK)
                telling.append(word.wholes[0])
            elif word.plain[1:] and (word.plain not in TALK or word.terms[0] in self.as_code):
                self.words[word.terms[0]] = word.plain
                telling.append(word.terms[0])
        self.parts = {part: part for part in self.parts if part not in self.words}
        self.pairs = {pair for pair in zip(telling, telling[1:]) if pair[0] != pair[1]}
        self.terms = [*self.words, *self.names, *self.parts]


def of(text: str) -> list[PromptPassage]:
    """In the text's order."""
    return by_line([text] if len(text) <= _ONE_PASSAGE else text.split("\n"))


def by_line(lines: list[str]) -> list[PromptPassage]:
    """Lines that differ only in their numbers count once. Of too many, the least repetitive stay."""
    pieces = (piece for line in lines for piece in _pieces(line))
    distinct = list({piece.translate(_NO_DIGITS).strip(): piece for piece in pieces}.values())
    if len(distinct) > _MOST_PASSAGES:
        distinct = _most_unusual(distinct)
    return [passage for passage in map(PromptPassage, distinct) if passage.terms]


def _pieces(line: str) -> list[str]:
    sentences = [line] if len(line) <= _ONE_PASSAGE else re.split(_SENTENCE_END, line)
    return [s[at : at + _ONE_PASSAGE] for s in sentences for at in range(0, len(s), _ONE_PASSAGE)]


def _most_unusual(lines: list[str]) -> list[str]:
    """A request is at one end of what was pasted, and a log's news is in words that it seldom uses."""
    words = [{chunk for chunk in terms.chunks(line) if chunk.isalpha()} for line in lines]
    counts: dict[bytes, int] = {}
    for word in (word for each in words for word in each):
        counts[word] = counts.get(word, 0) + 1
    end = _MOST_PASSAGES // 10
    middle = sorted(
        range(end, len(lines) - end), key=lambda at: -sum(1 / counts[w] for w in words[at])
    )
    return [*lines[:end], *(lines[at] for at in middle[: _MOST_PASSAGES - 2 * end]), *lines[-end:]]
