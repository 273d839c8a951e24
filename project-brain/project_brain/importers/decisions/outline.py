"""The parts of a decision record, and the facts that it states about itself."""

from __future__ import annotations

import re

from project_brain.importers import labels, quoting, statuses, translations
from project_brain.importers.piece import Piece
from project_brain.markdown import sections
from project_brain.markdown.fields import as_list

CONTENT = re.compile(
    r"(?i)[\W\d_]*(?:context|problem|background|decision(?! (?:date|status|makers|record))"
    r"|consequences|considered|options|alternatives|rationale|introduction|motivation"
    rf"|(?:{translations.words('decision')})\b)"
)
# A line that starts in lower case, and is no label, goes on from the one before.
_WRAP = re.compile(r"(?<=\S)\n(?=[> ]*(?![\w -]{1,24}[:：=])[a-z(§])|(?<= by)\n(?![-*+\n])")


class DecisionOutline:
    """A decision's sections. What comes before its content is about the decision itself."""

    def __init__(self, piece: Piece) -> None:
        self._header = {} if piece.entry else piece.document.fields
        self.text = text = _WRAP.sub(" ", labels.shown(piece.text))
        self.sections = sections.sections(text)
        self._trails = sections.Trails(self.sections)
        content = (s.start for s in self.sections[1:] if CONTENT.match(s.title))
        self.content_start = next(content, len(text))
        self.preamble = text[: self.content_start]

    def headings_over(self, offset: int) -> list[str]:
        """Those of the sections around an offset, less the decision's title."""
        trail = self._trails.over(offset + 1)
        return trail[1:] if trail and offset < self.sections[0].end else trail

    def is_about_something_else(self, offset: int) -> bool:
        """Whether it is under the heading of an option, or of another decision."""
        return any(
            quoting.NOT_CHOSEN.search(title) or statuses.A_DECISION.match(title)
            for title in self.headings_over(offset)
            if not re.match(r"(?i)\W*status\b", title)
        )

    def values(self, names: str) -> list[str]:
        """What is given for a label, the likeliest first."""
        keyed = [
            ", ".join(as_list(value))
            for key, value in self._header.items()
            if re.fullmatch(names, re.sub(r"[-_]|(?<=[a-z])(?=[A-Z])", " ", str(key)), re.I)
        ]
        found = [
            value
            for value in labels.values(self.text, names)
            if not self.is_about_something_else(value.offset)
        ]
        early = [v.text for v in found if v.is_heading or v.offset < self.content_start]
        columns = [
            cell
            for row in reversed(labels.rows(self.preamble))
            for heading, cell in row.cells.items()
            if re.fullmatch(names, labels.plain(heading), re.I)
        ]
        late = [v.text for v in found if not v.is_heading and v.offset >= self.content_start]
        return [value for value in (*keyed, *early, *columns, *late) if value.strip()]
