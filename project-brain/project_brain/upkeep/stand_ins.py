"""The record that takes a forgotten note's place: its id, its order and its effects, and no words.

It names no author or time of forgetting, so two branches that forget one note write the same file.
"""

from __future__ import annotations

import posixpath

from project_brain.index import current_status, versions
from project_brain.index.catalog import Catalog
from project_brain.index.condition import named_by
from project_brain.index.entry import Entry
from project_brain.notes import names
from project_brain.notes.kinds import KINDS
from project_brain.writing import new_record

_EFFECTS = ("after", "closes", "was", "pins", "adds_citations")
# These two keep their kind, or the handoffs that they replaced would be back in the brief.
_OF_A_BRANCH = ("handoff", "merge")
_LINEAGE = ("branch", "commit", "forked_from", "renamed_from", "earlier", "landed", "still_blocked")


def has_effects(entry: Entry) -> bool:
    """Whether other notes would change if this one were simply deleted."""
    bearing = ("updates", "supersedes", "closes", "pins", "landed")
    return any(map(entry.get_list, bearing)) or (
        entry.kind == "handoff" and bool(entry.get("after"))
    )


def compose(catalog: Catalog, entry: Entry, is_linked: bool) -> tuple[str, bytes]:
    """A stand-in's path and bytes. The old file name, with its title, stays only for links."""
    own = _of_record(catalog, entry) if entry.is_record else _of_page(catalog, entry)
    kind = entry.kind if entry.is_record and entry.kind in _OF_A_BRANCH else "update"
    former = [*entry.get_list("moved_from"), entry.path]
    fields = {
        "id": entry.key if entry.key != entry.path else names.id_from(entry.path + entry.hash),
        "type": kind,
        "title": f"Forgotten {entry.kind}",
        "created": entry.created,
        versions.FORGOT: entry.kind,
        "status": "retired" if kind != "update" else None,
        **own,
        "moved_from": former if is_linked or entry.key == entry.path else None,
    }
    data = new_record.compose(fields, "")
    name = names.record_name(entry.created, "forgotten", names.id_from(data.decode()))
    # Git takes a folder that loses its last file for a renamed one, and then merges stop.
    folder = posixpath.dirname(entry.path) if entry.is_record else KINDS["update"].folder
    return f"{folder}/{name}", data


def _of_record(catalog: Catalog, entry: Entry) -> dict[str, object]:
    kept = (*_EFFECTS, *(_LINEAGE if entry.kind in _OF_A_BRANCH else ()))
    fields: dict[str, object] = {key: entry.fields.get(key) for key in kept}
    later = versions.later(catalog, entry)
    # Any other amendment is from a branch that did not know, and is forgotten with it.
    spared = {key for each in later for key in (*versions.amended_keys(each), each.key)}
    fields[versions.KEPT] = sorted(spared - {*versions.amended_keys(entry), entry.key}) or "none"
    if not later:
        fields["import_key"] = entry.fields.get("import_key")  # So that `import` leaves it out.
    updated, replaced = entry.get_list("updates"), entry.get_list("supersedes")
    status = (entry.get("to") or entry.get("status")).lower() if updated else ""
    if not current_status.is_in_force(catalog, entry):
        # With no status to give, it still orders the records that came before and after it.
        is_silent = not updated and entry.kind not in _OF_A_BRANCH
        return {**fields, "updates": replaced if is_silent else updated, "to": status}
    if status not in ("", "superseded"):
        return {**fields, "updates": updated, "to": status, "supersedes": replaced}
    named = list(dict.fromkeys((*updated, *replaced)))
    return {**fields, "updates": named, "to": "superseded" if named else None}


def _of_page(catalog: Catalog, page: Entry) -> dict[str, object]:
    """The fields that keep closed what a forgotten page replaces, since it has no id to leave."""
    replaced = [
        entry
        for entry in catalog.notes(named_by(page.n, "supersedes"), "path")
        if entry.status == "superseded"
    ]
    return {
        "updates": [entry.key for entry in replaced],
        "to": "superseded" if replaced else None,
        "was": new_record.page_statuses(replaced),
        "after": sorted(set(new_record.latest_status_records(catalog, replaced))),
    }
