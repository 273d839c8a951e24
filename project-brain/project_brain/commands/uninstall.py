from __future__ import annotations

from project_brain.base.errors import WrongCall
from project_brain.base.text import one_line, plural
from project_brain.commands._declaration import Arg, Call, Operation, Reply


def run(call: Call) -> Reply:
    from project_brain.commands._setup_report import describe, did
    from project_brain.hosts import registry
    from project_brain.integrations.setup import uninstall

    agent = registry.named(call["agent"]).name if call["agent"] is not None else ""
    if agent and call["purge"]:
        raise WrongCall("bad-argument", "--purge removes what all agents share. Give it no AGENT.")
    result = uninstall.uninstall(agent, call.cwd, confirm=call["confirm"], purge=call["purge"])
    if not did(result, "removed"):
        closing = "There is nothing to remove."
    elif result["lost"]:
        closing = _only_copies(result["lost"], result["dry_run"])
    elif result["dry_run"]:
        closing = "Nothing changed. Repeat with --confirm to remove these. Notes are never touched."
    else:
        closing = "Done. Your notes are as they were."
    return Reply(result, "\n".join([*describe(result), closing]), int(did(result, "refused")))


def _only_copies(lost: list[dict[str, str]], dry_run: bool) -> str:
    notes = "".join(f"\n  {note['path']}: {one_line(note['title'], 150)}" for note in lost)
    what = f"the only copy of {plural(len(lost), 'lost note')}:{notes}\n"
    if not dry_run:
        return f"Done. This deleted {what}Your other notes are as they were."
    return (
        f"Nothing changed. With --confirm, this would delete {what}"
        "Run `project-brain restore` first to bring them back."
    )


OPERATION = Operation(
    "uninstall",
    "Remove what setup and hook-install added, and never a note",
    run,
    group="Set-up",
    example="uninstall",
    args=(
        Arg("agent", "disconnect only this agent (default: remove everything)", positional=True),
        Arg("confirm", "remove it; without this, only show what would go", "flag"),
        Arg("purge", "also remove safety copies, transcripts and backups of settings", "flag"),
    ),
    keys=("dry_run", "changes", "backups", "lost"),
    details="What you have edited is kept, and --purge names any lost note whose only copy it "
    "would delete. Exits 1 if a file could not be parsed. The plugin itself "
    "is removed by its host, and a package by pip or pipx.",
)
