"""One module a source format. Each `read` converts the documents that it recognises."""

from __future__ import annotations

from project_brain.importers.decisions import supersession
from project_brain.importers.formats import (
    adr,
    claude_memory,
    devbrain,
    memory_bank,
    pages,
    project_brain,
    rule_files,
    second_brain,
    solved_problems,
)
from project_brain.importers.piece import Piece
from project_brain.importers.source_folder import ImportedFile

# The more particular come first; each gets the documents that those before it left.
_READERS = {
    "second-brain": second_brain.read,
    "project-brain": project_brain.read,
    "devbrain": devbrain.read,
    "memory-bank": memory_bank.read,
    "claude-memory": claude_memory.read,
    "agent-rules": rule_files.read,
    "obsidian-brain": pages.read_captures,
    "brain-vault": pages.read_brain_vault,
    "adr": adr.read,
    "solved-problems": solved_problems.read,
    "markdown": pages.read,
}
PERSONAL = ("obsidian-brain", "brain-vault")


def convert(documents: list[ImportedFile]) -> dict[str, list[Piece]]:
    """The pieces, by the format that they were read as."""
    found = {}
    for name, read in _READERS.items():
        if pieces := read(documents):
            found[name] = pieces
        taken = {piece.document for piece in pieces}
        documents = [d for d in documents if d not in taken and d.path not in d.source.skipped]
    decisions = (p for pieces in found.values() for p in pieces if p.kind == "decision")
    supersession.link([piece for piece in decisions if not piece.key])
    return found
