"""Rewrite links so that each leads where it did, and bring along the files that they lead to."""

from __future__ import annotations

import os
import posixpath
import re
from urllib.parse import unquote

from project_brain.base import files
from project_brain.importers.destinations import FreePaths
from project_brain.importers.piece import Piece
from project_brain.importers.source_folder import SourceFolder, squeezed
from project_brain.markdown import frontmatter, links, prose
from project_brain.notes import scan
from project_brain.notes.link_resolver import Resolver, anchor_key
from project_brain.writing import add_note
from project_brain.writing.note_writer import Writer

_MEDIA = (
    ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".bmp", ".pdf", ".drawio", ".puml",
    ".mp3", ".mp4", ".webm",
)  # fmt: skip
_LARGEST_ATTACHMENT = 20 * 1024 * 1024

_PAGE = re.compile(r"""(?m)(^ *- |: |[\["]|[,|] )(wiki/[^"|\],\n]*?\.md)(?=["\],\n]| \|)""")
_HTML_LINK = re.compile(
    r"""(?i)<(?:img|a|source|video)\b[^<>]{0,500}?\s(?:src|href)=["']([^"'<>#?:\n]{1,500})(?=["'#?])"""
)


def _links_in(text: str) -> list[links.Link]:
    """With those in HTML, which is how people give a picture a size."""
    header = frontmatter.read(text)
    tags = _HTML_LINK.finditer(prose.visible(text, header.body_start)) if "<" in text else ()
    found = [
        links.Link(unquote(tag[1]), "", *tag.span(1), is_wiki=False)
        for tag in tags
        if not tag[1].startswith("//")
    ]
    return sorted(found + links.find(text, header), key=lambda link: link.start)


class RawCopies:
    """Files that go to raw/ as they are. `new` are those that no earlier import brought."""

    def __init__(self, writer: Writer, places: FreePaths, source: SourceFolder) -> None:
        self._writer, self._places, self._source = writer, places, source
        self.paths: dict[str, str] = {}
        self.new: dict[str, bytes] = {}

    def of(self, path: str) -> str | None:
        """The copy's path in the brain. None, with the reason noted, if there can be none."""
        file = os.path.join(self._source.folder, path)
        if path not in self.paths and path not in self._source.skipped:
            try:
                if os.path.getsize(file) > _LARGEST_ATTACHMENT:
                    self._source.skipped[path] = "it is over 20 MB"
                    return None
                data = add_note.clean_document(self._writer, files.read_bytes(file), path)
            except OSError as error:
                self._source.skipped[path] = f"it cannot be read ({error.strerror})"
                return None
            self.paths[path], is_new = self._places.for_raw(path, data)
            if is_new:
                self.new[self.paths[path]] = data
        return self.paths.get(path)


