"""Write-ups of solved problems, as in docs/solutions. Each is a gotcha at the code that it names."""

from __future__ import annotations

import os
import re

from project_brain.importers import labels, quoting, statuses
from project_brain.importers.piece import Piece, whole
from project_brain.importers.source_folder import ImportedFile, squeezed

FOLDER = re.compile(r"solutions|solvedproblems|learnings|lessons(?:learn(?:ed|t))?|postmortems?")
_PROBLEM = "problem(?: summary| statement)?|symptoms?|issue|what happened"
_CAUSE = "(?:root )?causes?(?: analysis)?"
_FIX = "(?:working |final )?(?:solution|fix)|resolution|guidance"
_LESSON = "(?:key )?(?:lesson|insight|takeaway|learning)s?(?: learn(?:ed|t))?|rule"
_QUOTED = (_LESSON, _FIX, r"prevention(?: \w+)?", _CAUSE, _PROBLEM)


def read(documents: list[ImportedFile]) -> list[Piece]:
    return [_convert(document) for document in documents if _is_write_up(document)]


def _is_write_up(document: ImportedFile) -> bool:
    """A design also has a problem and a solution, so those headings alone do not tell."""
    if document.name in ("readme", "index") or "template" in document.name:
        return False
    if _has_header(document):
        return True
    above = squeezed(os.path.basename(os.path.dirname(document.source.folder)))
    parts = labels.values(labels.shown(document.body), f"(?:the )?(?:{'|'.join(_QUOTED)})")
    return any(map(FOLDER.fullmatch, (above, *document.folders))) and any(parts)


def _has_header(document: ImportedFile) -> bool:
    return any(map(document.field, ("problem_type", "root_cause", "symptoms")))


def _convert(document: ImportedFile) -> Piece:
    text = labels.shown(document.body)
    repeats = (len([*labels.values(text, names)]) > 1 for names in (_LESSON, _PROBLEM))
    if any(repeats) and not _has_header(document):
        document.warn("it holds several lessons, so it is a page. The bootstrap skill reads those")
        return whole(document, "page")
    piece = whole(document, "gotcha")
    if statuses.of_decision(document.get("status")) in ("superseded", "rejected"):
        piece.fields["status"] = "retired"
    if not document.get("summary"):
        quotes = [quoting.under(document.body, names) or "" for names in _QUOTED]
        # One that ends in a colon leads on to code, which a push has no room for.
        complete = [quote for quote in quotes if quote and not quote.endswith(":")]
        piece.fields["summary"] = next(iter(complete), document.get("description"))
    return piece
