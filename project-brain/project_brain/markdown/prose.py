"""The part of a note that is prose: everything but code and comments."""

from __future__ import annotations

import re
from bisect import bisect_right

from project_brain.markdown import commonmark

_OPENER = re.compile(r"\\[`<%]|`+|<!--|%%")


def blank(text: str) -> str:
    """Spaces of the same length, with the line breaks kept, so that offsets still hold."""
    return "\n".join(" " * len(line) for line in text.split("\n"))


def hidden_spans(text: str, start: int = 0) -> list[tuple[int, int, str]]:
    """Where the `code` blocks, inline `span`s and `comment`s are, in order."""
    spans: list[tuple[int, int, str]] = []
    has_closer = {"-->": True, "%%": True}
    position = start
    for block in commonmark.blocks(text, start):
        if block.end <= position:
            continue
        position = max(position, block.start)
        if block.kind == "code":
            spans.append((position, block.end, "code"))
            continue
        runs: dict[int, list[int]] = {}
        for run in re.compile("`+").finditer(text, position, block.end):
            runs.setdefault(len(run[0]), []).append(run.start())
        while opener := _OPENER.search(text, position, block.end):
            position = opener.end()
            if opener[0][0] == "`":
                same_length = runs.get(len(opener[0]), [])
                following = bisect_right(same_length, opener.start())
                if following < len(same_length):
                    position = same_length[following] + len(opener[0])
                    spans.append((opener.start(), position, "span"))
            elif opener[0][0] != "\\":
                closer = "%%" if opener[0] == "%%" else "-->"
                close = text.find(closer, position) if has_closer[closer] else -1
                has_closer[closer] = close >= 0
                if close >= 0:
                    position = close + len(closer)
                    spans.append((opener.start(), position, "comment"))
    return spans


def visible(text: str, start: int = 0, keep: str = "") -> str:
    """The text with code, comments and all before `start` blanked out, but for one kind to `keep`."""
    pieces, position = [blank(text[:start])], start
    for begin, end, _ in (span for span in hidden_spans(text, start) if span[2] != keep):
        pieces += [text[position:begin], blank(text[begin:end])]
        position = end
    return "".join(pieces) + text[position:]


def code_spans(text: str, start: int = 0) -> list[tuple[int, str]]:
    """The offset and content of each piece of inline code."""
    spans = hidden_spans(text, start)
    return [
        (begin, text[begin:end].strip("`").strip()) for begin, end, kind in spans if kind == "span"
    ]
