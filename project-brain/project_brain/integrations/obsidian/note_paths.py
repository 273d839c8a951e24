"""Where each file of the brain goes in the vault, and how a link gets there."""

from __future__ import annotations

import pathlib
import posixpath
import re
from urllib.parse import quote

from project_brain.base.text import fold
from project_brain.index.catalog import Catalog
from project_brain.index.entry import Entry
from project_brain.index.link_graph import LinkGraph
from project_brain.markdown import frontmatter, links
from project_brain.notes import names
from project_brain.reading import views

_UNLINKABLE = re.compile(r"[#^\[\]|]|%%")

# A link's target, whether it is a wikilink, and the address that it was given.
Rewrite = tuple[str, bool, str]


class VaultPaths:
    """A place is a path under `folder`. `waiting` holds the files that have one, and no copy yet."""

    def __init__(self, catalog: Catalog, folder: str) -> None:
        self.folder = folder
        self.waiting: list[str] = []
        self._graph = LinkGraph(catalog)
        self._given: dict[str, str] = {}
        self._taken: set[str] = set()

    def free(self, wanted: str) -> str:
        """A place that links and every file system accept, and that no other copy has."""
        stem, extension = posixpath.splitext(wanted)
        stem = "/".join(map(_linkable, stem.split("/")))
        extension = ".md" if extension.lower() == ".md" else _UNLINKABLE.sub("", extension)
        place, count = stem + extension, 1
        while fold(place) in self._taken:
            count += 1
            place = f"{stem} {count}{extension}"
        self._taken.add(fold(place))
        return place

    def of(self, path: str) -> str:
        """Asking for an attachment's place is what has it copied."""
        if path not in self._given:
            self._given[path] = self.free(path)
            self.waiting.append(path)
        return self._given[path]

    def link(self, label: str, place: str) -> str:
        """Markdown's form, which is the same inside a table and out."""
        return f"[{views.escape(label)}]({quote(f'{self.folder}/{place}')})"

    def link_to(self, entry: Entry) -> str:
        return self.link(entry.title, self.of(entry.path))

    def address(self, target: str, is_wiki: bool, source: str) -> str:
        """The full path: a bare name could open another project's note, or the user's own."""
        path = self._graph.destination(target, source, is_wiki)
        code = None if path or is_wiki else self._graph.project_file(target, source)
        if code:
            return pathlib.Path(self._graph.brain.root, code).as_uri()
        full = f"{self.folder}/{self.of(path) if path else _dead_end(target)}"
        return full.removesuffix(".md") if is_wiki else quote(full, errors="replace")

    def relink(self, text: str, source: str) -> tuple[str, list[Rewrite]]:
        header, pieces, done, rewrites = frontmatter.read(text), [], 0, []
        for link in links.find(text, header):
            if not link.target or link.start < done:
                continue
            new = self.address(link.target, link.is_wiki, source)
            rewrites.append((link.target, link.is_wiki, new))
            if link.start < header.end and text[link.start - 3] == "'":
                new = new.replace("'", "''")
            ending = _ending_that_keeps_the_words(link, text) if link.is_wiki else ""
            pieces += [text[done : link.start], new, ending]
            done = text.index("]]", link.end) if ending else link.end
        return "".join(pieces) + text[done:], rewrites


def _linkable(name: str) -> str:
    unusable = _UNLINKABLE.search(name) or names.portability_problem(name) or name[0] == "."
    return names.page_stem(name) if unusable else name


def _dead_end(target: str) -> str:
    """A link that leads nowhere in the brain must lead nowhere in the vault."""
    inside = posixpath.normpath("/" + target.replace("\\", "/")).lstrip("/")
    return "wiki/" + inside.removeprefix("wiki/")


def _ending_that_keeps_the_words(link: links.Link, text: str) -> str:
    """With no label of its own, a wikilink would now show its whole path."""
    anchor = text[link.end : text.index("]]", link.end)]
    if link.embed or "|" in anchor:
        return ""
    words = " > ".join(filter(None, (link.target, link.anchor)))
    return anchor + links.alias_mark(text, link) + words
