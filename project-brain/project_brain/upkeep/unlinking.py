"""Take the links to a removed note out of a page, and leave any words but its name."""

from __future__ import annotations

import re
from collections.abc import Callable

from project_brain.markdown import frontmatter, links
from project_brain.markdown.splice import Draft

_LABEL = re.compile(r"\[([^\[\]]*)\]\([ \t]*<?\Z")
_END = re.compile(r"""[^\n()"']*(?:"[^"\n]*"|'[^'\n]*')?[ \t]*\)""")
_BULLET = re.compile(r"[ \t]*(?:[-*+]|\d+[.)])[ \t]+")


def remove_links(
    draft: Draft, is_gone: Callable[[links.Link], bool], name: re.Pattern[str]
) -> None:
    """A list item that is only the link goes whole. Links in the header or by reference stay."""
    header = frontmatter.read(draft.text)
    limit = len(draft.text)
    for link in reversed(links.find(draft.text, header)):
        found = _span(draft.text, link) if link.start >= header.body_start else None
        if found is None or found[1] > limit or not is_gone(link):
            continue
        start, end, words = found
        line_start = draft.text.rfind("\n", 0, start) + 1
        rest, newline, _ = draft.text[end:].partition("\n")
        if _BULLET.fullmatch(draft.text, line_start, start) and not rest.strip():
            start, end, words = line_start, end + len(rest + newline), ""
        draft.replace(start, end, "a forgotten note" if name.search(words) else words)
        limit = start


def _span(text: str, link: links.Link) -> tuple[int, int, str] | None:
    """Where the whole link starts and ends, and the words that a reader sees in it."""
    if link.is_wiki:
        end = text.index("]]", link.end)
        label = text[link.end : end].partition("|")[2] or link.target.rpartition("/")[2]
        return link.start - 2 - link.embed, end + 2, "" if link.embed else label
    opening = _LABEL.search(text, max(0, link.start - 1000), link.start)
    closing = _END.match(text, link.end)
    if opening is None or closing is None:
        return None
    return opening.start() - link.embed, closing.end(), "" if link.embed else opening[1]
