from __future__ import annotations

from project_brain.base.text import plural, some
from project_brain.commands._declaration import Arg, Call, Operation, Reply
from project_brain.commands._report_text import PlainReport
from project_brain.commands._shared import BODY_FILE, body_of, saved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.git.repo import Repo
    from project_brain.upkeep.landed_work import FollowUp

_LISTED = 12
_LEFT = {
    "next": "It left these, which the brief no longer shows. Add a task for any that still matter:",
    "blocked": "These blockers stay in the brief until you `update` its handoff to retired:",
}


def run(call: Call) -> Reply:
    from project_brain.git.repo import optional
    from project_brain.upkeep import landed_work
    from project_brain.writing import merge_record

    summary = "\n\n".join(filter(None, (call["summary"], body_of(call))))
    receipt = merge_record.record(
        call.writer(), call["branch"], summary, call["into"] or "", call["force"]
    )
    reply, out = saved(receipt, f"Recorded the merge of {receipt['merged']}"), PlainReport()
    for field, heading in _LEFT.items():
        for step in out.under(heading, reply.data[field]):
            out.item(out.words(step))
    repo = call.brain.repo
    # The record is written, so a failure from here on must not look as if it were not.
    with optional(repo, "what the merge leaves to settle"):
        if repo and _is_at(repo, receipt["into"]):
            work = landed_work.follow_up(call.writer(), repo, receipt, call["fix"])
            reply.data.update(work)
            _follow_up(out, work)
    reply.text = "\n".join([reply.text, *out.lines])
    return reply


def _is_at(repo: Repo, target: str) -> bool:
    """Where only pull requests reach the target, its notes are settled on a branch made from it."""
    from project_brain.git import refs

    return target == repo.branch() or repo.head() in refs.tips(repo, target)


def _follow_up(out: PlainReport, work: FollowUp) -> None:
    from project_brain.commands import _attention_text

    out.heading(
        f"It changed {plural(len(work['files']), 'file')}: {some(work['files'], 8) or 'none'}."
    )
    if work["fixed"]:
        out.say(f"Re-pinned {plural(len(work['fixed']['pinned']), 'citation')} that only moved.")
    if not _attention_text.count(work["attention"]):
        out.say("No note on them or from it is stale, broken or has a rival.")
    if any(work["attention"].values()):
        out.heading("To settle:")
        _attention_text.write(out, work["attention"])
    if work["stale_elsewhere"]:
        out.say(f"`check` has {plural(work['stale_elsewhere'], 'stale note')} on other code.")
    for heading, notes in (
        ("Still in force on those files. Does the merged code go against any?", work["standing"]),
        ("Open, the branch's own and those on its files first. Did it finish any?", work["open"]),
    ):
        for each in out.under(heading, notes[:_LISTED]):
            said = f": {out.words(each['summary'], 160)}" if each["summary"] else ""
            out.item(f"{each['type']} {out.title(each['title'])} [{out.code(each['id'])}]{said}")
        if notes[_LISTED:]:
            out.item(f"and {len(notes) - _LISTED:,} more")
    if work["hub"]:
        out.heading(f"The hub, {work['hub']['path']} (hash {work['hub']['hash']}):")
        out.say(work["hub"]["body"])
    elif work["is_default"]:
        out.heading("There is no hub.")


OPERATION = Operation(
    "merged",
    "Record that a branch has landed, and list what that leaves to settle",
    run,
    group="Team",
    example='merged feature/rotation "Keys can now be rotated without logging anyone out."',
    args=(
        Arg("branch", "the branch that landed; it may be deleted", positional=True, required=True),
        Arg("summary", "what it brought (default: its purpose and last handoff)", positional=True),
        Arg("body", "more detail, in Markdown", metavar="TEXT"),
        BODY_FILE,
        Arg("into", "the branch that it landed on (default: detected)", metavar="BRANCH"),
        Arg("fix", "re-pin the cited code that it only moved", "flag"),
        Arg("force", "record it although git shows no sign of the landing", "flag"),
    ),
    keys=("id", "path", "merged", "into", "next", "blocked"),
    details="Landing is detected without this. The record adds the summary to the branch note, "
    "settles a probable landing, and takes the branch's unfinished steps out of the brief. "
    "On the branch that it landed on, the reply lists stale notes with their diffs, broken rules, "
    "rivals, open work, the decisions on the merged files, and the hub.",
)
