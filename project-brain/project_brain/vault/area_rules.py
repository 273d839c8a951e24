"""Which areas a vault has, and which of its notes may be edited."""

from __future__ import annotations

from collections.abc import Sequence

from project_brain.base.errors import Refused, WrongCall
from project_brain.base.text import fold
from project_brain.index import queries
from project_brain.index.catalog import Catalog
from project_brain.index.entry import Entry
from project_brain.markdown.fields import as_words
from project_brain.notes.brain import SETTINGS

SOURCE = "project-brain"
_AGENT_SOURCES = (SOURCE, "claude")  # obsidian-brain marks its notes with the second.
CATCH_ALL = "general"
_FIRST_AREAS = (CATCH_ALL, "work", "learning", "home")


def areas(catalog: Catalog) -> list[str]:
    """From the settings. Until they list any: a few of ours, and those that the notes use."""
    if listed := as_words(catalog.brain.settings().get("areas")):
        return listed
    used = queries.labels_in_use(catalog, "areas")
    return list(dict.fromkeys([*_FIRST_AREAS, *used]))


def checked_areas(catalog: Catalog, given: object) -> list[str]:
    """These areas as the vault spells them; with none given, its catch-all."""
    known = {fold(area): area for area in areas(catalog)}
    wanted = as_words(given)
    unknown = [area for area in wanted or [CATCH_ALL] if fold(area) not in known]
    if unknown:
        problem = f"Unknown area {unknown[0]!r}" if wanted else "A capture needs an area"
        raise WrongCall(
            "invalid-value",
            f"{problem}. Use one of: {', '.join(known.values())}. "
            f'The list is "areas" in {catalog.brain.file(SETTINGS)}.',
        )
    return [known[fold(area)] for area in wanted or [CATCH_ALL]]


def checked_fields(catalog: Catalog, fields: dict[str, object]) -> dict[str, object]:
    if any(fold(key) == "source" for key in fields):
        raise WrongCall("reserved-field", "'source' says who may edit the note. Use 'sources'.")
    if fields.get("areas"):
        return {**fields, "areas": checked_areas(catalog, fields["areas"])}
    return fields


def for_edit(
    catalog: Catalog, entry: Entry, fields: dict[str, object], cite: Sequence[str]
) -> dict[str, object]:
    """The fields that an edit may set. Refused unless an agent wrote the note."""
    if entry.get("source").lower() not in _AGENT_SOURCES:
        raise Refused(
            "hand-written",
            f"{entry.path} is not marked as an agent's note, so it is read but never edited. Add a "
            f"note that links to it; or its owner can put `source: {SOURCE}` in its frontmatter.",
        )
    if cite:
        raise WrongCall("bad-argument", "--cite is for a project's notes. Leave it out.")
    return checked_fields(catalog, fields)
