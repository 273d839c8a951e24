"""Give the best short notes of a list whole, so that no `read` has to follow."""

from __future__ import annotations

from project_brain.citations.citation import Citation
from project_brain.index import note_text, queries
from project_brain.notes.kinds import kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.recall.results import Result

_SHORT = 1000
_IN_ALL = 4000
_HEADING_MARKS = 100  # Room for the `#` and the blank lines around a title, which are not shown.
# Their substance is in the header.
_NEVER_WHOLE = ("config",)


def fill_in(catalog: Catalog, described: list[Result], entries: list[Entry]) -> None:
    room = _IN_ALL
    for result, entry in zip(described[:20], entries):
        if kind_of(entry.kind).is_event or entry.kind in _NEVER_WHOLE:
            continue
        if entry.body_length - len(entry.title) > _SHORT + _HEADING_MARKS:
            continue  # Known without reading it.
        body = note_text.body(catalog.brain, entry)
        if body and len(body) <= min(room, _SHORT):
            room -= len(body)
            stored = (stored for _, stored, _ in queries.citations_of(catalog, entry.n))
            result["whole"] = body
            result["cites"] = list(dict.fromkeys(Citation.read(each).written for each in stored))
