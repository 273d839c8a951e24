"""Make an import the next version of an earlier one, with what the team did to that.

Each import lists marks of what its source gave, so whatever else the note has is the team's.
"""

from __future__ import annotations

import re
from typing import Any

from project_brain.base.text import digest_text
from project_brain.citations.citation import Citation
from project_brain.importers.earlier_imports import earlier_versions, first_version
from project_brain.importers.piece import Piece
from project_brain.index import versions
from project_brain.index.catalog import Catalog
from project_brain.index.entry import Entry
from project_brain.markdown.fields import as_list, as_words
from project_brain.notes import note
from project_brain.notes.header_keys import KEYS, RULE_NAMES
from project_brain.notes.kinds import is_live, kind_of
from project_brain.recall.freshness import Freshness
from project_brain.writing import new_record

GIVEN = "import_gave"
_NOT_CARRIED = {
    "id", "type", "status", "created", "date_from", "branch", "commit", "author", "agent", "after",
    "was", "amends", "amended", "amended_by", "supersedes", "updates", "to", "plan", "violates",
    "moved_from", "passage", "imported_from", "import_key", "supersedes_files", GIVEN,
}  # fmt: skip


def _items(key: str, value: object) -> dict[str, str]:
    """Each by its mark. A citation's stamps are no part of that."""
    items = as_words(value) if key == "tags" else as_list(value)
    names = (Citation.read(item).written if key == "cites" else item for item in items)
    return {_mark(key, name): item for name, item in zip(names, items)}


def _mark(key: str, text: str) -> str:
    # Less any ids in its links, which are settled later.
    return digest_text(f"{key} {re.sub(r'-[a-z0-9]{12}', '', text).strip()}")[:6]


def marks(given: note.Note) -> list[str]:
    carried = (_items(key, value) for key, value in given.fields.items() if key not in _NOT_CARRIED)
    return [_mark("status", given.status), _mark("", given.body), *(m for c in carried for m in c)]


def _given(catalog: Catalog, old: Entry) -> set[str]:
    """For a note of an earlier release, which has no marks, doubt keeps a tag or citation."""
    if old.get(GIVEN):
        return {*old.get(GIVEN).split()}
    first = note.load(catalog.brain, first_version(catalog, old).path)
    teams = (_items(key, first.fields.get(key)) for key in ("tags", "cites", "spared", *RULE_NAMES))
    return {*marks(first)}.difference(*teams)


def complete(
    catalog: Catalog,
    piece: Piece,
    old: Entry,
    new: note.Note,
    fields: dict[str, Any],
    restated: set[str],
) -> None:
    """Add to `fields`, from which `new` was made. The sources of the `restated` notes came too."""
    chains = ([*earlier_versions(catalog, each), each.key] for each in (*piece.rivals, old))
    earlier = list(dict.fromkeys(key for chain in chains for key in chain))
    fields["supersedes"] = [*fields.get("supersedes", ()), *earlier]
    if versions.is_stand_in(old):
        return
    latest = [each.key for each in (old, *piece.rivals)]
    closed = catalog.having("key", latest if old.get(versions.AMENDS) else earlier)
    after = {*fields.get("after", ()), *latest, *new_record.latest_status_records(catalog, closed)}
    given = _given(catalog, old)
    # Earlier releases read a status in prose. One that is not understood now stays as they read it.
    if piece.doubt and not old.get(GIVEN) and (not old.live or new.status == "proposed"):
        given = given - {_mark("status", old.written_status)} | {_mark("status", new.status)}
    fields.update(
        _header(catalog, old, new, given),
        amends=earlier,
        amended=piece.created,
        updates=sorted(entry.key for entry in closed),
        # One that is only superseded would go on replacing what its source no longer does.
        to="dropped" if {*old.get_list("supersedes")} - {*earlier} else "superseded",
        was=new_record.page_statuses(closed),
        after=sorted(after),
    )
    for rival in piece.rivals:
        for key, value in _header(catalog, rival, new, _given(catalog, rival)).items():
            ours = fields.setdefault(key, value)
            if isinstance(ours, list):
                fields[key] = [*{**_items(key, value), **_items(key, ours)}.values()]
    is_replaced_here = any(r.get("successor") for r in catalog.naming(old.key, "updates"))
    if is_replaced_here or old.successor not in restated:
        piece.later_status = piece.later_status or _status(catalog, old, new, given)
    if new.status == "rejected" != old.written_status and any(map(old.get_list, RULE_NAMES)):
        # Written as rejected, it would go on enforcing its rules.
        fields["status"], piece.later_status = "proposed", piece.later_status or "rejected"
    if _mark("", note.load(catalog.brain, old.path).body) not in given:
        piece.document.warn(f"its note's text was edited here, and that edit stays in {old.key}")


def _header(catalog: Catalog, old: Entry, new: note.Note, given: set[str]) -> dict[str, Any]:
    """The fields of the new version in which the team's additions and removals make a difference."""
    fields = {}
    pinned = {checked.origin: checked.citation.stored for checked in Freshness(catalog).of(old)}
    has_rules = any(map(old.get_list, RULE_NAMES))
    for key in (key for key in {**old.fields, **new.fields} if key not in _NOT_CARRIED):
        had, has = _items(key, old.fields.get(key)), _items(key, new.fields.get(key))
        if key not in KEYS or KEYS[key].shape == "text":
            if had.keys() - given:
                fields[key] = old.fields[key]
            continue
        # A rule holds within its citations, so none of those goes with the text that named it.
        is_needed = key == "cites" and has_rules
        kept = {m: item for m, item in had.items() if m in has or m not in given or is_needed}
        added = (item for mark, item in has.items() if mark not in given and mark not in kept)
        fields[key] = [*(pinned.get(i, i) if key == "cites" else i for i in kept.values()), *added]
    return fields


def status_before_closing(catalog: Catalog, old: Entry) -> str:
    """Its status until an import closed it for the loss of its source, if that was the last word."""
    records = catalog.naming(old.key, "updates", "supersedes", "closes")
    seen = {key for record in records for key in record.get_list("after")}
    return next((r.get("before_source_went") for r in records[::-1] if r.key not in seen), "")


def _status(catalog: Catalog, old: Entry, new: note.Note, given: set[str]) -> str:
    """A status that the team gave, unless the source has since given another. Else the new note's."""
    theirs = status_before_closing(catalog, old) or old.status
    if _mark("status", theirs) in given or not (
        _mark("status", new.status) in given or old.successor
    ):
        return new.status
    kind = kind_of(new.kind)
    return theirs if theirs in kind.statuses else new.status if is_live(theirs) else kind.closed_as
