"""The folder that is being imported. It is only ever read."""

from __future__ import annotations

import os
import posixpath
import re
from functools import cached_property
from typing import Any

from project_brain.base import clock, files
from project_brain.base.text import decode, encoding_warnings, fold, one_line
from project_brain.git import history
from project_brain.git import repo as git
from project_brain.hosts import instruction_files
from project_brain.importers import dates
from project_brain.markdown import frontmatter
from project_brain.markdown.fields import as_list, as_text
from project_brain.notes import brain, scan
from project_brain.notes.link_resolver import Resolver
from project_brain.recall.note_sources import as_imported

MARKDOWN = (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".mdc", *instruction_files.DOTFILES)
DEPENDENCIES = ("node_modules", "site-packages", "__pycache__")
# Leaves room in a note for the header that we add.
_LARGEST_NOTE = scan.MAX_NOTE_BYTES - 64 * 1024


def squeezed(name: str) -> str:
    """So that `Bug-tracking`, `bug_tracking` and `BugTracking` are one name."""
    return re.sub(r"[\W_]+", "", fold(name))


def _salvaged(yaml: str) -> dict[str, Any]:
    """A header that is not valid as a whole, entry by entry; often one colon is all that is wrong."""
    fields: dict[str, Any] = {}
    for entry in re.finditer(r"(?m)^(\w[\w -]{0,60}):(.*(?:\n+[ \t-].*)*)", yaml):
        valid = frontmatter.read(f"---\n{entry[0]}\n---\n").fields
        fields.update(valid or {entry[1]: one_line(entry[2])})
    return fields


class ImportedFile:
    """One Markdown file, as clean text with its credentials redacted. `path` is from the source."""

    def __init__(self, source: SourceFolder, path: str, text: str) -> None:
        self.source = source
        self.path = path
        self.file = os.path.join(source.folder, *path.split("/"))
        self.folder, name = posixpath.split(path)
        self.stem = posixpath.splitext(name)[0]
        self.name = squeezed(self.stem)
        self.text, self.redacted = as_imported(text)
        self.warnings: list[str] = []
        self.header = frontmatter.read(self.text)
        self.body = self.text[self.header.body_start :]
        self.fields = self.header.fields or _salvaged(
            self.text[self.header.start : self.header.end]
        )
        self._fields = {squeezed(str(key)): value for key, value in self.fields.items()}

    @property
    def folders(self) -> list[str]:
        """The squeezed names of the folders that it is in, from the source's own."""
        return [squeezed(part) for part in (self.source.name, *self.path.split("/")[:-1])]

    def field(self, name: str) -> object:
        return self._fields.get(squeezed(name))

    def get(self, name: str) -> str:
        return as_text(self.field(name))

    def get_list(self, name: str) -> list[str]:
        return as_list(self.field(name))

    def date(self, *written: str) -> str:
        """The first of these texts that holds a date. One that could be two is reported."""
        for text in written:
            if moment := dates.read(text, self.source.date_order):
                return moment
            if dates.is_ambiguous(text):
                self.warn(
                    f"the date {one_line(text, 40)!r} could have its day or its month first, so "
                    "it is not used. Say which with --dates dmy or --dates mdy"
                )
                break
        return ""

    def on_disk(self, target: str) -> str:
        """Where a link in it leads. One that starts with a slash starts at the project's root."""
        target = target.replace("\0", "").replace("\\", "/")
        base = self.source.project_root if target.startswith("/") else os.path.dirname(self.file)
        return os.path.normpath(os.path.join(base, target.lstrip("/")))

    def warn(self, message: str) -> None:
        self.source.warnings.append(f"{self.path}: {message}.")


