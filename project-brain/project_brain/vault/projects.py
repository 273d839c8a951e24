"""A project in the vault is a folder in `projects/` with an `index.md`."""

from __future__ import annotations

from project_brain.base.text import fold
from project_brain.index.catalog import Catalog
from project_brain.index.condition import under, with_header_key
from project_brain.index.entry import Entry
from project_brain.notes import names


def is_index(path: str) -> bool:
    return fold(path).split("/")[::2] == ["projects", "index.md"] and path.count("/") == 2


def indexes(catalog: Catalog) -> list[Entry]:
    found = catalog.notes(under("projects/"), "path")
    return [entry for entry in found if is_index(entry.path)]


def name_of(index: Entry) -> str:
    return index.path.split("/")[1]


def index_of(catalog: Catalog, name: str) -> Entry | None:
    """The index of the project with this name or folder."""
    wanted = fold(name.strip()).removeprefix("projects/").rstrip("/")
    by_name = {fold(name_of(index)): index for index in indexes(catalog)}
    is_path = "/" in wanted or wanted.endswith(".md")
    return by_name.get(wanted) or (None if is_path else by_name.get(names.slug(wanted)))


def notes_under(catalog: Catalog, index: Entry) -> list[Entry]:
    """The notes in a project's folder, and the captures that name it."""
    folder = index.path.rpartition("/")[0] + "/"
    nearby = catalog.notes(under(folder) | with_header_key("project"))
    name = names.slug(name_of(index))
    return [
        entry
        for entry in nearby
        if entry.path.startswith(folder)
        or (entry.get("project") and names.slug(entry.get("project")) == name)
    ]
