"""The parts of a decision record, and the facts that it states about itself."""

from __future__ import annotations

import re
from bisect import bisect_right
from urllib.parse import unquote

from project_brain.base.text import one_line
from project_brain.importers import labels, quoting, statuses, translations
from project_brain.markdown import sections

CONTENT = re.compile(
    r"(?i)[\W\d_]*(?:context|problem|background|decision(?! (?:date|status|makers|record))"
    r"|consequences|considered|options|alternatives|rationale|introduction|motivation"
    rf"|(?:{translations.words('context')}|{translations.words('decision')})\b)"
)
_HTML = re.compile(
    r"(?P<cell>(?:</t[dh]>\s*)?<t[dh]\b[^<>]{0,100}>)|(?P<bold></?(?:b|strong)>)"
    r"|</?t(?:able|head|body|[rdh])>"
)


_BADGE = re.compile(
    r"(?i)\[?!\[[^\[\]]{0,100}\]\([^()\s]{0,100}/badge/(?:(?:status|adr)[-/](?P<status>[^-/?)]{1,40})"
    r"|date-(?P<date>(?:--|[^-?)]){1,30}))[^()]{0,200}\)(?:\]\([^()]{0,300}\))?"
)
_UNTICKED = re.compile(r"(?m)^.{0,6}\[ \].*$")


def _as_label(badge: re.Match[str]) -> str:
    value = unquote(badge["status"] or badge["date"]).replace("--", "-").replace("_", " ")
    return f"| {badge.lastgroup}: {one_line(value)} |".ljust(len(badge[0]))


def _as_markdown(tag: re.Match[str]) -> str:
    mark = "|" if tag["cell"] else "**" if tag["bold"] else ""
    return mark.ljust(len(tag[0])) if tag[0][1] == "/" else mark.rjust(len(tag[0]))


def _simplified(text: str) -> str:
    """Badges and HTML as labels, no hard wraps, and no unchosen menu items. Every offset holds."""
    text = _UNTICKED.sub(lambda box: " " * len(box[0]), statuses.without_menus(text))
    return statuses.unwrapped(_HTML.sub(_as_markdown, _BADGE.sub(_as_label, text)))


class DecisionOutline:
    """A decision's sections. What comes before its content is about the decision itself."""

    def __init__(self, text: str) -> None:
        self.text = text = _simplified(text)
        self.sections = sections.sections(text)
        self._starts = [section.start for section in self.sections]
        content = (s.start for s in self.sections[1:] if CONTENT.match(s.title))
        self.content_start = next(content, len(text))

    def headings_over(self, offset: int) -> list[str]:
        """Those of the sections around an offset, less the decision's title."""
        at = bisect_right(self._starts, offset) - 1
        if at < 1:
            return []
        return self.sections[at].trail[offset < self.sections[0].end :]

    def is_about_something_else(self, offset: int) -> bool:
        """Whether it is under the heading of an option, or of another decision."""
        return any(
            quoting.NOT_CHOSEN.search(title) or statuses.A_DECISION.match(title)
            for title in self.headings_over(offset)
            if not re.match(r"(?i)\W*status\b", title)
        )

    def values(self, names: str) -> list[str]:
        """What is given for a label, the likeliest first."""
        found = [
            value
            for value in labels.values(self.text, names)
            if not self.is_about_something_else(value.offset)
        ]
        early = [v.text for v in found if v.is_heading or v.offset < self.content_start]
        columns = [
            cell
            for row in reversed(labels.rows(self.text[: self.content_start]))
            for heading, cell in row.cells.items()
            if re.fullmatch(names, labels.plain(heading), re.I)
        ]
        late = [v.text for v in found if not v.is_heading and v.offset >= self.content_start]
        return [value for value in (*early, *columns, *late) if value]
