from __future__ import annotations

from project_brain.operation import Arg, Call, Operation, Reply
from project_brain.text import one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def run(call: Call) -> Reply:
    from project_brain.memory import restoring
    from project_brain.memory.saving import Writer
    from project_brain.notes.catalog import Catalog

    brain = restoring.brain_for(call.cwd)
    copies = restoring.chosen(brain, call["notes"])
    lost = [restoring.describe(copy) for copy in copies]
    data: dict[str, Any] = {"lost": lost, "restored": [], "discarded": []}
    if not copies:
        return Reply(data, "No notes are lost.")
    if call["dry_run"]:
        return Reply(data, _listing("Would discard" if call["discard"] else "Would restore", lost))
    if call["discard"]:
        for copy in copies:
            copy.discard()
        return Reply({**data, "discarded": lost}, _listing("Discarded", lost))
    writer = Writer(Catalog(brain), call.agent)
    try:
        data["restored"] = restoring.restore(writer, copies)
    finally:
        writer.catalog.close()
    return Reply(writer.receipt(**data), _listing("Restored", data["restored"]))


def _listing(verb: str, notes: list[dict[str, Any]]) -> str:
    lines = [f"{verb} {plural(len(notes), 'note')}:"]
    for note in notes:
        written = f" (written on {note['branch']})" if note["branch"] else ""
        lines.append(f"{note['path']}: {one_line(note['title'], 150)}{written}")
    return "\n".join(lines)


OPERATION = Operation(
    "restore",
    "Bring back notes that were never committed and have since been deleted",
    run,
    group="Team",
    example="restore --dry-run",
    args=(
        Arg(
            "notes",
            "ids, paths or titles (default: every lost note)",
            "list",
            metavar="NOTE",
            positional=True,
        ),
        Arg("discard", "let them go for good instead", "flag"),
        Arg("dry_run", "only list them", "flag"),
    ),
    keys=("lost", "restored", "discarded"),
    details="Each note that the tool writes has a safety copy in git's own folder until it is "
    "committed, so it survives `git clean` and `git worktree remove`. Nothing is overwritten.",
)
