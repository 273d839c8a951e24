"""What is left of a record that was amended or forgotten, since other records still name its id.

An amendment lists its earlier versions under `amends`, the first one first. A forgotten note
leaves a stand-in with its id and none of its words, whose `forgot` is the kind that it was.
"""

from __future__ import annotations

from project_brain.index.condition import RECORDS, Filter, with_header_key
from project_brain.markdown.fields import as_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.notes.note import Note

AMENDS, FORGOT, KEPT = "amends", "forgot", "kept_versions"
STAND_INS = RECORDS & with_header_key(FORGOT)
# An amendment takes these from the first version.
AUTHORSHIP = ("created", "author", "agent")


def is_stand_in(entry: Entry) -> bool:
    return entry.is_record and bool(entry.get(FORGOT))


def amended_keys(entry: Entry | Note) -> list[str]:
    """The keys of the versions that a record lists as its earlier ones, and supersedes."""
    listed = entry.get_list(AMENDS) if entry.is_record else []
    return [key for key in listed if key in entry.get_list("supersedes")]


def all_of(catalog: Catalog, entry: Entry) -> list[Entry]:
    """Every version of a note that is here, stand-ins too."""
    first = [*amended_keys(entry), entry.key][0]
    amending = "SELECT n FROM labels WHERE field = 'amends' AND value = ?"
    amended = f"SELECT value FROM labels WHERE +field = 'amends' AND n IN ({amending})"
    matching = Filter(f"key = ? OR n IN ({amending}) OR key IN ({amended})", [first] * 3)
    return catalog.notes(matching, "oldest")


def _gave_way_to(catalog: Catalog, entry: Entry) -> list[Entry]:
    """The amendments from other branches that count as replaced by this one."""
    own = amended_keys(entry)
    return [
        other
        for other in (all_of(catalog, entry) if own else ())
        if other.successor == entry.key and other.key not in own
    ]


def earlier_keys(catalog: Catalog, entry: Entry) -> list[str]:
    """The keys of all the versions that a record replaces, whether or not they are here."""
    others = (key for e in _gave_way_to(catalog, entry) for key in (*amended_keys(e), e.key))
    return list(dict.fromkeys((*amended_keys(entry), *others)))


def earlier(catalog: Catalog, entry: Entry) -> list[Entry]:
    """The versions that a record replaces, unless they have been forgotten."""
    found = catalog.having("key", earlier_keys(catalog, entry))
    return [version for version in found if not is_stand_in(version)]


def later(catalog: Catalog, entry: Entry) -> list[Entry]:
    """The corrections of a record that nothing replaces in turn. Several are in conflict."""
    found = {other: earlier_keys(catalog, other) for other in all_of(catalog, entry)}
    replaced = {key for keys in found.values() for key in keys}
    return [other for other in found if entry.key in found[other] and other.key not in replaced]


def current(catalog: Catalog, entry: Entry) -> Entry:
    """The version that a write to this id means. One that a merge left unsettled means itself."""
    corrections = [] if entry.live else later(catalog, entry)
    return corrections[0] if len(corrections) == 1 else entry


def tags(catalog: Catalog, entry: Entry) -> list[str]:
    """A note's own tags, and those that were added by amendments that gave way to it."""
    found = entry.get_list("tags")
    for other in _gave_way_to(catalog, entry):
        shared = [key for key in amended_keys(other) if key in amended_keys(entry)]
        base = catalog.by_key(shared[-1]) if shared else None
        had = as_words(base.get_list("tags")) if base else []
        found += [tag for tag in as_words(other.get_list("tags")) if tag not in had]
    return as_words(found)


def inherited_fields(catalog: Catalog, entry: Entry) -> dict[str, object]:
    """What holds for an amendment although its own file says otherwise."""
    fields: dict[str, object] = {}
    if amended_keys(entry):
        fields = {key: entry.get(key) for key in AUTHORSHIP if key in entry.fields}
        if (merged := tags(catalog, entry)) != as_words(entry.get_list("tags")):
            fields["tags"] = merged
    return fields
