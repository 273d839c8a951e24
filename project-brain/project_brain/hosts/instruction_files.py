"""The files in which a team instructs its agents: where each client looks, and when it loads one."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from project_brain.base import files
from project_brain.base.errors import Refused
from project_brain.base.text import decode
from project_brain.markdown import prose
from project_brain.notes import scan


class Place(NamedTuple):
    """A file or a folder of them, from a project's root or from one of its packages.

    One that names no files `loads_always`, or else only on request. With `like_gitignore`, a
    pattern that has no inner slash holds at any depth, and any pattern may name a folder.
    """

    path: str
    loads_always: bool = True
    like_gitignore: bool = False


STANDING = ("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md")
PLACES = (
    Place(".claude/rules", like_gitignore=True),
    Place(".cursor/rules", loads_always=False),
    Place(".cursorrules"),
    Place(".agents/rules", loads_always=False),
    Place(".github/instructions", loads_always=False),
    Place(".github/copilot-instructions.md"),
    Place(".kiro/steering"),
    Place(".windsurf/rules", loads_always=False),
    Place(".windsurfrules"),
    Place(".clinerules/workflows", loads_always=False),
    Place(".clinerules"),
    *map(Place, STANDING),
)
# Markdown with no ending to say so.
DOTFILES = tuple(place.path for place in PLACES if re.fullmatch(r"\.\w+", place.path))
_IN_PLACE = re.compile(
    rf"(?s)(|.*?/)({'|'.join(re.escape(place.path) for place in PLACES)})(?:/.*\.mdc?)?"
)
_BY_PATH = {place.path: place for place in PLACES}
_NOT_THE_TEAMS = re.compile(r"(?:^|/)(?:vendor|third_party|node_modules|fixtures|testdata)/")
_IMPORT = re.compile(r"(?<![^\s(])@((?:[\w.~/-]|\\ )*\w)")


def place_of(path: str) -> tuple[str, Place] | None:
    """The folder for which a file speaks, with its closing slash, and the place that it is in."""
    match = _IN_PLACE.fullmatch(path)
    return (match[1], _BY_PATH[match[2]]) if match else None


def written_imports(text: str) -> Iterator[tuple[int, str]]:
    """The offset of each `@docs/style.md` in an instruction file, and its path as written."""
    for match in _IMPORT.finditer(prose.visible(text) if "@" in text else ""):
        yield match.start(), match[1].replace("\\ ", " ")


def imports_in(text: str, path: str) -> Iterator[tuple[int, str]]:
    """The offset of each relative import in the file at `path`, and the path that it leads to."""
    for offset, target in written_imports(text):
        if target[0] not in "~/":
            yield offset, posixpath.normpath(posixpath.join(posixpath.dirname(path), target))


def read_all(root: str, paths: Iterable[str], among: Iterable[str]) -> dict[str, str]:
    """The text of each instruction file `among` some of a project's `paths`, and what they import.

    A link counts as the file that it leads to. Files that git ignores are somebody's own.
    """
    known, texts = set(paths), {}
    waiting = sorted(path for path in among if place_of(path) and not _NOT_THE_TEAMS.search(path))
    for path in waiting:
        try:
            file = os.path.realpath(files.confine(root, path))
            path, data = files.relative(file, os.path.realpath(root)), files.read_bytes(file)
        except (OSError, Refused):
            continue  # Deleted but still tracked, or a link that leads out of the project.
        if path in known and path not in texts and len(data) <= scan.MAX_NOTE_BYTES:
            texts[path] = decode(data)
            waiting += (other for _, other in imports_in(texts[path], path) if other in known)
    return texts
