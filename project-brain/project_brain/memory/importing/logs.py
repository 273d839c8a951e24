"""Split a shared log into its entries. What is left over stays a page that links to them."""

from __future__ import annotations

from project_brain.memory.importing import dates, decisions, labels
from project_brain.memory.importing.piece import Piece, whole
from project_brain.memory.importing.source import Document
from project_brain.notes import sections
from project_brain.notes.sections import Section

_DECISION_LOGS = (
    "decisions", "decisionlog", "decisionslog", "adr", "adrs", "architecturedecisions",
    "designdecisions", "technicaldecisions",
)  # fmt: skip


class Log:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.text = document.body
        self.sections = sections.sections(self.text)
        self._cut: list[tuple[int, int, Piece]] = []

    def cut(self, start: int, end: int, kind: str, entry: str, text: str = "") -> Piece:
        """Take out an entry. Its `text` is that span, unless it is better put another way."""
        own = self.text[start:end].strip("\n").removesuffix("\n---").rstrip()
        piece = Piece(
            self.document, text or own, kind, labels.plain(entry), entry=entry or "untitled"
        )
        piece.names.append(entry)
        self._cut.append((start, end, piece))
        return piece

    def cut_section(self, section: Section, kind: str) -> Piece:
        return self.cut(section.start, section.end, kind, section.title)

    def cut_row(self, row: labels.Row, kind: str, entry: str, offset: int = 0) -> Piece:
        cells = (f"- **{labels.plain(name)}:** {cell}" for name, cell in row.cells.items() if cell)
        return self.cut(offset + row.start, offset + row.end, kind, entry, "\n".join(cells))

    def entries(self) -> list[Section]:
        """The outermost sections under the document's title."""
        has_title = [section.level for section in self.sections].count(1) == 1
        return outermost([s for s in self.sections if s.level > 1 or not has_title])

    def pieces(self) -> list[Piece]:
        rest, kept, position = whole(self.document), [], 0
        for start, end, piece in sorted(self._cut, key=lambda cut: cut[0]):
            kept.append(self.text[position:start])
            rest.parts.append(piece)
            position = end
        rest.text = "".join(kept) + self.text[position:]
        return [rest, *rest.parts]


def outermost(found: list[Section]) -> list[Section]:
    kept: list[Section] = []
    for section in found:
        if not kept or section.start >= kept[-1].end:
            kept.append(section)
    return kept


def _is_marked(section: Section) -> bool:
    numbered = decisions.number_in_heading(section.title) is not None
    return numbered or dates.span(section.title) is not None


def of_decisions(document: Document, every_section: bool = False) -> list[Piece]:
    """A decision for each dated or numbered heading, if the file is named as a log of them.

    With `every_section` it is known to be one, so any heading counts, or else any list item.
    """
    if document.name not in _DECISION_LOGS:
        return []
    log = Log(document)
    entries = log.entries()
    inner = [section for section in log.sections if entries and section.start >= entries[0].start]
    marked = outermost([section for section in inner if _is_marked(section)])
    if every_section:
        groups = {title for section in marked for title in section.trail[:-1]}
        plain = [entry for entry in entries if entry.title not in groups]
        marked = outermost(sorted(marked + plain, key=lambda section: section.start))
    for section in marked:
        decisions.describe(log.cut_section(section, "decision"))
    if every_section and not marked:
        for start, end in labels.item_spans(labels.shown(log.text)):
            entry = labels.item_text(log.text[start:end]).partition("\n")[0]
            decisions.describe(log.cut(start, end, "decision", entry))
    pieces = log.pieces()
    return pieces if pieces[1:] else []
