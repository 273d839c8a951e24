"""Bring lost notes back from their safety copies, or let them go."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.base.errors import Missing, WrongCall
from project_brain.base.text import fold
from project_brain.git import history, refs
from project_brain.notes import brain as brains
from project_brain.notes.note import Note
from project_brain.writing import copy_store, safety_copies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain
    from project_brain.writing.copy_store import SafetyCopy
    from project_brain.writing.note_writer import Writer

    class LostNote(TypedDict):
        id: str
        path: str
        title: str
        type: str
        branch: str | None


_SHORTEST_PREFIX = 3


def brain_for(start: str) -> Brain:
    """The brain for `start`, even if it was never committed and has been cleaned away whole."""
    brain = brains.Brain(os.path.realpath(start))
    while brain.repo and not brains.is_brain(brain.folder):
        if safety_copies.copies(brain) or safety_copies.lost(brain):
            return brain
        if brain.root == brain.repo.top:
            break
        brain = brains.Brain(os.path.dirname(brain.root))
    return brains.require(start)


def describe(copy: SafetyCopy) -> LostNote:
    note = Note(copy.path, copy.data())
    return {
        "id": note.key,
        "path": copy.shown,
        "title": note.title_and_summary()[0],
        "type": note.kind,
        "branch": copy.branch or None,
    }


def chosen(brain: Brain, names: list[str]) -> list[SafetyCopy]:
    """The lost notes that these ids, paths or titles mean; with none, all of them."""
    lost = safety_copies.lost(brain)
    described = [(copy, describe(copy)) for copy in lost] if names else []
    picked: list[SafetyCopy] = []
    for name in names:
        matching = [copy for copy, facts in described if _is_called(facts, name)]
        matching = matching or [c for c in _reworked(brain) if _is_called(describe(c), name)]
        if not matching:
            raise Missing(
                "not-lost", f"No lost note is called {name!r}. `restore --dry-run` lists them."
            )
        if len({copy.path for copy in matching}) > 1:
            options = "; ".join(copy.shown for copy in matching[:8])
            raise WrongCall("ambiguous-note", f"{name!r} could be: {options}. Give the path.")
        picked += matching
    return list(dict.fromkeys(picked)) if names else lost


def _reworked(brain: Brain) -> list[SafetyCopy]:
    """Our text of notes that someone has changed by hand. Not lost, but there for the asking."""
    return [
        copy
        for copy in safety_copies.copies(brain)
        if files.read_if_present(brain.file(copy.path)) not in (None, copy.data())
    ]


def _is_called(facts: LostNote, name: str) -> bool:
    path = facts["path"]
    spellings = (path, path.partition("/")[2], path.rpartition("/")[2][:-3], facts["title"])
    is_id = (
        len(name) >= _SHORTEST_PREFIX and facts["id"].startswith(name) and "/" not in facts["id"]
    )
    return is_id or fold(name.removeprefix("./")) in map(fold, spellings)


def restore(writer: Writer, copies: list[SafetyCopy]) -> list[LostNote]:
    """Write each into this checkout. Other text that is in the way stays, and gets a neighbour."""
    from project_brain.writing import new_brain

    brain = writer.brain
    if copies and not brains.is_brain(brain.folder):
        new_brain.init(brain.root)
    here = refs.worktree_name(brain.repo) if brain.repo else ""
    restored: list[LostNote] = []
    # This checkout's go first: another's version of the same page would take their copy's place.
    for copy in sorted(copies, key=lambda copy: copy.worktree != here):
        facts, data = describe(copy), copy.data()
        path = copy.path if _redo_edit(writer, copy) else _free_path(brain, copy.path, data)
        entry = writer.catalog.by_path(copy.path) if copy.is_record and path != copy.path else None
        if entry and entry.kind != "update":
            facts["id"], facts["path"] = _as_successor(writer, entry, data)
            path = facts["path"].removeprefix(brain.prefix)
        elif path != copy.path:
            writer.warnings.append(
                f"{copy.shown} holds other text, so the lost version is {brain.shown(path)}. "
                "Merge the two by hand."
            )
        if not os.path.lexists(brain.file(path)):
            writer.create({path: data})
        copy.discard()
        safety_copies.keep(brain, [path])
        restored.append({**facts, "path": brain.shown(path)})
    return restored


def _as_successor(writer: Writer, entry: Entry, data: bytes) -> tuple[str, str]:
    """Write the lost text as the record's amendment, since two files cannot share an id."""
    from project_brain.writing import amendments

    note = Note(entry.path, data)
    status = note.status if note.status != entry.written_status else None
    done = amendments.write(writer, entry, note, status, set())
    writer.warnings.append(
        f"{entry.key} holds other text, so the lost version is {done['id']}, which amends it."
    )
    return done["id"], done["path"]


def _redo_edit(writer: Writer, copy: SafetyCopy) -> bool:
    """Put a lost edit back in place, on its own branch and over the text that it began from."""
    brain = writer.brain
    repo, store = brain.repo, copy_store.of_brain(brain)
    if not (repo and store) or copy.branch != brain.branch():
        return False
    if copy.is_record and history.is_committed(repo, copy.shown):
        return False
    base = history.content_at(repo, copy.head, copy.shown) if copy.head else None
    edit = store.last_edit(copy.path, copy.data())
    with brain.lock():
        present = files.read_if_present(brain.file(copy.path))
        if present is None:
            return False
        is_base = base in (present, present.replace(b"\r\n", b"\n"))
        if not (is_base or (edit and edit.began_from(present))):
            return False
        writer.replace(copy.path, copy.data())
    writer.catalog.absorb([copy.path])
    return True


def _free_path(brain: Brain, path: str, data: bytes) -> str:
    stem, extension = os.path.splitext(path)
    attempt = 0
    while files.read_if_present(brain.file(path)) not in (None, data):
        attempt += 1
        path = f"{stem}-restored{attempt if attempt > 1 else ''}{extension}"
    return path