class SourceFolder:
    """`others` are its files that cannot be notes, and `skipped` says why one was not read."""

    def __init__(self, path: str, date_order: str = "", into: brain.Brain | None = None) -> None:
        self.path = path = os.path.realpath(path)
        self.project_root = os.path.realpath(into.root if into else os.sep)
        self.folder = path if os.path.isdir(path) else os.path.dirname(path)
        self.name = os.path.basename(self.folder)
        self._base = self.folder.replace(os.sep, "/").rstrip("/") + "/"
        self.documents: list[ImportedFile] = []
        self.others: list[str] = []
        self.oversized: list[str] = []
        self.skipped: dict[str, str] = {}
        self.originals: dict[str, str] = {}  # The brain's own note, for a path that is its copy.
        self.warnings: list[str] = []
        self.is_shared = bool(into and not into.is_personal)
        if path == self.folder:
            for name in self._walk(os.path.realpath(into.folder) if into else ""):
                self._read(name)
        elif os.path.exists(path):
            self._read(os.path.basename(path))
        self.date_order = date_order or dates.order_in(d.text for d in self.documents)

    def _walk(self, without: str) -> list[str]:
        def unreadable(error: OSError) -> None:
            name = files.relative(error.filename, self.folder)
            self.skipped[name] = f"it cannot be read ({error.strerror})"

        found = []
        for folder, subfolders, names in os.walk(self.folder, onerror=unreadable):
            for name in list(subfolders):
                child = os.path.join(folder, name)
                if name[0] == "." or name in DEPENDENCIES or child == without:
                    subfolders.remove(name)
                    if name == brain.FOLDER and child != without:
                        inner = files.relative(child, self.folder)
                        self.skipped[inner] = "it is a brain, to be imported by its own path"
                elif os.path.islink(child):
                    self.skipped[files.relative(child, self.folder)] = "it is a link to a folder"
            visible = (
                os.path.join(folder, name) for name in names if name[0] != "." or name in MARKDOWN
            )
            found += [files.relative(file, self.folder) for file in visible]
        return sorted(found, key=lambda path: (fold(path), path))

    def _read(self, path: str) -> None:
        file = os.path.join(self.folder, path)
        if not files.is_within(self.folder, os.path.realpath(file)):
            self.skipped[path] = "it is a link that leads out of the folder"
        elif os.path.islink(file) and os.path.realpath(file).lower().endswith(MARKDOWN):
            self.skipped[path] = "it is a link to another file of the folder"
        elif path.endswith((".local.md", ".override.md")) and file != self.path:
            self.skipped[path] = "it is one person's own"
        elif not os.path.isfile(file):
            self.skipped[path] = "it is not an ordinary file"
        elif not path.lower().endswith(MARKDOWN):
            self.others.append(path)
        elif os.path.getsize(file) > _LARGEST_NOTE:
            self.oversized.append(path)
        else:
            try:
                data = files.read_bytes(file)
            except OSError as error:
                self.skipped[path] = f"it cannot be read ({error.strerror})"
                return
            text = decode(data)
            if text.count("\0") > len(text) // 20:
                self.skipped[path] = "it is not text"
            elif len(text.encode("utf-8", "replace")) > _LARGEST_NOTE:
                self.oversized.append(path)
            else:
                self.documents.append(ImportedFile(self, path, text))
                self.documents[-1].warnings += encoding_warnings(path, data)

    @property
    def remaining(self) -> list[ImportedFile]:
        return [document for document in self.documents if document.path not in self.skipped]

    def leave_out(self, document: ImportedFile, reason: str) -> None:
        self.skipped[document.path] = reason

    def resolve(self, target: str, document: ImportedFile, is_wiki: bool = True) -> str | None:
        """The file that a link means, also when it starts from a vault that holds the source."""
        inside, outside = self._resolvers
        found = inside.resolve(target, document.path, is_wiki) or outside.resolve(
            target.lstrip("/"), self._base + document.path, is_wiki
        )
        return found.removeprefix(self._base) if found else None

    @cached_property
    def _resolvers(self) -> tuple[Resolver, Resolver]:
        paths = [*(document.path for document in self.documents), *self.others, *self.oversized]
        return Resolver(paths), Resolver(self._base + path for path in paths)

    def age(self, document: ImportedFile) -> tuple[str, str]:
        """For a document that gives no date: a date, and where it is from."""
        if document.path in self._first_commits:
            return clock.from_seconds(self._first_commits[document.path]), "first commit"
        return clock.from_seconds(max(os.path.getmtime(document.file), 0)), "file time"

    @cached_property
    def _first_commits(self) -> dict[str, int]:
        repo = git.find(self.folder)
        return history.first_commits(repo) if repo else {}
