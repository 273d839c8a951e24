"""Tie a note to the passage that it came from, and record what became of its source."""

from __future__ import annotations

import re

from project_brain.base.errors import WrongCall
from project_brain.base.text import plural
from project_brain.citations.source_file import WorkingTree
from project_brain.index.pins import Pin
from project_brain.markdown.passages import Passages
from project_brain.recall import note_sources
from project_brain.recall.freshness import Freshness
from project_brain.writing import new_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain
    from project_brain.writing.note_writer import Writer
    from project_brain.writing.receipt import Receipt, Written


def stamped(brain: Brain, typed: str) -> str:
    """`CLAUDE.md:12-14` as it is stored. Refused unless those lines hold some text."""
    match = re.fullmatch(
        r"(?:\./)?(.+):(\d{1,7})(?:-(\d{1,7}))?", typed.partition(" @ ")[0].strip()
    )
    file = WorkingTree(brain.root, brain.repo, {}).read(match[1]) if match else None
    if match and file:
        above = (int(match[2]) - 1, int(match[3] or match[2]))
        start, end = (sum(len(line) + 1 for line in file.lines[:count]) for count in above)
        if stamp := Passages(file.text).stamp(start, end):
            return f"{match[0].removeprefix('./')} @ {stamp}"
    raise WrongCall(
        "bad-passage",
        f"There is no text at {typed!r}. Write a passage as FILE:12 or FILE:12-14, from the "
        "project's root.",
    )


def accepting(checks: Freshness, entry: Entry) -> list[Pin]:
    """Pins by which a note holds in spite of its sources. Only a whole file can be followed on."""
    pins = []
    for source, state in note_sources.out_of_step(checks, entry):
        file, stored = checks.checker.tree.read_if_possible(source.path), note_sources.RELEASED
        if file and state == "changed" and not source.is_passage:
            text = note_sources.as_imported(file.text)[0]
            stored = f"{source.path} @ {note_sources.file_stamp(source.path, text)}"
        pins.append(Pin(entry.key, source.name, stored))
    return pins


def confirm(writer: Writer, entries: list[Entry], body: str) -> Receipt | None:
    """None if their sources are in step, or their code is not: one call accepts one sort of change."""
    checks = Freshness(writer.catalog)
    pins = [pin for entry in entries for pin in accepting(checks, entry)]
    if not pins or any(map(checks.concern, entries)):
        return None
    title = f"Confirmed: the sources of {plural(len({pin.note for pin in pins}), 'note')}"
    return writer.receipt(record(writer, title, pins, body), {"pinned": []})


def record(writer: Writer, title: str, pins: list[Pin], body: str = "") -> Written:
    after = [earlier.key for pin in pins for earlier in writer.catalog.naming(pin.note, "pins")]
    fields = {"pins": [*map(str, pins)], "after": after}
    return new_record.write_record(writer, "update", title, fields, writer.clean(body))
