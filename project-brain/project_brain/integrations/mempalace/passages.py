"""A note as drawers: whole paragraphs under one heading, short enough not to be cut mid-word."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from project_brain.base.secrets import redact
from project_brain.base.text import digest_text, one_line, printable
from project_brain.markdown import commonmark
from project_brain.notes.kinds import kind_of
from project_brain.notes.note import Note

# MemPalace cuts anything longer at fixed offsets.
DRAWER_LENGTH = 800
_SHORTEST_BUDGET = 200
_PROSE_FIELDS = ("summary", "description", "purpose", "next", "blocked")
_FENCED = re.compile(r"[^\n]*(?:```|~~~)")


class Passage(NamedTuple):
    """`content` is the drawer: the note's title, the `heading`, the `text`, and the note's path."""

    path: str
    room: str
    heading: str
    text: str
    content: str

    @property
    def digest(self) -> str:
        return digest_text(f"{self.room}\n{self.content}")


def of(note: Note) -> list[Passage]:
    if note.kind == "update" and not note.body.strip():
        return []
    title, room = _clean(note.title_and_summary()[0], 120), kind_of(note.kind).name
    passages = []
    for heading, paragraphs in _sections(note, title).items() or [("", [title])]:
        # The path makes the drawer unique: MemPalace keeps one drawer for equal text.
        before = f"{title}: {heading}\n" if heading else f"{title}\n"
        after = f"\n({printable(note.path)})"
        budget = max(DRAWER_LENGTH - len(before) - len(after), _SHORTEST_BUDGET)
        passages += [
            Passage(note.path, room, heading, text, before + text + after)
            for text in _packed(paragraphs, budget)
        ]
    return passages


def _clean(text: str, limit: int = 0) -> str:
    return one_line(redact(text)[0], limit)


def _sections(note: Note, title: str) -> dict[str, list[str]]:
    """The paragraphs under each heading. Fenced code stays out: source code is never mined."""
    from_header = [_clean(item) for key in _PROSE_FIELDS for item in note.get_list(key)]
    sections = {"": from_header} if from_header else {}
    body, heading = redact(note.body)[0], ""
    for block in commonmark.blocks(body):
        if block.kind == "heading":
            heading = one_line(block.text, 80)
            heading = "" if heading == title else heading
        elif block.kind != "code" or not _FENCED.match(body, block.start):
            sections.setdefault(heading, []).append(one_line(block.text))
    return sections


def _packed(paragraphs: list[str], budget: int) -> Iterator[str]:
    text = ""
    for paragraph in filter(None, paragraphs):
        for piece in textwrap.wrap(paragraph, budget) if len(paragraph) > budget else [paragraph]:
            if text and len(text) + 1 + len(piece) > budget:
                yield text
                text = ""
            text = f"{text}\n{piece}" if text else piece
    if text:
        yield text
