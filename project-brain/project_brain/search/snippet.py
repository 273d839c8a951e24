"""The passage of a note that matched, and the heading above it."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.base.text import decode, one_line
from project_brain.search import searched_text, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain
    from project_brain.search.index import IndexedNote

_LENGTH = 280
_LEAD = 70
_HEADING_LENGTH = 80
_FOLLOWING_LINES = 12
# What a heading, an underline or a fence can start with.
_MARKS = frozenset("#=-`~ ")


def around(brain: Brain, entry: Entry, document: IndexedNote, position: int) -> tuple[str, str]:
    """The snippet and heading for a position in the note's sketch; for none, its summary."""
    summary = one_line(entry.summary or entry.title, _LENGTH), ""
    if position < 0:
        return summary
    try:
        data = files.read_bytes(os.path.join(brain.folder, entry.path))
    except OSError:
        return summary
    number = document.text.count("\n", 0, position)
    whole = decode(data)
    body = whole[document.body_start :]
    if entry.has_credential:
        from project_brain.base.secrets import redact_within

        body = redact_within(whole, document.body_start, len(whole))
    lines = body.split("\n", number + _FOLLOWING_LINES)
    terms_before = position - document.text.rfind("\n", 0, position) - 1
    if number >= len(lines):
        header = searched_text.header_lines(entry.path, entry.fields)[number - len(lines) :]
        if not header or header[0][0] == "file":
            return summary
        return _excerpt(header[0][1], terms_before, []), one_line(header[0][0], _HEADING_LENGTH)
    heading, heading_line = _heading_above(lines, number)
    following = lines[number + 1 : number + _FOLLOWING_LINES]
    line = "" if heading_line == number else lines[number]
    if line[:1].islower() and number - 1 > heading_line and lines[number - 1][:1].isalpha():
        # Wrapped prose: the sentence began above.
        terms_before += len(terms.of(lines[number - 1]))
        line = f"{lines[number - 1]} {line}"
    text = _excerpt(line, terms_before, following)
    heading = one_line(heading, _HEADING_LENGTH) if heading != entry.title else ""
    return text or summary[0], heading


def _excerpt(line: str, terms_before: int, following: list[str]) -> str:
    """From a little before a term of `line`, up to the next heading at most."""
    line = " ".join(line.split())
    offset = _offset(line, terms_before)
    start = max(offset - _LEAD, 0)
    sentence = line.rfind(". ", start, offset)
    if sentence >= 0:
        opening, start = "", sentence + 2
    else:
        opening, start = ("…", line.find(" ", start, offset) + 1 or start) if start else ("", 0)
    pieces = [opening + line[start : start + 2 * _LENGTH]]
    for later in following:
        if sum(map(len, pieces)) > _LENGTH or _atx_heading(later):
            break
        pieces += [later[:_LENGTH]] if later.strip("=-`~ ") else []
    return one_line(" ".join(pieces)[: 3 * _LENGTH], _LENGTH)


def _offset(line: str, terms_before: int) -> int:
    offset = 0
    for piece in line.split(" "):
        bare = piece.strip("\\.,:;()*`")
        is_plain = bare.isascii() and bare.isalpha() and (bare[1:].islower() or bare.isupper())
        count = 1 if is_plain else len(terms.of(piece))
        if count > terms_before:
            # Only a piece of an unspaced script, or an address, is long enough to start inside.
            return offset + (len(piece) * terms_before // count if len(piece) > _LEAD else 0)
        terms_before -= count
        offset += len(piece) + 1
    return 0


def _heading_above(lines: list[str], number: int) -> tuple[str, int]:
    """Its text and line. A look at line starts: parsing ten long pages would double a search."""
    found, fence = ("", -1), ""
    for at, line in enumerate(lines[: number + 2]):
        if line[:1] not in _MARKS:
            continue
        mark = line.lstrip()[:3]
        if mark in ("```", "~~~") and fence in ("", mark):
            fence = "" if fence else mark
        elif fence:
            continue
        elif mark[:1] == "#" and at <= number and (text := _atx_heading(line)):
            found = text, at
        elif (
            mark in ("===", "---") and at and lines[at - 1][:1].isalnum() and not line.strip("=- ")
        ):
            found = lines[at - 1].strip(), at - 1
    return found


def _atx_heading(line: str) -> str:
    marks, _, text = line.partition(" ")
    if not 0 < len(marks) <= 6 or marks.strip("#"):
        return ""
    text = text.partition("<a ")[0].strip()
    return text.rstrip("#").rstrip() if text.rstrip("#").endswith(" ") else text
