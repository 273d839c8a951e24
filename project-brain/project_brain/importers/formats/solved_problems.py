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
_DATE_KEYS = ("created", "date", "date solved", "solved")


def read(documents: list[ImportedFile]) -> list[Piece]:
    return [_convert(document) for document in documents if _is_write_up(document)]


def _is_write_up(document: ImportedFile) -> bool:
    """A design also has a problem and a solution, so those headings alone do not tell."""
    if document.name in ("readme", "index") or "template" in document.name:
        return False
    if any(map(document.field, ("problem_type", "root_cause", "symptoms"))):
        return True
    text = labels.shown(document.body)
    above = squeezed(os.path.basename(os.path.dirname(document.source.folder)))
    if any(map(FOLDER.fullmatch, (above, *document.folders))):
        return _has_part(text, "|".join(_QUOTED))
    return _has_part(text, "root cause(?: analysis)?") and _has_part(text, _FIX)


def _has_part(text: str, names: str) -> bool:
    return any(True for _ in labels.values(text, f"(?:the )?(?:{names})"))


def _convert(document: ImportedFile) -> Piece:
    piece = whole(document, "gotcha")
    piece.created = document.date(*map(document.get, _DATE_KEYS))
    piece.finds_mentions = True
    if statuses.of_decision(document.get("status")) in ("superseded", "rejected"):
        piece.fields["status"] = "retired"
    if not document.get("summary"):
        quotes = [quoting.under(document.body, [names]) or "" for names in _QUOTED]
        # One that ends in a colon leads on to code, which a push has no room for.
        complete = [quote for quote in quotes if quote and not quote.endswith(":")]
        piece.fields["summary"] = next(iter(complete), document.get("description"))
    return piece
