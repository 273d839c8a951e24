"""Comments that warn, or that say why the code is not the obvious thing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from project_brain.base import progress
from project_brain.base.text import one_line
from project_brain.citations.citation import Citation
from project_brain.citations.comments import HASH_LANGUAGES
from project_brain.citations.languages import language_of
from project_brain.citations.source_file import WorkingTree
from project_brain.codemap import reason
from project_brain.codemap.package_roots import text_of
from project_brain.codemap.reason import Reason

_WORTH_A_LOOK = 1.5
_MARKER_WEIGHT = 2
_FEWEST_WORDS = 5
# In a longer declaration, most changes would have nothing to do with the comment.
_LONGEST_CITED, _LINES_CITED = 80, 6
_LONGEST_FILE = 500_000
_OPENER = r"//+!?|/\*+|\*+(?=\s|/|$)|--(?=\s)"
_WITHOUT_HASH, _WITH_HASH = (re.compile(rf"\s*(?:{o})") for o in (_OPENER, _OPENER + "|#+"))
_TRAILING = re.compile(r"\s(?://|#) (?=[^\"'`]*$|(?:HACK|XXX|NOTE|WARNING)\b)")
_MARKER = re.compile(
    r"\b(?:HACK|XXX|WARNING|WARN|IMPORTANT|CAUTION|SAFETY|SECURITY|NOTE|NB|DO NOT|NEVER|FIXME)\b"
)
_NOT_A_REASON = re.compile(
    r"(?i)^todo\b|copyright|licen[sc]e|@(?:param|returns?|throws|deprecated)\b"
)
_GENERATED = re.compile(r"(?i)@generated|(?:code|auto-?|automatically )\s?generated|do not edit")


class Comment(NamedTuple):
    """`subject` is the line of code that it stands above or beside."""

    path: str
    line: int
    subject: int
    text: str


def ranked(tree: WorkingTree, paths: list[str]) -> list[Comment]:
    scored: dict[str, tuple[float, Comment]] = {}
    for path in progress.track("Reading comments", paths):
        text = text_of(tree, path)
        if len(text) > _LONGEST_FILE or _GENERATED.search(text[:300]):
            continue
        for comment in _comments(path, text):
            score = reason.weight(comment.text) + _MARKER_WEIGHT * bool(
                _MARKER.search(comment.text)
            )
            # A page of documentation has every wording somewhere.
            score /= max(1, len(comment.text) / 500)
            is_enough = score >= 2 * _WORTH_A_LOOK or comment.text.count(" ") >= _FEWEST_WORDS
            if score >= _WORTH_A_LOOK and is_enough and not _NOT_A_REASON.search(comment.text):
                scored.setdefault(comment.text, (score, comment))
    return [comment for _, comment in sorted(scored.values(), key=lambda pair: -pair[0])]


def _comments(path: str, text: str) -> Iterator[Comment]:
    """Each run of comment lines as one."""
    row = language_of(path)
    # Elsewhere a line that starts with # is code: a directive, an attribute or a private name.
    has_hash = row is None or row.name in (*HASH_LANGUAGES, "PHP", "Markdown")
    opener = _WITH_HASH if has_hash else _WITHOUT_HASH
    run: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        if opened := opener.match(line):
            run.append(line[opened.end() :].strip().removesuffix("*/").removeprefix("/"))
            continue
        if run:
            yield Comment(path, number - len(run), number, one_line(" ".join(run)))
            run = []
        if len(line) < 400 and (beside := _TRAILING.search(line)):
            yield Comment(path, number, number, one_line(line[beside.end() :]))


def placed(tree: WorkingTree, comment: Comment) -> Reason:
    path = comment.path
    named = (
        reason.declaration_at(tree, path, line, _LONGEST_CITED)
        for line in (comment.subject, comment.line)
    )
    following = text_of(tree, path).split("\n")[comment.subject - 1 :][:_LINES_CITED]
    count = len(list(takewhile(str.strip, following)))
    lines = Citation(path, lines=(comment.subject, comment.subject + count - 1)).written
    return {
        "kind": "comment",
        "commit": None,
        "date": None,
        "subject": None,
        "place": f"{path}:{comment.line}",
        "text": reason.excerpt(comment.text),
        "cite": [next(filter(None, named), lines if count else path)],
    }
