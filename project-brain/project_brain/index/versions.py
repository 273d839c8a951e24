"""What is left of a record that was amended or forgotten, since other records still name its id.

An amendment lists its earlier versions under `amends`. A forgotten note leaves a stand-in with
its id and none of its words, whose `forgot` is the kind that it was.
"""

from __future__ import annotations

from project_brain.index.condition import RECORDS, with_header_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry

AMENDS, FORGOT = "amends", "forgot"
STAND_INS = RECORDS & with_header_key(FORGOT)


def is_stand_in(entry: Entry) -> bool:
    return entry.is_record and bool(entry.get(FORGOT))


def earlier(catalog: Catalog, entry: Entry) -> list[Entry]:
    """The versions that a record corrects, unless they have been forgotten."""
    found = catalog.having("key", entry.get_list(AMENDS) if entry.is_record else ())
    return [version for version in found if not is_stand_in(version)]


def later(catalog: Catalog, entry: Entry) -> list[Entry]:
    """The corrections of a record that nothing corrects in turn. Several are concurrent."""
    found = [
        other
        for other in catalog.naming(entry.key, "supersedes")
        if other.is_record and entry.key in other.get_list(AMENDS)
    ]
    corrected = {key for other in found for key in other.get_list(AMENDS)}
    return [other for other in found if other.key not in corrected]


def current(catalog: Catalog, entry: Entry) -> Entry:
    """The version that a write to this id means. One that a merge left unsettled means itself."""
    corrections = [] if entry.live or entry.contested else later(catalog, entry)
    return corrections[0] if len(corrections) == 1 else entry
