from __future__ import annotations

from project_brain.base import clock
from project_brain.base.text import one_line, plural, some
from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._project_or_vault import IN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_LISTED = 60


def run(call: Call) -> Reply:
    from project_brain.importers import importer

    report = importer.run(
        call.writer(),
        call.path(call["path"]),
        confirm=call["confirm"] and not call["dry_run"],
        project=call["project"] or "",
        date_order=call["dates"] or "",
        keep=call["keep"],
    )
    return Reply(report, "\n".join([*_notes(report), *_totals(report)]))


def _notes(report: dict[str, Any]) -> list[str]:
    notes = report["notes"]
    lines = [
        f"  {note['from']} -> {one_line(note['type'], 30)}, {one_line(note['status'], 30)}, "
        + clock.day(note["created"])
        + (" (supersedes its earlier import)" if note["replaces"] else "")
        for note in notes[:_MOST_LISTED]
    ]
    updated = [
        f"  {one_line(n['title'], 80)} -> {n['status']}. {n['reason']}" for n in report["updated"]
    ]
    lines += updated[:_MOST_LISTED]
    more = len(notes) + len(updated) - len(lines)
    return [
        f"{report['source']} ({', '.join(report['formats']) or 'markdown'})",
        *lines,
        *([f"  and {more:,} more; --json lists them all"] if more else []),
    ]


def _totals(report: dict[str, Any]) -> list[str]:
    reasons: dict[str, list[str]] = {}
    for skipped in report["skipped"]:
        reasons.setdefault(skipped["reason"], []).append(skipped["path"])
    lines = [f"Left out, as {reason}: {some(paths)}." for reason, paths in reasons.items()]
    if report["broken_links"]:
        lines.append(f"Links that already led nowhere: {some(report['broken_links'])}.")
    # A rule only has scopes, which are not checked against the code.
    if report["citations"] and any(note["type"] != "rule" for note in report["notes"]):
        lines.append("Citations start from today's code, which an old note may not describe.")
    if report["present"]:
        lines.append(f"{plural(report['present'], 'note')} from an earlier import left as found.")
    counts = (
        (len(report["notes"]), "note"),
        (len(report["updated"]), "update"),
        (report["citations"], "citation"),
        (len(report["copied"]), "attachment"),
    )
    added = ", ".join(plural(count, noun) for count, noun in counts if count)
    if not added:
        return [*lines, "Nothing to add."]
    if report["dry_run"]:
        return [*lines, f"Would add {added}. Nothing has changed; add --confirm to import."]
    return [*lines, f"Added {added}, in {report['root']}. The source is unchanged."]


OPERATION = Operation(
    "import",
    "Convert ADRs, agent rules, write-ups, memory banks or any Markdown into notes",
    run,
    group="Set-up",
    example="import .brain",
    args=(
        Arg("path", "a folder or a Markdown file", positional=True, required=True),
        Arg("confirm", "import; without it, only preview", "flag"),
        Arg("dry_run", "only preview, even with --confirm", "flag"),
        Arg("keep", "keep the notes whose source has gone, and do not close them", "flag"),
        Arg("project", "from a vault of several projects, only this one", metavar="NAME"),
        Arg("dates", "how to read 01/02/2024", metavar="ORDER", choices=("dmy", "mdy")),
        IN,
    ),
    keys=(
        "dry_run",
        "formats",
        "notes",
        "present",
        "updated",
        "citations",
        "copied",
        "skipped",
        "broken_links",
    ),
    details="The source is never changed, and a second import follows its edits, renames and deletions.",
)
