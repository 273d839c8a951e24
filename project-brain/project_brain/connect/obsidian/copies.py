"""A brain as a vault should show it: links by full path, and each note's present status."""

from __future__ import annotations

import os
import pathlib
import posixpath
import re
from urllib.parse import quote

from project_brain import files, secrets
from project_brain.errors import Refused
from project_brain.memory import freshness, results, views
from project_brain.notes import frontmatter, links, names
from project_brain.notes.catalog import Catalog
from project_brain.notes.entry import Entry
from project_brain.notes.graph import Graph
from project_brain.notes.splice import Draft
from project_brain.text import decode, fold

MAX_ATTACHMENT_BYTES = 25 * 1024 * 1024
_UNLINKABLE = re.compile(r"[#^\[\]|]|%%")
_TEXT_FILES = (".md", ".txt", ".json", ".yaml", ".yml", ".toml", ".csv", ".log", ".env")


class Copies:
    """`files` maps a path under `folder` to its bytes. `unreadable` says why a source has none."""

    def __init__(self, catalog: Catalog, folder: str) -> None:
        self.catalog = catalog
        self.folder = folder
        self.files: dict[str, bytes] = {}
        self.redacted: set[str] = set()
        self._graph = Graph(catalog)
        self._checks = freshness.Freshness(catalog)
        self._entries = {entry.path: entry for entry in catalog.select(order="path")}
        self.unreadable = dict(catalog.skipped)
        self._places: dict[str, str] = {}
        self._taken: set[str] = set()
        self._waiting: list[str] = []
        for path in self._entries:
            self.place_of(path)

    def free_place(self, wanted: str) -> str:
        """A path that links and every file system accept, and that no other copy has."""
        stem, extension = posixpath.splitext(wanted)
        stem = "/".join(map(_linkable, stem.split("/")))
        extension = ".md" if extension.lower() == ".md" else _UNLINKABLE.sub("", extension)
        place, count = stem + extension, 1
        while fold(place) in self._taken:
            count += 1
            place = f"{stem} {count}{extension}"
        self._taken.add(fold(place))
        return place

    def place_of(self, path: str) -> str:
        """Where a file of the brain goes. Asking is what has an attachment copied."""
        if path not in self._places:
            self._places[path] = self.free_place(path)
            self._waiting.append(path)
        return self._places[path]

    def link(self, label: str, place: str) -> str:
        """Markdown's form, which is the same inside a table and out."""
        return f"[{views.escape(label)}]({quote(f'{self.folder}/{place}')})"

    def link_to(self, entry: Entry) -> str:
        return self.link(entry.title, self.place_of(entry.path))

    def add(self, place: str, text: str) -> None:
        text, kinds = secrets.redact(text)
        if kinds:
            self.redacted.add(place)
        self.files[place] = text.encode("utf-8", "replace")

    def add_notes(self) -> None:
        """Every note, and every file that one links to."""
        while self._waiting:
            path = self._waiting.pop()
            try:
                self._copy(path)
            except OSError as error:
                self.unreadable[path] = f"it cannot be read ({error.strerror})"
            except Refused as error:
                self.unreadable[path] = error.message

    def _copy(self, path: str) -> None:
        file, place = self.catalog.brain.file(path), self._places[path]
        if not os.path.isfile(file) or os.path.getsize(file) > MAX_ATTACHMENT_BYTES:
            raise Refused("too-large", "it is not a plain file of up to 25 MB")
        data = files.read_bytes(file)
        if place.endswith(".md"):
            text, entry = self._relinked(decode(data), path), self._entries.get(path)
            if entry and views.has_secret_default(entry):
                text = _with_field(text, "default", secrets.marker("secret"))
                self.redacted.add(place)
            self.add(place, self._up_to_date(text, entry) if entry else text)
        elif _is_text(place, data) and secrets.find(decode(data)):
            self.add(place, decode(data))
        else:
            self.files[place] = data

    def _relinked(self, text: str, source: str) -> str:
        """A bare name could open another project's note, or one of the user's own."""
        header, pieces, done = frontmatter.read(text), [], 0
        for link in links.find(text, header):
            if link.target and link.start >= done:
                rewrite = self._wikilink if link.is_wiki else self._markdown_link
                new, end = rewrite(link, text, source)
                if link.start < header.end and text[link.start - 3] == "'":
                    new = new.replace("''", "'").replace("'", "''")
                pieces += [text[done : link.start], new]
                done = end
        return "".join(pieces) + text[done:]

    def _full_path(self, link: links.Link, source: str) -> str | None:
        path = self._graph.destination(link.target, source, link.is_wiki)
        return f"{self.folder}/{self.place_of(path)}" if path else None

    def _dead_end(self, link: links.Link) -> str:
        """A link that leads nowhere in the brain must lead nowhere in the vault."""
        inside = posixpath.normpath("/" + link.target.replace("\\", "/")).lstrip("/")
        return f"{self.folder}/wiki/{inside.removeprefix('wiki/')}"

    def _wikilink(self, link: links.Link, text: str, source: str) -> tuple[str, int]:
        target = (self._full_path(link, source) or self._dead_end(link)).removesuffix(".md")
        end = text.index("]]", link.end)
        rest = text[link.end : end]
        if link.embed or "|" in rest:
            return target, link.end
        shown = " > ".join(filter(None, (link.target, link.anchor)))
        pipe = "\\|" if _in_table(text, link.start) else "|"
        return f"{target}{rest}{pipe}{shown}", end

    def _markdown_link(self, link: links.Link, text: str, source: str) -> tuple[str, int]:
        target = self._full_path(link, source)
        code = None if target else self._graph.project_file(link.target, source)
        if code:
            return pathlib.Path(self.catalog.brain.root, code).as_uri(), link.end
        return quote(target or self._dead_end(link)), link.end

    def _up_to_date(self, text: str, entry: Entry) -> str:
        """Records never change, so what later ones say of a note is written into its copy."""
        described = results.describe(self._checks, entry, with_diff=False)
        cautions = results.cautions({**described, "successor": None})
        lines = [views.escape(caution.removeprefix("! ")) for caution in cautions]
        if successor := self.catalog.by_key(entry.successor) if entry.successor else None:
            lines.insert(0, f"Superseded by {self.link_to(successor)}")
        if entry.status != entry.written_status:
            try:
                text = _with_field(text, "status", entry.status)
            except Refused:
                lines.insert(0, f"Its status is now {views.escape(entry.status)}")
        if not lines:
            return text
        start = frontmatter.read(text).body_start
        callout = "> [!warning]\n" + "".join(f"> - {line}\n" for line in lines) + "\n"
        header = text[:start].removesuffix("\n") + "\n" if start else ""
        return header + callout + text[start:]


def _with_field(text: str, key: str, value: str) -> str:
    draft = Draft(text.encode("utf-8", "replace"))
    frontmatter.set_field(draft, key, value)
    return draft.text


def _linkable(name: str) -> str:
    unusable = _UNLINKABLE.search(name) or names.portability_problem(name) or name[0] == "."
    return names.page_stem(name) if unusable else name


def _is_text(place: str, data: bytes) -> bool:
    return place.lower().endswith(_TEXT_FILES) or b"\0" not in data and not data.startswith(b"%PDF")


def _in_table(text: str, position: int) -> bool:
    """Whether a table's rule lies in the lines that run unbroken around this position."""
    start = text.rfind("\n\n", 0, position) + 1
    end = text.find("\n", text.find("\n", position) + 1 or len(text))
    rule = r"(?m)^[> ]*(?=.*\|)\|? *:?-+:? *(?:\| *:?-+:? *)*\|? *$"
    return bool(re.search(rule, text[start : end if end >= 0 else len(text)]))
