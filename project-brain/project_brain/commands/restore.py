from __future__ import annotations

from project_brain.base.text import one_line, plural
from project_brain.commands._declaration import Arg, Call, Operation, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.writing.restore_notes import LostNote


def run(call: Call) -> Reply:
    from project_brain.writing import restore_notes

    call.brain = restore_notes.brain_for(call.cwd)
    copies = restore_notes.chosen(call.brain, call["notes"])
    lost = [restore_notes.describe(copy) for copy in copies]
    data: dict[str, list[LostNote]] = {"lost": lost, "restored": [], "discarded": []}
    if not copies:
        return Reply(data, "No notes are lost.")
    if call["dry_run"]:
        return Reply(data, _listing("Would discard" if call["discard"] else "Would restore", lost))
    if call["discard"]:
        for copy in copies:
            copy.discard()
        return Reply({**data, "discarded": lost}, _listing("Discarded", lost))
    writer = call.writer()
    data["restored"] = restore_notes.restore(writer, copies)
    return Reply({**data, **writer.outcome()}, _listing("Restored", data["restored"]))


def _listing(verb: str, notes: list[LostNote]) -> str:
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
