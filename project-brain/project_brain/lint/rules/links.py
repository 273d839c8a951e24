"""Links that lead nowhere, to several files, or to a heading that is not there."""

from __future__ import annotations

import functools
import posixpath
import re
from collections.abc import Iterator

from project_brain.base.errors import did_you_mean
from project_brain.base.text import fold
from project_brain.index import versions
from project_brain.lint.inspection import Inspection
from project_brain.lint.issue import ERROR, WARNING, Issue
from project_brain.lint.rules import anchors
from project_brain.notes.brain import FOLDER

# Each guess at a misspelt name compares it with every note's.
_COMPARISONS_ALLOWED = 5_000
_LINE_NUMBER = re.compile(r":\d+(?:[-:]\d+)?$")
_ADDRESS = re.compile(r"www\.|[\w.+-]+@\w|[\w.-]+\.(?:com|org|net|io|dev)(?:/|$)")
_ATTACHMENT = re.compile(r"\.[a-z]\w{0,4}$")


def check(inspection: Inspection) -> Iterator[Issue]:
    """A link within one note is not here: its finding is cached with that note's others."""
    broken = _Broken(inspection)
    places = functools.cache(inspection.facts.anchors)
    climbing: list[tuple[str, Issue]] = []
    for source, target, anchor, is_wiki, line, in_doubt in inspection.links:
        if not target or not inspection.wants(source):
            continue
        found = inspection.destinations(target, source, is_wiki)
        if len(found) > 1:
            problem = f"The link to {target!r} could mean any of {', '.join(found[:4])}."
            yield Issue(WARNING, "ambiguous-link", source, line, problem, "Add its folder.")
        elif found:
            entry = inspection.entries.get(found[0]) if anchor else None
            known = places(found[0]) if entry and not versions.is_stand_in(entry) else None
            if known is not None:
                yield from anchors.check(known, anchor, found[0], source, line)
        elif is_wiki and "." in target and broken.exists_elsewhere(target, source):
            problem = f"The wikilink to {target!r} leaves the brain, which few readers follow."
            yield Issue(WARNING, "broken-link", source, line, problem, "Use a Markdown link.")
        elif is_wiki or not broken.exists_elsewhere(target, source):
            explained = broken.explain(target, is_wiki or not broken.may_mean_code(target, source))
            issue = Issue(WARNING if in_doubt else ERROR, "broken-link", source, line, *explained)
            if target.startswith("../"):
                climbing.append((posixpath.normpath(f"{FOLDER}/{source}/../{target}"), issue))
            else:
                yield issue
    yield from _unless_local(inspection, climbing)


def _unless_local(inspection: Inspection, issues: list[tuple[str, Issue]]) -> Iterator[Issue]:
    """What git ignores, or what lies outside the project, may be there on the writer's machine."""
    in_project = {path for path, _ in issues if not path.startswith(("../", f"{FOLDER}/"))}
    excused = inspection.may_be_elsewhere(in_project)
    for path, issue in issues:
        is_local = path in excused or path.startswith("../")
        yield issue._replace(severity=WARNING) if is_local else issue


def _loosely(name: str) -> str:
    """A name without the separators that differ between a title and a file name."""
    return " ".join(fold(name).replace("-", " ").replace("_", " ").split())


def _stem(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2].removesuffix(".md")


class _Broken:
    """Looks into links that lead to no file of the brain, each target once."""

    def __init__(self, inspection: Inspection) -> None:
        self._inspection = inspection
        self._comparisons = 0
        self._elsewhere: dict[tuple[str, str], bool] = {}
        self.explain = functools.cache(self._explain)

    def exists_elsewhere(self, target: str, source: str) -> bool:
        """In the project, among our generated views, or as a site generator's page of a note."""
        if "cache/" in target and posixpath.normpath(f"{source}/../{target}").startswith("cache/"):
            return True
        key, inspection = (target, source.rpartition("/")[0]), self._inspection
        if key not in self._elsewhere:
            page = target.removesuffix(".html").rstrip("/")
            self._elsewhere[key] = inspection.project_file(
                _LINE_NUMBER.sub("", target), source
            ) or (page not in ("", target) and bool(inspection.destinations(page, source, False)))
        return self._elsewhere[key]

    def may_mean_code(self, target: str, source: str) -> bool:
        """Then a note of the same name, such as a README, is no sign of what was meant."""
        if "/" not in target:
            return False
        parts = fold(target).split("/")
        leaves_brain = parts.count("..") > source.count("/")
        return leaves_brain or not self._inspection.names_in_root.isdisjoint(parts)

    def _explain(self, target: str, may_repair: bool) -> tuple[str, str, tuple[str, ...]]:
        """The problem, the remedy and any repair."""
        problem = f"The link to {target!r} leads nowhere."
        if _ADDRESS.match(target):
            return problem, "Start an address with https:// or mailto:.", ()
        named = self._by_name
        paths = named.get(_loosely(target)) or named.get(_loosely(_stem(target)), set())
        for meant in paths if may_repair and len(paths) == 1 else ():
            return problem, f"Point it at {meant}.", ("relink", target, meant)
        return problem, f"Correct or remove it, or add the file.{self._guess(target)}", ()

    @functools.cached_property
    def _by_name(self) -> dict[str, set[str]]:
        """Files by their name in whatever folder, and notes by their title and aliases too."""
        inspection = self._inspection
        named = [(_stem(path), path) for path in inspection.brain_files]
        named += [(entry.title, path) for path, entry in inspection.entries.items()]
        for entry in inspection.having("aliases"):
            named += [(alias, entry.path) for alias in entry.get_list("aliases")]
        paths: dict[str, set[str]] = {}
        for name, path in named:
            paths.setdefault(_loosely(name), set()).add(path)
        return paths

    def _guess(self, target: str) -> str:
        entries = self._inspection.entries
        if _ATTACHMENT.search(_stem(target)) or self._comparisons > _COMPARISONS_ALLOWED:
            return ""
        self._comparisons += len(entries)
        pages = (_stem(path) for path, entry in entries.items() if not entry.is_record)
        return did_you_mean(_stem(target), pages)
