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


def cite_in_place(writer: Writer, path: str, confirm: bool) -> dict[str, Any]:
    """Pin each inline citation under `path` that its page does not have yet."""
    brain, code, pins = writer.brain, NamedCode(writer.brain, set()), []
    for entry in writer.catalog.notes(~RECORDS, "path"):
        if not files.is_within(path, os.path.realpath(brain.file(entry.path))):
            continue
        text = note.load(brain, entry.path).body
        origins = queries.citations_as_written(writer.catalog, entry.n)
        has = {Citation.read(origin, brain.root).written for origin in origins}
        for written, citation in code.inline(text, without=has).items():
            pins.append(str(Pin(entry.key, written, citation.stored)))
    report = {"present": 0, "formats": ["project-brain"], "citations": len(pins)}
    if pins and confirm:
        title = f"Imported {plural(len(pins), 'inline citation')}"
        fields = {"adds_citations": True, "pins": pins}
        report.update(new_record.write_record(writer, "update", title, fields))
    writer.warnings += code.warnings()
    return report
