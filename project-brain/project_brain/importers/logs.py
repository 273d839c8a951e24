"""Split a shared log into its entries. What is left over stays a page that links to them."""

from __future__ import annotations

from project_brain.importers import labels
from project_brain.importers.piece import Piece, whole
from project_brain.importers.source_folder import ImportedFile
from project_brain.markdown import sections
from project_brain.markdown.sections import Section


class Log:
    def __init__(self, document: ImportedFile) -> None:
        self.document = document
        self.text = document.body
        self.sections = sections.sections(self.text)
        self.trails = sections.Trails(self.sections)
        self._cut: list[Piece] = []

    def cut(self, start: int, end: int, kind: str, entry: str, text: str = "") -> Piece:
        """Take out an entry. Its `text` is that span, unless it is better put another way."""
        own = self.text[start:end].strip("\n").removesuffix("\n---").rstrip()
        piece = Piece(
            self.document, text or own, kind, labels.plain(entry), entry=entry or "untitled"
        )
        piece.names.append(entry)
        piece.span = start, end
        self._cut.append(piece)
        return piece

    def cut_section(self, section: Section, kind: str) -> Piece:
        return self.cut(section.start, section.end, kind, section.title)

    def cut_row(self, row: labels.TableRow, kind: str, entry: str, offset: int = 0) -> Piece:
        cells = (f"- **{labels.plain(name)}:** {cell}" for name, cell in row.cells.items() if cell)
        return self.cut(offset + row.start, offset + row.end, kind, entry, "\n".join(cells))

    def entries(self) -> list[Section]:
        """The outermost sections under the document's title."""
        has_title = [section.level for section in self.sections].count(1) == 1
        return outermost([s for s in self.sections if s.level > 1 or not has_title])

    def pieces(self) -> list[Piece]:
        rest, kept, position = whole(self.document), [], 0
        rest.parts = sorted(self._cut, key=lambda piece: piece.span)
        for start, end in (piece.span for piece in rest.parts):
            kept.append(self.text[position:start])
            position = end
        rest.text = "".join(kept) + self.text[position:]
        return [rest, *rest.parts]


def outermost(found: list[Section]) -> list[Section]:
    kept: list[Section] = []
    for section in found:
        if not kept or section.start >= kept[-1].end:
            kept.append(section)
    return kept
