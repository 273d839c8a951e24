"""The few sentences of a document that stand for it in the brief and in a push.

An agent acts on them without opening the note, so they come only from a part whose heading or
label says what it is. Quoting nothing does less harm than quoting an option that was turned down.
"""

from __future__ import annotations

import re

from project_brain.base.text import one_line
from project_brain.importers import labels
from project_brain.markdown import commonmark, sections

NOT_CHOSEN = re.compile(
    r"(?i)\b(?:op[tz]ions?|alternativ\w*|pros\b|cons\b|examples?|considered|rejected|discarded"
    r"|non.?goals?|out of scope|attempts?|tried|(?:didn.t|did not|doesn.t) work|why not)\b"
)
_LENGTH = 300
_SHORT = 60
_MOST_BLOCKS = 50
_NOT_PROSE = re.compile(r"\s*(?:\||\[?!\[|<|\[[^\]]*\]:|\{%|\[!\w+\]\s*$)|[\W_]*$")
_WEIGHS = re.compile(r"(?i)\b(?:options|alternatives|approaches|considered)\b|^\W*option \w\b")
_CHOOSES = re.compile(r"(?i)\b(?:chose|chosen|selected|adopt\w*|decided? (?:to|on)|(?:we )?will)\b")


def under(text: str, names: str) -> str | None:
    """The opening of the first part whose name fits the pattern; None if there is no such part."""
    shown = labels.shown(text)
    heading = re.compile(rf"(?i)[\W\d_]*(?:the |our )?(?:{names})(?: ?\([^()]*\))?\W*")
    named, kept, position = [], [], 0
    for at, section in enumerate(sections.sections(shown)):
        if section.start < position:
            continue
        if heading.fullmatch(section.title):
            named.append(section)
        elif at and NOT_CHOSEN.search(section.title):
            kept += [shown[position : section.start], "\n" * (section.end - section.start)]
            position = section.end
    shown = "".join(kept) + shown[position:]
    parts = (shown[section.body_start : section.end] for section in named)
    part = next(filter(str.strip, parts), "") or labels.passage(shown, names)
    return opening(part) if part else None


def opening(text: str) -> str:
    """Its first paragraph, with what that leads on to; nothing if it only lays out the options."""
    blocks = commonmark.blocks(text)[:_MOST_BLOCKS]
    prose = [b for b in blocks if b.kind == "paragraph" and not _NOT_PROSE.match(b.text)]
    chosen = [at for at, b in enumerate(prose) if re.match(r"(?i)\W*chosen option", b.text)]
    if not prose:
        return ""
    first, *rest = prose[chosen[0] if chosen else 0 :]
    if _WEIGHS.search(first.text) and not _CHOOSES.search(first.text):
        return ""
    said = [first.text]
    if len(first.text) < _SHORT or first.text.rstrip("* ").endswith((":", "because")):
        end = next((b.start for b in blocks if b.start > first.start and b not in prose), len(text))
        said += [b.text for b in rest[:2] if b.start < end and not NOT_CHOSEN.search(b.text[:30])]
    return one_line(labels.plain(" ".join(said)), _LENGTH)


def whole(text: str, title: str, length: int) -> str:
    """All of a short document's prose on one line, with its headings as labels."""
    said = [
        block.text.rstrip(": ") + ":" if block.kind == "heading" else block.text
        for block in commonmark.blocks(labels.shown(text[: length * 20]))
        if block.kind in ("heading", "paragraph") and not _NOT_PROSE.match(block.text)
        if labels.plain(block.text) != title
    ]
    stopped = (part if part[-1] in ".:!?。" else part + ";" for part in said)
    return one_line(labels.plain(" ".join(stopped)).rstrip(";"), length)
