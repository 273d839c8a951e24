"""What no file of a brain may hold: conflict markers and credentials."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator

from project_brain.base import secrets
from project_brain.lint.issue import ERROR, WARNING, Issue
from project_brain.markdown import prose

_MARKER = re.compile(r"(?m)^(?:<{7}(?: .*)?|>{7} [^>\n].*)$")
# Found by what stands beside them and not by their own form, so they may be examples.
_GUESSED_SECRETS = ("secret", "password", "token")


def check(path: str, text: str) -> Iterator[Issue]:
    yield from _conflicts(path, text)
    yield from credentials(path, text)


def lines_at(text: str, offsets: list[int]) -> list[int]:
    breaks = [match.start() for match in re.finditer("\n", text)] if offsets else []
    return [bisect_left(breaks, offset) + 1 for offset in offsets]


def _conflicts(path: str, text: str) -> Iterator[Issue]:
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return
    # Inside a code block they are taken for an example. Git is asked about real ones there.
    code = [(start, end) for start, end, kind in prose.hidden_spans(text) if kind == "code"]
    offsets, is_open = [], False
    for match in _MARKER.finditer(text):
        if not any(start <= match.start() < end for start, end in code):
            opens = match[0][0] == "<"
            if opens or not is_open:
                offsets.append(match.start())
            is_open = opens
    for line in lines_at(text, offsets):
        remedy = "Keep the right side, and delete the marker lines."
        yield Issue(ERROR, "conflict", path, line, "A merge left conflict markers here.", remedy)


def credentials(path: str, text: str) -> Iterator[Issue]:
    remedy = (
        "Remove it, and revoke it if it was ever committed. "
        f"If it is none, {secrets.HOW_TO_INSIST}."
    )
    for found, verb in zip(secrets.examine(text, doubts_stand_ins=True), ("looks like", "may be")):
        for (_, _, kind), line in zip(found, lines_at(text, [span[0] for span in found])):
            severity = WARNING if verb == "may be" or kind in _GUESSED_SECRETS else ERROR
            problem = f"This {verb} a credential ({kind})."
            yield Issue(severity, "credential", path, line, problem, remedy)
