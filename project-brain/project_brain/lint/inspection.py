"""What the rules of one lint run share, each part worked out on first use."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable
from functools import cached_property

from project_brain.base import files
from project_brain.base.errors import Refused
from project_brain.base.text import decode, fold
from project_brain.git import changes, history
from project_brain.index.catalog import Catalog
from project_brain.index.condition import with_header_key
from project_brain.index.entry import Entry
from project_brain.index.link_graph import LinkGraph
from project_brain.lint.findings_cache import Facts
from project_brain.notes import scan
from project_brain.notes.link_resolver import Resolver
from project_brain.recall.freshness import Freshness, can_go_stale


class Inspection:
    """`scope` holds the paths to report on, or is None for the whole brain."""

    def __init__(self, catalog: Catalog, scope: set[str] | None = None) -> None:
        self.catalog = catalog
        self.brain = catalog.brain
        self.scope = scope
        self.facts = Facts(catalog)
        self.freshness = Freshness(catalog)
        self.graph = LinkGraph(catalog)
        self.entries = {entry.path: entry for entry in catalog.notes(order="path")}
        self._destinations: dict[tuple[str, str, bool], list[str]] = {}

    def __enter__(self) -> Inspection:
        return self

    def __exit__(self, *_: object) -> None:
        self.facts.close()

    def wants(self, path: str) -> bool:
        return self.scope is None or path in self.scope

    @cached_property
    def current(self) -> dict[str, Entry]:
        """The wanted notes that claim to describe the project as it is now."""
        return {p: e for p, e in self.entries.items() if self.wants(p) and can_go_stale(e)}

    @cached_property
    def paths_by_key(self) -> dict[str, str]:
        """Of two records with one id, the first by path."""
        return {entry.key: path for path, entry in reversed(self.entries.items())}

    @cached_property
    def brain_files(self) -> list[str]:
        return scan.all_files(self.brain)

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.brain_files, self.catalog.former_paths())

    @cached_property
    def uncommitted(self) -> set[str]:
        repo, prefix = self.brain.repo, self.brain.prefix
        if repo is None:
            return set(self.entries)
        return {p.removeprefix(prefix) for p in changes.uncommitted(repo, ("--", prefix or "."))}

    @cached_property
    def links(self) -> list[tuple[str, str, str, bool, int, bool]]:
        return self.facts.links()

    @cached_property
    def linked_from(self) -> dict[str, dict[str, int]]:
        """For each file, the other notes that link to it, with the line of the first link."""
        sources: dict[str, dict[str, int]] = {}
        for source, target, _, is_wiki, line, _ in self.links:
            found = self.destinations(target, source, is_wiki)
            if found and found[0] != source:
                sources.setdefault(found[0], {}).setdefault(source, line)
        return sources

    def destinations(self, target: str, source: str, is_wiki: bool) -> list[str]:
        """Every file of the brain that a link could mean, best first."""
        if not target:
            return [source]
        key = (target, source.rpartition("/")[0], is_wiki)
        found = self._destinations.get(key)
        if found is None:
            found = self.resolver.candidates(target, source, is_wiki)
            if is_wiki and not found and target in self.paths_by_key:
                found = [self.paths_by_key[target]]
            self._destinations[key] = found
        return found

    def project_file(self, target: str, source: str) -> bool:
        """Whether a Markdown link leads to a file or folder of the project."""
        name = target.rstrip("/").rpartition("/")[2]
        # A bare name is beside the note or in the root, which spares most links a look at the disk.
        if name == target and fold(name) not in self._names_in_reach:
            return False
        return self.graph.project_file(target, source) is not None

    @cached_property
    def names_in_root(self) -> set[str]:
        return set(map(fold, os.listdir(self.brain.root)))

    @cached_property
    def _names_in_reach(self) -> set[str]:
        folders = {path.rpartition("/")[0] for path in self.brain_files}
        parts = (part for folder in folders for part in folder.split("/"))
        return {".", "..", *map(fold, parts), *self.names_in_root}

    def may_be_elsewhere(self, paths: set[str]) -> set[str]:
        """Those that another checkout may have: git ignores them, or their submodule is not here."""
        repo = self.brain.repo
        if not (repo and paths):
            return set()
        in_submodules = filter(self.freshness.checker.tree.is_in_absent_submodule, paths)
        return {*changes.ignoring_rules(repo, sorted(paths)), *in_submodules}

    @cached_property
    def churn(self) -> dict[str, int]:
        return history.commits_per_file(self.brain.repo) if self.brain.repo else {}

    @cached_property
    def present_paths(self) -> set[str]:
        return _tails(self.freshness.checker.paths())

    @cached_property
    def former_paths(self) -> set[str]:
        return _tails(self.churn)

    def exists(self, path: str) -> bool:
        """Whether the project has this path. What lies beyond a link is not ours to judge."""
        try:
            return os.path.lexists(files.confine(self.brain.root, path))
        except Refused:
            return True

    def having(self, key: str) -> list[Entry]:
        """The notes that may have this key in their header, found without parsing every header."""
        paths = self.catalog.paths(with_header_key(key))
        return [self.entries[path] for path in paths if path in self.entries]

    def is_frozen(self, path: str) -> bool:
        """Whether this is a committed record."""
        return path.startswith("records/") and path not in self.uncommitted

    def is_history(self, path: str) -> bool:
        """A frozen record that is closed, or tells of the past. Nobody can put it right."""
        entry = self.entries.get(path)
        return entry is not None and not can_go_stale(entry) and self.is_frozen(path)

    def text_of(self, path: str) -> str:
        """Nothing for a link, or for a file that is binary, huge or unreadable."""
        file = os.path.join(self.brain.folder, path)
        try:
            status = os.lstat(file)
            is_readable = stat.S_ISREG(status.st_mode) and status.st_size <= scan.MAX_NOTE_BYTES
            text = decode(files.read_bytes(file)) if is_readable else ""
        except OSError:
            return ""
        return "" if "\0" in text else text

    def line_of(self, path: str, *needles: str) -> int:
        """Where the first of these texts that occurs in a note is."""
        text = self.text_of(path)
        offset = next((at for at in map(text.find, needles) if at >= 0), 0)
        return text.count("\n", 0, offset) + 1


def _tails(paths: Iterable[str]) -> set[str]:
    """Each file and folder under every name that prose uses: `a/b/c`, `b/c` and `c`."""
    found: set[str] = set()
    seen: set[str] = set()
    for path in paths:
        while path and path not in seen:
            seen.add(path)
            parts = path.split("/")
            found.update("/".join(parts[at:]) for at in range(len(parts)))
            path = path.rpartition("/")[0]
    return found
