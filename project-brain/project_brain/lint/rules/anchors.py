"""The places in a note that a link's `#part` can name: headings, block ids and HTML anchors."""

from __future__ import annotations

import html
import os
import re
import unicodedata
from collections.abc import Iterator

from project_brain.base.text import one_line
from project_brain.lint.issue import ERROR, Issue
from project_brain.markdown import commonmark
from project_brain.notes.link_resolver import anchor_key
from project_brain.notes.note import Note

_BLOCK_ID = re.compile(r"(?m)(?:^|\s)(\^[A-Za-z0-9-]+)[ \t]*$")
_EXPLICIT_ID = re.compile(r"""<\w[^<>]{0,200}?\s(?:id|name)=["']?([^\s"'<>]+)|\{:? ?#([\w-]+)""")
_NOT_SHOWN = re.compile(
    r"!\[[^\[\]]*\]\([^()]*\)|(?<=\])(?:\([^()]*\)|\[[^\[\]]*\])|\[\[[^\[\]|]*\||\[\^\w+\]"
    r"|</?\w[^<>]*>|\{:? ?#[\w-]+ ?\}"
)
_HTML_HEADING = re.compile(r"(?is)<h[1-6]\b[^<>]*>(.{1,300}?)</h[1-6]>")
_MAY_HAVE_HEADINGS = re.compile(r"(?m)#[ \t]|[=-][ \t]*$")
# A browser or a code host supplies these: the top, lines, a text to find, and footnotes.
_SUPPLIED = re.compile(r"top$|readme$|L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?$|:~:|fn(?:ref)?[:-]?\d")
_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_SUGGESTED = 4


def of(note: Note) -> dict[str, str]:
    """Each as it is shown, by the key that a link to it has."""
    body = note.body
    anchors: dict[str, str] = {}
    repeats: dict[str, int] = {}
    texts = [h.text for h in commonmark.headings(body)] if _MAY_HAVE_HEADINGS.search(body) else []
    for text in texts + (_HTML_HEADING.findall(body) if "</h" in body else []):
        shown = html.unescape(_NOT_SHOWN.sub("", text)).strip()
        key = anchor_key(shown)
        repeats[key] = repeats.get(key, -1) + 1
        # GitHub numbers the second heading of a name 1, and so on.
        anchors[f"{key}{repeats[key] or ''}"] = anchors[anchor_key(text)] = shown
        if not key.isascii():  # Site generators drop accents.
            anchors[anchor_key(unicodedata.normalize("NFD", key).translate(_ACCENTS))] = shown
    for block_id in _BLOCK_ID.findall(body) if "^" in body else ():
        anchors[block_id.lower()] = block_id
    for in_tag, in_braces in _EXPLICIT_ID.findall(body) if "<" in body or "{" in body else ():
        anchors[anchor_key(in_tag or in_braces)] = in_tag or in_braces
    return anchors


def check(
    anchors: dict[str, str], anchor: str, path: str, source: str, line: int
) -> Iterator[Issue]:
    """The issue with a link from `source` to `path#anchor`, if there is one."""
    if anchor_key(anchor.removeprefix("user-content-")) in anchors or _SUPPLIED.match(anchor):
        return
    for part in anchor.split("#"):
        is_block = part.startswith("^")
        key = part.lower() if is_block else anchor_key(part)
        if key and key not in anchors:
            where = "This note" if path == source else path
            problem = f"{where} has no {'block' if is_block else 'heading'} {part!r}."
            yield Issue(ERROR, "wrong-heading", source, line, problem, _remedy(anchors, key))
            return


def _remedy(anchors: dict[str, str], key: str) -> str:
    """Offers those that begin most alike, which costs far less than a spelling comparison."""
    alike = sorted(anchors, key=lambda known: -len(os.path.commonprefix([known, key])))
    offered = list(dict.fromkeys(one_line(anchors[known], 60) for known in alike[:_SUGGESTED]))
    return (
        f"Correct what follows the #; it has {', '.join(offered)}." if offered else "Remove the #."
    )
