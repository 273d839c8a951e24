"""Find the note that a person means by an id, a path, a link name or a title."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.base.errors import Missing, Refused, WrongCall, did_you_mean
from project_brain.index import versions
from project_brain.index.condition import Filter, of_kind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry

_SHORTEST_PREFIX = 3


def matches(catalog: Catalog, name: str) -> list[Entry]:
    """The notes that `name` could mean, by the first reading that fits any."""
    name = name.strip().encode("utf-8", "replace").decode()
    if name.startswith("[[") and name.endswith("]]"):
        name = name[2:-2].partition("|")[0].partition("#")[0].strip()
    path = name.removeprefix("./").removeprefix(catalog.brain.prefix)
    return (
        catalog.notes(Filter("key = ? OR path = ?", (name, path)))
        or catalog.having("path", catalog.resolver().candidates(path))
        or by_title(catalog, name)
        or _by_id_prefix(catalog, name)
        # The brief shows each id in brackets.
        or (matches(catalog, name.strip("[]")) if name[:1] + name[-1:] == "[]" else [])
    )


def _by_id_prefix(catalog: Catalog, prefix: str) -> list[Entry]:
    if len(prefix) < _SHORTEST_PREFIX or not prefix.isascii():
        return []
    return catalog.notes(Filter("key >= ? AND key < ? AND key != path", (prefix, prefix + "~")))


def by_title(catalog: Catalog, title: str) -> list[Entry]:
    found = catalog.notes(Filter("title = ? COLLATE NOCASE AND kind != 'update'", (title,)))
    amended = {key for entry in found for key in entry.get_list(versions.AMENDS)}
    found = [entry for entry in found if entry.key not in amended]
    return [entry for entry in found if entry.live] or found


def current(catalog: Catalog, name: str, cwd: str = "") -> Entry:
    """As `require`, for a write: the name of a record that was amended means its new version."""
    return versions.current(catalog, require(catalog, name, cwd))


def require(catalog: Catalog, name: str, cwd: str = "") -> Entry:
    """The one note that `name` means. A path may also be absolute, or start from `cwd`."""
    files.check_length(name)
    brain = catalog.brain
    from_cwd = os.path.realpath(os.path.join(cwd or brain.root, name.replace("\0", "")))
    folder = os.path.realpath(brain.folder)
    if files.is_within(folder, from_cwd) and os.path.isfile(from_cwd):
        name = files.relative(from_cwd, folder)
    meant = matches(catalog, name)
    found = [entry for entry in meant if not versions.is_stand_in(entry)]
    if meant and not found:
        raise Missing("no-such-note", f"{name!r} was forgotten. Only git's history may have it.")
    if len(found) == 1:
        return found[0]
    if found:
        options = "; ".join(f"{brain.shown(entry.path)} ({entry.title})" for entry in found[:8])
        raise WrongCall("ambiguous-note", f"{name!r} could be: {options}. Give the path.")
    path = name.removeprefix(brain.prefix)
    if path.strip():
        brain.file(path)
    if path in catalog.skipped:
        raise Refused("skipped", f"{brain.shown(path)} is not read: {catalog.skipped[path]}.")
    recent = catalog.notes(~of_kind("update"), limit=2000)
    known = [e.title for e in recent] + [e.key for e in recent]
    raise Missing(
        "no-such-note",
        f"No note is called {name!r}.{did_you_mean(path, known)} "
        "`project-brain search` finds notes by their words.",
    )
