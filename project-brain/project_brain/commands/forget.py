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
    named_in = [brain.shown(path) for path in plan.still_named_in()]
    if done:
        plan.carry_out(writer)
    paths = [brain.shown(entry.path) for entry in (*plan.notes, *plan.bookkeeping)]
    if plan.also_removed_on:
        writer.warnings.append(
            f"{some(plan.also_removed_on)} removes this too. It is safer to merge that: git can "
            "take one file deleted on two branches for a conflict."
        )
    receipt = {
        "confirmed": done,
        "notes": [
            {**mention(brain, entry), "in_history": entry.path in plan.in_history}
            for entry in plan.notes
        ],
        "files": paths,
        "removed": paths if done else [],
        "rewritten": [brain.shown(path) for path in (*plan.pages, *plan.retitled)],
        "named_in": named_in,
        "stand_ins": [brain.shown(path) for path in plan.stand_ins],
        **writer.outcome(),
    }
    lines = [f"{'Forgot' if done else 'Would forget'} {plural(len(plan.notes), 'note')}:"]
    lines += [f"  {brain.shown(e.path)}: {one_line(e.title, 150)}" for e in plan.notes]
    lines += _consequences(plan, receipt["rewritten"])
    if named_in:
        lines.append(f"Its title is still in {some(named_in, 10)}. Edit or forget those too.")
    lines.append(_history(plan))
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
        lines.append(f"Its links and title go from: {some(rewritten, 10)}")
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
    lines = []
    if plan.in_history:
        lines.append("Git's history still has the text, as do other branches and clones.")
    edited = [e.key for e in plan.notes if e.path in plan.committed - plan.in_history]
    if edited:
        lines.append(
            f"Git has only an older text of {some(edited)}: nothing can bring back what is uncommitted."
        )
    if plan.committed:
        lines[-1] += " If a commit held a credential, revoke that."
    unsaved = [e.key for e in plan.notes if e.path not in plan.committed]
    unsaved += [f"the reason in update {update.key}" for update in plan.unsaved_reasons]
    if unsaved:
        lines.append(f"Never committed, so nothing can bring back {some(unsaved)}.")
    return "\n".join(lines)


OPERATION = Operation(
    "forget",
    "Remove a note that should never have been written",
    run,
    group="Notes",
    example="forget open-questions",
    args=(NOTES, Arg("confirm", "do it; without this, it only shows what it would do", "flag")),
    keys=("confirmed", "notes", "files", "removed", "rewritten", "named_in", "stand_ins"),
    details="Its earlier versions and the updates about it go too, and pages lose their links to "
    "it. What it superseded or closed stays so. Git's history keeps what was committed.",
)
