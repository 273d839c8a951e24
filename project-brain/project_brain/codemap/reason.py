"""A lead for a note: text that seems to say why, and the code that it is about."""

from __future__ import annotations

import re
from typing import Literal, TypedDict

from project_brain.base.secrets import redact
from project_brain.base.text import one_line
from project_brain.citations.languages import language_of
from project_brain.citations.source_file import WorkingTree
from project_brain.codemap.survey import is_own, is_test

_TEXT_LENGTH = 300
# Each wording with its weight. A text scores once for each that it has.
_WORDINGS = tuple(
    (re.compile(rf"\b(?:{words})\b", re.I), weight)
    for words, weight in (
        (r"hack(?:y|ish)?|work[- ]?arounds?|kludge|gotcha|beware|caution|careful|footgun", 3),
        (r"intentional(?:ly)?|deliberate(?:ly)?|on purpose|by design|we (?:chose|decided)", 3),
        (r"(?:do not|don't|never) (?:change|remove|re-?order|move|call|use|touch|rename|add)", 3),
        (r"do not|don't|never|warning|important", 0.5),
        (r"because|the reason|(?:this|that|which) is why|due to", 2),
        (
            r"otherwise|or else|would (?:otherwise|break|fail|cause|be)|causes?d?|led to|leads to",
            1.5,
        ),
        (r"to (?:avoid|prevent)|so that|in order to|prevents?|avoids?", 1.5),
        (r"instead of|rather than|trade-?off|alternatives?|unfortunately", 1),
        (r"must(?: not)?|cannot|can't|have to|has to|needs? to", 1),
        (r"race|deadlock|leaks?|overflow|quadratic|regression|broke|breaks|hangs?|panics?", 1.5),
        (r"security|vulnerabilit(?:y|ies)|injection|attacks?|cve-\d+|compatib\w+|for now", 1.5),
    )
)
_NOT_CODE = re.compile(
    r"\.(?:mdx?|markdown|min\.js|json|lock)$|(?:^|/)(?:_?examples?|docs?|\.github|\.brain)/", re.I
)
_SETTINGS = re.compile(
    r"(?:Dockerfile|Makefile|requirements[^/]*\.txt|\.(?:ya?ml|toml|cfg|ini|sql|tf))$"
)


class Reason(TypedDict):
    kind: Literal["revert", "commit", "comment"]
    commit: str | None
    date: str | None
    subject: str | None
    place: str | None
    text: str
    cite: list[str]


def weight(text: str) -> float:
    """How much a text reads like an explanation."""
    return sum(weight for wording, weight in _WORDINGS if wording.search(text))


def excerpt(text: str) -> str:
    """On one line and redacted. Of a long text, the part from just before its best sentence."""
    text = one_line(redact(text[:5000])[0])
    sentences = re.split(r"(?<=[.!?]) ", text)
    start = max(range(len(sentences)), key=lambda at: weight(sentences[at]))
    while start and len(" ".join(sentences[start - 1 :])) <= _TEXT_LENGTH:
        start -= 1
    if start and len(sentences[start - 1]) + len(sentences[start]) < _TEXT_LENGTH:
        start -= 1
    return ("… " if start else "") + one_line(" ".join(sentences[start:]), _TEXT_LENGTH)


def is_code(path: str) -> bool:
    """The project's own source or settings, and not its tests or prose."""
    if _NOT_CODE.search(path) or is_test(path) or not is_own(path) or not path.isprintable():
        return False
    return language_of(path) is not None or bool(_SETTINGS.search(path))


def declaration_at(tree: WorkingTree, path: str, line: int, longest: int = 0) -> str:
    """The innermost one, as a citation. Empty if the line is in none, or in a longer one."""
    source = tree.read_if_possible(path)
    holding = (
        d
        for d in (source.outline.everything if source and source.outline else ())
        if d.first_line <= line <= d.last_line and (not d.is_local or d.kind == "function")
    )
    inner = min(holding, key=lambda d: d.last_line - d.first_line, default=None)
    if inner is None or 0 < longest < inner.last_line - inner.first_line:
        return ""
    return f"{path}#{inner.name}"
