"""Add a note to the vault. Every note there is a page, named for its title."""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import count

from project_brain.base import clock
from project_brain.base.errors import Refused, WrongCall
from project_brain.base.text import fold
from project_brain.index import lookup
from project_brain.index.catalog import Catalog
from project_brain.markdown.fields import as_text
from project_brain.notes import names, vault
from project_brain.notes.brain import Brain
from project_brain.notes.kinds import CAPTURES, Kind
from project_brain.vault import area_rules, captures, projects
from project_brain.writing import add_note, new_record
from project_brain.writing.note_writer import Writer
from project_brain.writing.receipt import Receipt

_FOLDERS = {"concept": "concepts", "person": "people"}
_OF_A_BRANCH = ("handoff", "merge", "update")


def add(
    writer: Writer,
    kind: Kind,
    title: str,
    body: str,
    fields: dict[str, object],
    supersedes: Sequence[str] = (),
    path: str = "",
) -> Receipt:
    if kind.name in _OF_A_BRANCH:
        raise WrongCall("wrong-kind", f"A {kind.name} belongs to a project. Add a project-note.")
    catalog, title = writer.catalog, add_note.clean_title(writer, title)
    if kind.name in CAPTURES:
        parts, fields = captures.split_fields(fields)
        body = captures.body(title, body, parts)
        fields["areas"] = area_rules.checked_areas(catalog, fields.get("areas"))
    given = add_note.clean_fields(writer, kind, title, area_rules.checked_fields(catalog, fields))
    replaced = [lookup.require(catalog, name) for name in supersedes]
    header = {
        "type": kind.name,
        "title": title,
        **new_record.origin(writer),
        **given,
        "source": area_rules.SOURCE,
        "supersedes": [entry.key for entry in replaced],
        "was": new_record.page_statuses(replaced),
        "after": new_record.latest_status_records(catalog, replaced),
    }
    data = new_record.compose(header, writer.clean(body))
    if kind.name in CAPTURES:
        if path:
            raise WrongCall("bad-argument", "A capture's name is given out. Leave out --path.")
        day = clock.day(as_text(header["created"]))  # The person's own, as in their daily notes.
        path = _capture(writer, f"{day} {names.slug(title)}", data)
    else:
        path = _typed_path(catalog, path) if path else _path(catalog, kind, title, given)
        writer.create({path: data})
    return writer.receipt({"id": path, "path": path}, {})


def _capture(writer: Writer, stem: str, data: bytes) -> str:
    """Write it under the first name that is free, which another process may take first."""
    inbox = vault.as_spelt(writer.brain, "Inbox")
    for number in count(1):
        path = f"{inbox}/{stem}{f'-{number}' if number > 1 else ''}.md"
        try:
            writer.create({path: data})
            break
        except Refused as refusal:
            is_taken = os.path.lexists(writer.brain.file(vault.as_spelt(writer.brain, path)))
            if refusal.code != "exists" or not is_taken:
                raise
    return path


def _path(catalog: Catalog, kind: Kind, title: str, fields: dict[str, object]) -> str:
    project = as_text(fields.get("project"))
    if kind.name == "project":
        index = projects.index_of(catalog, project or title)
        folder = vault.as_spelt(catalog.brain, f"projects/{names.slug(project or title)}")
        return index.path if index else f"{folder}/index.md"
    if project and kind.name not in _FOLDERS:
        folder = _project_folder(catalog, project)
    else:
        folder = vault.as_spelt(catalog.brain, _FOLDERS.get(kind.name, "scratch"))
    return f"{folder}/{names.page_stem(title)}.md"


def _project_folder(catalog: Catalog, name: str) -> str:
    index = projects.index_of(catalog, name)
    if index is None:
        known = ", ".join(map(projects.name_of, projects.indexes(catalog))) or "none"
        raise Refused(
            "no-index",
            f"The project {name!r} needs its index first: `add project NAME --in personal`. "
            f"Projects: {known}.",
        )
    return index.path.rpartition("/")[0]


def _typed_path(catalog: Catalog, typed: str) -> str:
    path = typed.replace("\\", "/").removeprefix("./")
    path = path if path.lower().endswith(".md") else path + ".md"
    catalog.brain.file(path)
    parts = path.split("/")
    in_projects = fold(parts[0]) == "projects"
    if len(parts) < 2 + in_projects or not _is_for_notes(catalog.brain, parts):
        raise Refused(
            "bad-name",
            "A personal note goes in projects/NAME/, concepts/, people/, scratch/ or another "
            "folder that the vault has, and in no hidden one.",
        )
    if in_projects and not projects.is_index(path):
        return "/".join([_project_folder(catalog, parts[1]), *parts[2:]])
    return f"{vault.as_spelt(catalog.brain, '/'.join(parts[:-1]))}/{parts[-1]}"


def _is_for_notes(brain: Brain, parts: list[str]) -> bool:
    if parts[0] in ("records", "raw", "cache") or any(part[:1] == "." for part in parts):
        return False
    return fold(parts[0]) in map(fold, vault.FOLDERS) or os.path.isdir(brain.file(parts[0]))
