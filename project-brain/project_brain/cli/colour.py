"""Colour for plain replies: the same words, with the ones that matter picked out."""

from __future__ import annotations

import re

from project_brain.cli.screen import Screen, wrap

STATE_STYLES = {"fresh": "green", "moved": "blue", "changed": "yellow", "gone": "red"}
# Each pattern is searched for in a line; of two that overlap, the leftmost wins.
_COMMON = (
    (r"^ *(?:! )?(?:CITED CODE GONE|DISPUTED).*", "red"),
    (r"^ *(?:! |CITED CODE CHANGED).*", "yellow"),
    (r"cited code unchanged(?: since import)?", "green"),
    (r"`[^`]{1,300}`", "cyan"),
)
_HEADING = (r"^#{1,6} .*", "bold")
_DIFF = ((r"^ {2}(?:  )?\+.*", "green"), (r"^ {2}(?:  )?-.*", "red"), (r"^ {4}@@.*", "dim"))
RULES = {
    "help": ((r"^[A-Z][\w -]{1,15}:(?=$| project-brain)", "bold"), (r"^  \S+", "cyan"), *_COMMON),
    "brief": (_HEADING, (r"^</?project-brain-notes>$", "dim"), (r"^Blocked:$", "red"), *_COMMON),
    "branches": (_HEADING, *_COMMON),
    "check": ((r"^\S.*?\.md: .*", "bold"), *_DIFF, *_COMMON),
    "candidates": ((r"^\S+(?= \()", "bold"), (r"^  [A-Z][a-z ]+:", "dim"), *_COMMON),
    "usage": ((r"^[^ ].*conversations?$", "bold"), *_COMMON),
    "cautions": (*_DIFF, *_COMMON),
    "markdown": (_HEADING, _COMMON[-1]),
}


def tint(screen: Screen, text: str, subject: str = "") -> list[str]:
    rules = RULES.get(subject, _COMMON)
    pattern = re.compile("|".join(f"({source})" for source, _ in rules))
    lines = []
    for line in text.split("\n"):
        spans = [
            (m.start(), m.end(), rules[(m.lastindex or 1) - 1][1]) for m in pattern.finditer(line)
        ]
        lines.append(painted(screen, line, spans))
    return lines


def painted(screen: Screen, line: str, spans: list[tuple[int, int, str]], style: str = "") -> str:
    """The line in `style`, with each span in its own."""
    pieces, position = [], 0
    for start, end, own in spans:
        pieces += [screen.paint(line[position:start], style), screen.paint(line[start:end], own)]
        position = end
    return "".join(pieces) + screen.paint(line[position:], style)


def paragraph(screen: Screen, text: str, style: str = "", indent: int = 0) -> list[str]:
    return [" " * indent + screen.paint(line, style) for line in wrap(text, screen.width - indent)]
