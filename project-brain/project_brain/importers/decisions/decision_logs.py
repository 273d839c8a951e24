"""Find the decisions in a file that holds several."""

from __future__ import annotations

import re

from project_brain.importers import dates, labels
from project_brain.importers.decisions import parsing
from project_brain.importers.decisions.outline import CONTENT
from project_brain.importers.logs import Log, outermost
from project_brain.importers.piece import Piece
from project_brain.importers.source_folder import ImportedFile, squeezed
from project_brain.markdown.sections import Section

_NAMES = (
    "decisions", "decisionlog", "decisionslog", "adr", "adrs", "architecturedecisions",
    "designdecisions", "technicaldecisions",
)  # fmt: skip
_ADR_HEADING = re.compile(r"(?im)^#{1,4} +\W{0,3}adr[-_ #]{0,2}\d")
# Roo Code's `[2025-07-30 09:19:54] - Use queues`, but not the line with which its template opens.
_TIMESTAMPED = re.compile(
    r"(?im)^(?:#+ +decision\b.*\n+)?(?!.*Log of updates made)"
    r"(?:[-*+] +|\d+\. +)?(?P<entry>[*\\\[]{0,4}\d{4}-\d\d-\d\d\b.*[^\W\d]{2}.*)"
)
_FACTS = f"decision|{parsing.STATUS}"

# Where an entry starts and ends, and the line that names it.
_Span = tuple[int, int, str]


def read(document: ImportedFile, every_section: bool = False) -> list[Piece]:
    """A decision for each entry, and a page for the rest. Nothing, if it is no such log.

    With `every_section` it is known to be one, so any heading counts, or else any list item.
    """
    if document.name not in _NAMES and not _holds_whole_records(document):
        return []
    log = Log(document)
    if _is_one_record(log):
        return []
    spans = _sections(log, every_section) or (_items(log) if every_section else _labelled(log))
    spans = spans or _timestamped(log)
    for start, end, entry in spans:
        if not _has_own_record(document, entry):
            parsing.describe(log.cut(start, end, "decision", entry), log.trails.over(start))
    rows = [] if spans or _has_records_beside(document) else _rows(log)
    for row in rows:
        parsing.describe(log.cut_row(row, "decision", row.get("title", "decision")))
    if document.name == "decisionlog" and not (spans or rows or _has_records_beside(document)):
        document.warn(
            "its entries cannot be told apart, so it is a page. The bootstrap skill reads it"
        )
        return log.pieces()
    return log.pieces() if spans or rows else []


def _holds_whole_records(document: ImportedFile) -> bool:
    """Under any name. An index has such headings too, but the records are files beside it."""
    if len(_ADR_HEADING.findall(document.body)) < 2:
        return False
    records = _ADR_HEADING.split(labels.shown(document.body))[1:]
    decided = sum(bool(labels.first(record, "decision")) for record in records)
    return decided > 1 and not _has_records_beside(document)


def _has_own_record(document: ImportedFile, entry: str) -> bool:
    """Whether an entry's heading names an ADR that is a file of the import, and is the fuller account."""
    named = {int(number) for number in re.findall(r"(?i)\badr[-_ #]{0,2}(\d{1,5})\b", entry)}
    records = (other for other in document.source.documents if parsing.number_of(other) in named)
    title = squeezed(parsing.bare_title(re.split(r"(?i)\badr[-_ #]{0,2}\d+\W*", entry)[-1]))
    return bool(named) and any(title in squeezed(other.text[:1000]) for other in records)


def _has_records_beside(document: ImportedFile) -> bool:
    beside = (d for d in document.source.documents if d.folder == document.folder)
    return any(parsing.number_in_name(other.stem) is not None for other in beside)


def _rows(log: Log) -> list[labels.TableRow]:
    """One whose decision links to another file is an index's."""
    rows = labels.rows(labels.shown(log.text))
    stated = (row for row in rows if not labels.is_nothing(row.get("decision")))
    return [row for row in stated if not re.search(r"\.md\)|\[\[", log.text[row.start : row.end])]


def _is_marked(section: Section) -> bool:
    numbered = parsing.number_in_heading(section.title) is not None
    return numbered or dates.span(section.title) is not None


def _is_one_record(log: Log) -> bool:
    """Its outermost sections are the parts of a decision, even if they are numbered."""
    parts = [parsing.bare_title(entry.title).lower() for entry in log.entries()]
    return parts.count("context") == parts.count("decision") == 1


def _sections(log: Log, every_section: bool) -> list[_Span]:
    entries = log.entries()
    inner = [section for section in log.sections if entries and section.start >= entries[0].start]
    # Beside ADR-1 or DEC-1, "2. Decisions" or "Phase 1 (2024-01-02)" only groups them.
    levels = {section.level for section in inner if parsing.has_prefix(section.title)}
    marked = outermost([s for s in inner if s.level >= min(levels, default=0) and _is_marked(s)])
    if log.document.name == "adr" and not levels and not labels.first(log.text, _FACTS):
        return []  # The numbered steps of a guide to writing them.
    if every_section:
        groups = {title for section in marked for title in section.trail[:-1]}
        plain = [entry for entry in entries if entry.title not in groups]
        marked = outermost(sorted(marked + plain, key=lambda section: section.start))
    found = [entry for section in marked for entry in _of_one_day(section) or [section]]
    return [(section.start, section.end, section.title) for section in found]


def _of_one_day(section: Section) -> list[Section]:
    """The entries under a heading that is only a date."""
    is_one = any(CONTENT.fullmatch(part.title.strip("*: ")) for part in section.parts)
    return section.parts if dates.is_all_of(section.title.strip("[]")) and not is_one else []


def _labelled(log: Log) -> list[_Span]:
    """The outermost sections, if they each have a "Decision" or "Status" of their own."""
    text = labels.shown(log.text)
    named = (section for section in log.entries() if not CONTENT.fullmatch(section.title))
    found = [s for s in named if labels.first(text[s.body_start : s.end], "decision|status")]
    is_one = (len([*labels.values(text[s.body_start : s.end], "decision")]) < 2 for s in found)
    return [(s.start, s.end, s.title) for s in found] if all(is_one) else []


def _items(log: Log) -> list[_Span]:
    spans = labels.item_spans(labels.shown(log.text))
    return [(a, b, labels.item_text(log.text[a:b]).partition("\n")[0]) for a, b in spans]


def _timestamped(log: Log) -> list[_Span]:
    text = labels.shown(log.text)
    lines = list(_TIMESTAMPED.finditer(text))
    # Where one heading lists several, there is no telling which rationale is whose.
    if len(lines) > len(re.findall(r"(?im)^#+ +rationale", text)) > 0:
        return []
    ends = [line.start() for line in lines[1:]] + [len(text)]
    return [(line.start(), end, line["entry"].strip()) for line, end in zip(lines, ends)]
