"""Links that lead nowhere, to several files, or to a heading that is not there."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from project_brain.errors import did_you_mean
from project_brain.health.inspection import Inspection
from project_brain.health.issue import ERROR, WARNING, Issue
from project_brain.notes.resolver import anchor_key
from project_brain.text import fold

_TEMPLATE_MARKS = ("{{", "<%", "${", "{%")
# Each guess at a misspelt name compares it with every note's.
_COMPARISONS_ALLOWED = 100_000


def check(inspection: Inspection) -> Iterator[Issue]:
    names = _Names(inspection)
    for source, target, anchor, is_wiki, line, in_header in inspection.links:
        if not inspection.wants(source):
            continue
        found = inspection.destinations(target, source, is_wiki)
        if len(found) == 1 and not anchor:
            continue
        if any(mark in target or mark in anchor for mark in _TEMPLATE_MARKS):
            continue
        if len(found) > 1:
            options = ", ".join(found[:4])
            problem = f"The link to {target!r} could mean any of {options}."
            yield Issue(WARNING, "ambiguous-link", source, line, problem, "Add its folder.")
        elif found:
            yield from _anchor(inspection, source, line, found[0], anchor, is_wiki)
        elif is_wiki or not _exists_elsewhere(inspection, target, source):
            yield _broken(names, source, line, target, is_wiki, in_header)


def _exists_elsewhere(inspection: Inspection, target: str, source: str) -> bool:
    """In the project's own tree, or as the page that a site generator makes of a note."""
    if inspection.graph.project_file(target, source) is not None:
        return True
    page = target.removesuffix(".html").rstrip("/")
    return bool(page) and page != target and bool(inspection.destinations(page, source, False))


def _broken(
    names: _Names, source: str, line: int, target: str, is_wiki: bool, in_header: bool
) -> Issue:
    # A link as a property's value often serves as a tag, and a path from / may be a web site's.
    is_certain = not in_header and (is_wiki or not target.startswith("/"))
    meant = names.only_match(target)
    if meant:
        remedy = f"Point it at {meant}."
    else:
        remedy = f"Correct or remove it, or add the file.{names.guess(target)}"
    return Issue(
        ERROR if is_certain else WARNING,
        "broken-link",
        source,
        line,
        f"The link to {target!r} leads nowhere.",
        remedy,
        ("relink", target, meant) if meant else (),
    )


def _anchor(
    inspection: Inspection, source: str, line: int, path: str, anchor: str, is_wiki: bool
) -> Iterator[Issue]:
    anchors = inspection.facts.anchors(path)
    if (
        anchors is None
        or (not is_wiki and anchor.lower() == "top")
        or anchor_key(anchor) in anchors
    ):
        return
    for part in anchor.split("#"):
        is_block = part.startswith("^")
        key = part.lower() if is_block else anchor_key(part)
        if key and key not in anchors:
            problem = f"{path} has no {'block' if is_block else 'heading'} {part!r}."
            remedy = f"Correct what follows the #.{did_you_mean(part, anchors.values())}"
            yield Issue(ERROR, "wrong-heading", source, line, problem, remedy)
            return


def _loosely(name: str) -> str:
    """A name without the separators that differ between a title and a file name."""
    return " ".join(fold(name).replace("-", " ").replace("_", " ").split())


def _stem(path: str) -> str:
    return posixpath.basename(path.replace("\\", "/")).removesuffix(".md")


class _Names:
    """Finds the file that a broken link was meant for."""

    def __init__(self, inspection: Inspection) -> None:
        self._inspection = inspection
        self._comparisons = 0

    @cached_property
    def _paths(self) -> dict[str, set[str]]:
        named = [(_stem(path), path) for path in self._inspection.brain_files]
        for path, entry in self._inspection.entries.items():
            named += [(name, path) for name in (entry.title, *entry.get_list("aliases"))]
        paths: dict[str, set[str]] = {}
        for name, path in named:
            paths.setdefault(_loosely(name), set()).add(path)
        return paths

    def only_match(self, target: str) -> str:
        """The one file with this title, alias or name, in whatever folder."""
        paths = self._paths.get(_loosely(target)) or self._paths.get(_loosely(_stem(target)), set())
        return next(iter(paths)) if len(paths) == 1 else ""

    def guess(self, target: str) -> str:
        entries = self._inspection.entries
        self._comparisons += len(entries)
        is_attachment = re.search(r"\.[a-z]\w{0,4}$", _stem(target))
        if is_attachment or self._comparisons > _COMPARISONS_ALLOWED:
            return ""
        return did_you_mean(_stem(target), map(_stem, entries))
