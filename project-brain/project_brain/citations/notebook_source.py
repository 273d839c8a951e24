"""A whole notebook as cited code: its cells' source, and nothing that running it rewrites."""

from __future__ import annotations

from project_brain.citations.citation import BLOCK, Citation
from project_brain.citations.excerpt import Excerpt
from project_brain.citations.formats import notebook
from project_brain.citations.formats.block import Malformed
from project_brain.citations.formats.table import NOTEBOOK
from project_brain.citations.source_file import SourceFile


def of(source: SourceFile) -> Excerpt:
    """One that is not well formed counts as text."""
    try:
        return NotebookSource(source, notebook.cells(source.text))
    except Malformed:
        return Excerpt(source)


class NotebookSource(Excerpt):
    def __init__(self, source: SourceFile, cells: list[notebook.Cell]) -> None:
        super().__init__(source)
        self.cells = cells

    @property
    def stamp(self) -> str:
        return self.fingerprint()

    @property
    def scheme(self) -> str:
        return NOTEBOOK.scheme

    def code(self) -> list[str]:
        return [part for cell in self.cells for part in (cell.kind, cell.source.rstrip("\n"))]

    def line_ranges(self) -> list[tuple[int, int]]:
        ranges, line, at = [], 1, 0
        for start, end in (cell.span for cell in self.cells):
            first = line + self.source.text.count("\n", at, start)
            line, at = first + self.source.text.count("\n", start, end), end
            ranges.append((first, line))
        return ranges or super().line_ranges()

    def matches(self, stamps: dict[str, str]) -> bool:
        """One that was pinned as text is still compared as text."""
        return super().matches(stamps) if BLOCK in stamps else Excerpt(self.source).matches(stamps)

    def stamps(self) -> dict[str, str]:
        source, stamps = self.source, dict.fromkeys((self.scheme, "text", BLOCK), self.stamp)
        stamps["file"] = source.seal(Citation(source.path, stamps=stamps))
        return {
            **stamps,
            **({"size": str(source.size)} if source.is_opaque else {"like": source.sketch}),
        }
