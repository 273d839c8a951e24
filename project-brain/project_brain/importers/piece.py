"""A draft of one imported note: a whole document, or one entry of a log."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from project_brain.importers.source_folder import ImportedFile
from project_brain.index.entry import Entry
from project_brain.notes.kinds import kind_of


@dataclass(eq=False)
class Piece:
    """With no `kind` it is a page that keeps whatever its own header says."""

    document: ImportedFile
    text: str
    kind: str = ""
    title: str = ""
    created: str = ""
    fields: dict[str, Any] = field(default_factory=dict)
    # Its heading or row in a log. Empty for a whole document, which alone has the header.
    entry: str = ""
    # Header keys that name other pieces, such as `supersedes`.
    related: dict[str, list[Piece]] = field(default_factory=dict)
    # What links call it, besides its file's name.
    names: list[str] = field(default_factory=list)
    # The entries that were cut out of this text.
    parts: list[Piece] = field(default_factory=list)
    # Source material, which goes to raw/ byte for byte.
    is_raw: bool = False
    # False for a decision that says nothing of its status.
    has_status: bool = True
    # A line that may give a decision another status, and was not understood.
    doubt: str = ""
    # The decisions that a sentence, of its text or theirs, may say that it replaces.
    may_replace: list[Piece] = field(default_factory=list)
    # For each glob that a rule names, the scopes at which it is shown.
    scopes: dict[str, list[str]] = field(default_factory=dict)
    # False for a rule, which stays true when the code that it names changes.
    is_watched: bool = True
    # Where an entry starts and ends in its document's body.
    span: tuple[int, int] = (0, 0)
    # Files outside the import, each holding a decision that this one replaces.
    replaced_files: list[str] = field(default_factory=list)
    # One that an update gives it once it is written, since its own text does not.
    later_status: str = ""

    # Settled by `destinations`. `source` is its file and stamp, if that is in the project.
    origin: str = ""
    source: str = ""
    fingerprint: str = ""
    path: str = ""
    key: str = ""
    is_new: bool = True
    earlier: Entry | None = None
    # What other branches made of the same source, which its next version also replaces.
    rivals: list[Entry] = field(default_factory=list)

    @property
    def is_record(self) -> bool:
        return kind_of(self.kind).is_record

    @property
    def is_native(self) -> bool:
        """Another brain's record, which keeps its id and its header."""
        return self.is_record and "" != self.key == self.document.get("id")

    def relate(self, key: str, other: Piece) -> None:
        if other is not self and other not in self.related.setdefault(key, []):
            self.related[key].append(other)


def whole(document: ImportedFile, kind: str = "", **fields: Any) -> Piece:
    return Piece(document, document.body, kind, fields=fields)
