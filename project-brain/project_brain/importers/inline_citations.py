"""Make the inline citations of this project's own earlier brain checkable, rewriting no page."""

from __future__ import annotations

import os
from typing import Any

from project_brain.base import files
from project_brain.base.text import plural
from project_brain.citations.citation import Citation
from project_brain.importers.named_code import NamedCode
from project_brain.index import queries
from project_brain.index.condition import RECORDS
from project_brain.index.pins import Pin
from project_brain.notes import note
from project_brain.writing import new_record
from project_brain.writing.note_writer import Writer


def pins(writer: Writer, code: NamedCode, path: str) -> list[Pin]:
    """For each inline citation under `path` that its page does not have yet."""
    brain, found = writer.brain, []
    for entry in writer.catalog.notes(~RECORDS, "path"):
        if not files.is_within(path, os.path.realpath(brain.file(entry.path))):
            continue
        text = note.load(brain, entry.path).body
        origins = queries.citations_as_written(writer.catalog, entry.n)
        has = {Citation.read(origin, brain.root).written for origin in origins}
        for written, citation in code.inline(text, without=has).items():
            found.append(Pin(entry.key, written, citation.stored))
    return found


def record(writer: Writer, new: list[Pin]) -> dict[str, Any]:
    title = f"Imported {plural(len(new), 'inline citation')}"
    fields = {"adds_citations": True, "pins": [str(pin) for pin in new]}
    return {**new_record.write_record(writer, "update", title, fields)}
