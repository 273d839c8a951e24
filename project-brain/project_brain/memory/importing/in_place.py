"""Make the inline citations of this project's own earlier brain checkable, rewriting no page."""

from __future__ import annotations

import os
from typing import Any

from project_brain import files
from project_brain.memory import provenance
from project_brain.memory.importing.code import Code
from project_brain.memory.saving import Writer
from project_brain.notes import note
from project_brain.notes.pins import Pin
from project_brain.reference import Citation
from project_brain.text import plural


def pins(writer: Writer, code: Code, path: str) -> list[Pin]:
    """For each inline citation under `path` that its page does not have yet."""
    brain, found = writer.brain, []
    for entry in writer.catalog.select("path NOT LIKE 'records/%'", order="path"):
        if not files.is_within(path, os.path.realpath(brain.file(entry.path))):
            continue
        text = note.load(brain, entry.path).body
        origins = writer.catalog.rows("SELECT origin FROM cites WHERE n = ?", (entry.n,))
        has = {Citation.read(origin, brain.root).written for (origin,) in origins}
        for written, citation in code.inline(text, without=has).items():
            found.append(Pin(entry.key, written, citation.stored))
    return found


def record(writer: Writer, new: list[Pin]) -> dict[str, Any]:
    title = f"Imported {plural(len(new), 'inline citation')}"
    fields = {"adds_citations": True, "pins": [str(pin) for pin in new]}
    return provenance.write_record(writer, "update", title, fields)
