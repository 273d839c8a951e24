"""Links between notes, in both directions."""

from __future__ import annotations

import os
import posixpath
from functools import cached_property

from project_brain.base import files, state_paths
from project_brain.base.text import fold
from project_brain.index.database import marks
from project_brain.index.derived import DOCUMENTS, DerivedIndex
from project_brain.markdown import links
from project_brain.notes import scan
from project_brain.notes.link_resolver import Resolver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.notes.note import Note

    class Outgoing(TypedDict):
        """A link in a note. `path` is None if it leads nowhere."""

        target: str
        anchor: str
        line: int
        path: str | None


def file_resolver(catalog: Catalog) -> Resolver:
    """Resolves links to any file in the brain: notes, attachments and raw material."""
    return Resolver(scan.all_files(catalog.brain), catalog.former_paths())


def _name(path: str) -> str:
    return fold(path.replace("\\", "/").rpartition("/")[2]).removesuffix(".md")


class LinkGraph(DerivedIndex):
    FILE = state_paths.LINK_INDEX
    SCHEMA = (
        DOCUMENTS,
        "CREATE TABLE links (d INTEGER, name TEXT, target TEXT, is_wiki INTEGER)",
        "CREATE INDEX links_d ON links (d)",
        "CREATE INDEX links_name ON links (name)",
    )

    @cached_property
    def _resolver(self) -> Resolver:
        return file_resolver(self.catalog)

    def add(self, document: int, note: Note) -> None:
        targets = {(link.target, link.is_wiki) for link in links.find(note.text, note.header)}
        self.connection.executemany(
            "INSERT INTO links VALUES (?, ?, ?, ?)",
            [(document, _name(target), target, is_wiki) for target, is_wiki in targets if target],
        )

    def drop(self, document: int) -> None:
        self.connection.execute("DELETE FROM links WHERE d = ?", (document,))

    def destination(self, target: str, source: str, is_wiki: bool) -> str | None:
        """The path in the brain that a link leads to. Beyond Obsidian, `[[id]]` finds a record."""
        path = self._resolver.resolve(target, source, is_wiki)
        record = self.catalog.by_key(target) if path is None and is_wiki else None
        return record.path if record else path

    def project_file(self, target: str, source: str) -> str | None:
        """The file or folder of the project that a Markdown link leads to, from the root."""
        brain = self.brain
        beside = posixpath.join(brain.shown(posixpath.dirname(source)), target)
        for path in map(posixpath.normpath, (beside, target.lstrip("/"))):
            file = os.path.normpath(os.path.join(brain.root, path))
            if files.is_within(brain.root, file) and os.path.exists(file):
                return path
        return None

    def _shown(self, link: links.Link, source: str) -> str | None:
        path = self.destination(link.target, source, link.is_wiki)
        if path:
            return self.brain.shown(path)
        return None if link.is_wiki else self.project_file(link.target, source)

    def outgoing(self, note: Note) -> list[Outgoing]:
        found: list[Outgoing] = []
        places: dict[tuple[str, bool], str | None] = {}
        for link in links.find(note.text, note.header):
            if (link.target, link.is_wiki) not in places:
                places[link.target, link.is_wiki] = self._shown(link, note.path)
            shown = places[link.target, link.is_wiki]
            found.append(
                {"target": link.target, "anchor": link.anchor, "line": link.line, "path": shown}
            )
        return found

    def backlinks(self, entry: Entry) -> list[Entry]:
        names = [_name(name) for name in (entry.path, entry.key, *entry.get_list("moved_from"))]
        rows = self.rows(
            "SELECT path, target, is_wiki FROM links JOIN documents USING (d) "
            f"WHERE name IN ({marks(len(names))}) AND path != ?",
            (*names, entry.path),
        )
        sources = [
            path
            for path, target, wiki in rows
            if self.destination(target, path, wiki) == entry.path
        ]
        return self.catalog.having("path", sources)