class Relinker:
    def __init__(
        self, writer: Writer, source: SourceFolder, pieces: list[Piece], copies: RawCopies
    ) -> None:
        self._brain, self._source, self._copies = writer.brain, source, copies
        self._pages = {piece.document.path: piece for piece in pieces if not piece.entry}
        self._others = set(source.others)
        self._named: dict[str, Piece] = {}
        for piece in pieces:
            aliases = [] if piece.entry else piece.document.get_list("aliases")
            for name in filter(None, map(squeezed, (*piece.names, *aliases))):
                self._named.setdefault(name, piece)
        new = (piece.path for piece in pieces if piece.is_new)
        self._after = Resolver([*scan.all_files(self._brain), *new])
        self.broken: list[str] = []

    def rewrite(self, piece: Piece, text: str) -> str:
        if piece.is_native:
            end = frontmatter.read(text).body_start
            text = (
                _PAGE.sub(lambda page: page[1] + self._page_named(page[2]), text[:end]) + text[end:]
            )
        parts, position = [], 0
        for link in _links_in(text):
            if link.start >= position and (change := self._change(piece, link, text)):
                parts += [text[position : link.start], change[0]]
                position = change[1]
        return "".join(parts) + text[position:]

    def _page_named(self, path: str) -> str:
        """Another brain's records name its pages by paths that ours may have too."""
        return self._pages[path].path if path in self._pages else f"not-imported/{path}"

    def path_named(self, piece: Piece, written: str) -> str:
        """For a path in a header, such as one of `sources`: where that file is now."""
        is_link = written.startswith("[[") or "://" in written
        if is_link or os.path.exists(os.path.join(self._brain.root, written.replace("\0", ""))):
            return written
        path = self._source.resolve(written, piece.document, is_wiki=False)
        return (self._imported(path, "") if path else None) or written

    def _change(self, piece: Piece, link: links.Link, text: str) -> tuple[str, int] | None:
        """The text to put at the link's start, and the offset to which it replaces."""
        in_project = None if link.is_wiki or not link.target else self._project_file(piece, link)
        if in_project:
            return links.relative(in_project, self._brain.shown(piece.path)), link.end
        path = self._destination(piece, link)
        if path is None:
            self.broken.append(f"{link.target} in {piece.document.path}")
            return None
        if path == piece.path and not link.target:
            return None
        if not link.is_wiki:
            return links.relative(path, piece.path), link.end
        if self._after.candidates(link.target, piece.path) == [path]:
            return None
        close = text.index("]]", link.end)
        rest = text[link.end : close]
        if "|" not in rest and not link.embed:
            rest += links.alias_mark(text, link) + text[link.start : close]
        return path.removesuffix(".md") + rest, close

    def _destination(self, piece: Piece, link: links.Link) -> str | None:
        path = self._source.resolve(link.target, piece.document, link.is_wiki)
        if path is None and not link.is_wiki:
            path = self._file_beside(piece, link) or self._page_of_a_site(piece, link)
        if path is not None:
            return self._imported(path, link.anchor, piece if not link.target else None)
        named = self._named.get(squeezed(link.target)) if link.is_wiki else None
        return named.path if named else None

    def _imported(self, path: str, anchor: str, within: Piece | None = None) -> str | None:
        """A link to a heading in a log leads to that entry's own note."""
        page = self._pages.get(path)
        if page is None:
            return self._source.originals.get(path) or self._copies.of(path)
        wanted = anchor_key(anchor)
        entries = (part for part in page.parts if wanted and anchor_key(part.entry) == wanted)
        return next(entries, within or page).path

    def _file_beside(self, piece: Piece, link: links.Link) -> str | None:
        """One with no extension, or a picture beside a file that is imported alone."""
        file = os.path.realpath(piece.document.on_disk(link.target))
        is_inside = files.is_within(self._source.folder, file) and os.path.isfile(file)
        path = files.relative(file, self._source.folder) if is_inside else ""
        return path if path in self._others or path.lower().endswith(_MEDIA) else None

    def _page_of_a_site(self, piece: Piece, link: links.Link) -> str | None:
        """Documents that are published link to `x.html` or `x/`."""
        bare = link.target.removesuffix(".html").rstrip("/")
        targets = (f"{bare}.md", f"{bare}/index.md", f"{bare}/README.md") if bare else ()
        found = (self._source.resolve(target, piece.document, False) for target in targets)
        return next(filter(None, found), None)

    def _project_file(self, piece: Piece, link: links.Link) -> str | None:
        """Code and other documents stay where they are; a source's own pictures are copied."""
        file, root = piece.document.on_disk(link.target), self._brain.root
        if not files.is_within(root, file):
            # Notes kept outside the project, such as a copy of its memory bank, link to it too.
            bare = posixpath.normpath("/" + link.target.replace("\0", "")).lstrip("/")
            known = self._source.resolve(link.target, piece.document, is_wiki=False)
            return bare if bare and not known and os.path.exists(os.path.join(root, bare)) else None
        path = files.relative(file, self._source.folder)
        is_own_media = path in self._others and path.lower().endswith(_MEDIA)
        stays = os.path.exists(file) and path not in self._pages and not is_own_media
        return files.relative(file, root) if stays else None
