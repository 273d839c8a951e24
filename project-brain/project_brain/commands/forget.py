from __future__ import annotations

from project_brain.base.text import one_line, plural, some
from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._shared import NOTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.entry import Entry
    from project_brain.upkeep.forgetting import Forgetting


def run(call: Call) -> Reply:
    from project_brain.recall.results import mention
    from project_brain.upkeep import forgetting

    writer, brain, done = call.writer(), call.brain, call["confirm"]
    plan = forgetting.Forgetting(call.catalog, call.notes(call["notes"]))
    if done:
        plan.carry_out(writer)
    paths = [brain.shown(entry.path) for entry in (*plan.notes, *plan.bookkeeping)]
    if plan.also_removed_on:
        writer.warnings.append(
            f"{some(plan.also_removed_on)} removes this too. It is safer to merge that: git can "
            "take one file deleted on two branches for a conflict."
        )
    receipt = writer.receipt(
        confirmed=done,
        notes=[
            {**mention(brain, entry), "in_history": entry.path in plan.committed}
            for entry in plan.notes
        ],
        files=paths,
        removed=paths if done else [],
        rewritten=[brain.shown(path) for path in plan.pages],
        stand_ins=[brain.shown(path) for path in plan.stand_ins],
    )
    lines = [f"{'Forgot' if done else 'Would forget'} {plural(len(plan.notes), 'note')}:"]
    lines += [f"  {brain.shown(e.path)}: {one_line(e.title, 150)}" for e in plan.notes]
    lines += _consequences(plan, receipt["rewritten"]) + [_history(plan)]
    if not done:
        lines.append("Nothing has changed. Add --confirm to do it.")
    return Reply(receipt, "\n".join(lines))


def _named(entry: Entry) -> str:
    return f'{entry.kind} "{one_line(entry.title, 80)}" [{one_line(entry.key, 80)}]'


def _consequences(plan: Forgetting, rewritten: list[str]) -> list[str]:
    lines = []
    if plan.bookkeeping:
        lines.append(f"With it: {plural(len(plan.bookkeeping), 'update')} about nothing else.")
    if rewritten:
        lines.append(f"Links change in: {some(rewritten, 10)}")
    lines += [f"The index takes over its link to {_named(page)}." for page in plan.adopted]
    lines += [
        f"Stays {entry.status}: {_named(entry)}. `update` changes that." for entry in plan.closed
    ]
    lines += [f"Still open, and about it: {_named(entry)}." for entry in plan.still_naming]
    lines += [f"Its corrected version stays: {_named(entry)}." for entry in plan.corrections]
    raw = [path for entry in plan.notes for path in entry.get_list("sources") if path[:4] == "raw/"]
    if raw:
        lines.append(f"Its source material stays: {one_line(some(raw), 300)}")
    if plan.stand_ins:
        lines.append("A short record with none of its text stands in for it, where others name it.")
    return lines


def _history(plan: Forgetting) -> str:
    unsaved = [entry.key for entry in plan.notes if entry.path not in plan.committed]
    lost = f"Never committed, so nothing can bring back {some(unsaved)}." if unsaved else ""
    kept = (
        "Git's history still has the text, as do other branches and clones. "
        "If it held a credential, revoke that."
    )
    return "\n".join(filter(None, (kept if plan.committed else "", lost)))


OPERATION = Operation(
    "forget",
    "Remove a note that should never have been written",
    run,
    group="Notes",
    example="forget open-questions",
    args=(NOTES, Arg("confirm", "do it; without this, it only shows what it would do", "flag")),
    keys=("confirmed", "notes", "files", "removed", "rewritten", "stand_ins"),
    details="Its earlier versions and the updates about it go too, and pages lose their links to "
    "it. What it superseded or closed stays so. Git's history keeps the text.",
)
