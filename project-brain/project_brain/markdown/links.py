"""The links in a note: wikilinks, Markdown links, and quoted wikilinks in its header."""

from __future__ import annotations

import posixpath
import re
from collections import Counter

from project_brain.markdown import prose
from project_brain.markdown.frontmatter import Header

_WIKILINK = re.compile(r"(?<!\\)(!?)\[\[((?:[^\[\]\n]|\[[^\[\]\n]*\](?!\](?!\]))){1,500})\]\]")
_DESTINATION = r"(?:<([^<>\n]{1,1000})>|((?:[^\s()\\]|\\.|\([^\s()]{0,200}\)){1,1000}))"
_TITLE = r"""(?:[ \t]+(?:"[^"\n]{0,500}"|'[^'\n]{0,500}'))?[ \t]*"""
_INLINE = re.compile(rf"(?<!\\)\]\([ \t]*{_DESTINATION}{_TITLE}\)")
_DEFINITION = re.compile(
    rf"^ {{0,3}}\[(?!\^)([^\[\]\n]{{1,200}})\]:[ \t]*{_DESTINATION}{_TITLE}$", re.M
)
_LABEL = re.compile(r"\[([^\[\]\n]{1,200})\]")
_TABLE_RULE = r"(?m)^[> ]*(?=.*\|)\|? *:?-+:? *(?:\| *:?-+:? *)*\|? *$"
_EXTERNAL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")


class Link:
    """`start` and `end` bound the target as written, which is what a rewrite replaces."""

    __slots__ = ("anchor", "embed", "end", "is_wiki", "line", "start", "target")

    def __init__(self, target: str, anchor: str, start: int, end: int, is_wiki: bool) -> None:
        self.target = target
        self.anchor = anchor
        self.start = start
        self.end = end
        self.is_wiki = is_wiki
        self.embed = False
        self.line = 0


def find(text: str, header: Header) -> list[Link]:
    """Links to files, in order. Web addresses are not among them."""
    if "[" not in text:
        return []
    visible = prose.visible(text, header.body_start)
    links = [_wikilink(match, text) for match in _WIKILINK.finditer(visible)]
    quoted = _quoted_wikilinks(header.fields)
    for match in _WIKILINK.finditer(text, header.start, header.end):
        if match[0] in quoted:  # Unquoted, YAML reads it as a nested list.
            links.append(_wikilink(match, text))
    for match in _INLINE.finditer(visible):
        opening = _opening_bracket(visible, match.start())
        link = _markdown_link(match) if opening >= 0 else None
        if link:
            link.embed = visible[opening - 1 : opening] == "!"
            links.append(link)
    labels = Counter(_LABEL.findall(visible.lower()) if "]:" in visible else ())
    for match in _DEFINITION.finditer(visible):
        link = _markdown_link(match)
        if link and labels[match[1].lower()] > 1:
            links.append(link)
    links.sort(key=lambda link: link.start)
    line, counted = 1, 0
    for link in links:
        link.line = line = line + text.count("\n", counted, link.start)
        counted = link.start
    return links


def relative(path: str, source: str) -> str:
    """The target of a Markdown link to `path`, in the file `source`."""
    from urllib.parse import quote

    return quote(posixpath.relpath("/" + path, "/" + posixpath.dirname(source)))


def alias_mark(text: str, link: Link) -> str:
    """What goes before the text of a wikilink. In a table a bare pipe would end the cell."""
    line = text[text.rfind("\n", 0, link.start) + 1 : link.start]
    return "\\|" if line.lstrip(" \t>").startswith("|") or _in_table(text, link.start) else "|"


def _in_table(text: str, position: int) -> bool:
    """Whether a table's rule is on the next line, or above with no blank line between."""
    below = text.find("\n", position) + 1 or len(text)
    if text.find("|", text.rfind("\n", 0, position) + 1, below) < 0:
        return False  # Or each link of a long list would read all of the list.
    start, end = text.rfind("\n\n", 0, position) + 1, text.find("\n", below)
    return bool(re.search(_TABLE_RULE, text[start : end if end >= 0 else None]))


def _quoted_wikilinks(value: object) -> set[str]:
    if isinstance(value, str):
        return {match[0] for match in _WIKILINK.finditer(value)}
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return set().union(*map(_quoted_wikilinks, inner))


def _opening_bracket(text: str, close: int) -> int:
    depth = 0
    for position in range(close - 1, max(close - 1000, -1), -1):
        if text[position] in "[]" and text[position - 1 : position] != "\\":
            depth += 1 if text[position] == "]" else -1
            if depth < 0:
                return position
    return -1


def _wikilink(match: re.Match[str], text: str) -> Link:
    inner = text[match.start(2) : match.end(2)]
    destination, pipe, _ = inner.partition("|")
    written, _, anchor = (destination.removesuffix("\\") if pipe else destination).partition("#")
    link = Link(
        written.strip(), anchor.strip(), match.start(2), match.start(2) + len(written), True
    )
    link.embed = bool(match[1])
    return link


def _markdown_link(match: re.Match[str]) -> Link | None:
    group = match.lastindex or 0
    if _EXTERNAL.match(match[group]):
        return None
    written, _, anchor = match[group].partition("#")
    target = _unquoted(re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", written).partition("?")[0])
    start = match.start(group)
    return Link(target, _unquoted(anchor), start, start + len(written), False)


def _unquoted(text: str) -> str:
    if "%" not in text:
        return text  # The brief reads the hub's links, and a hook cannot afford urllib.
    from urllib.parse import unquote

    return unquote(text)
