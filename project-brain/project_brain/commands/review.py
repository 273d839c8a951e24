from __future__ import annotations

import re

from project_brain.base.text import plural, some
from project_brain.commands._declaration import Arg, Call, Operation, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.commands._report_text import PlainReport
    from project_brain.recall.results import Mention
    from project_brain.upkeep.branch_review import Review

# A record's file name says less than the label beside it.
_LABELLED_LINK = re.compile(r"\[\[\d{4}-[^\[\]|]+\|([^\[\]]+)\]\]")
_RULE_LABELS = {
    "forbid": "Forbids",
    "forbid_command": "Stops the command",
    "unless": "Unless it has",
    "before": "Shown before",
    "protect": "Protects",
    "requires": "A change there requires one in",
}


def run(call: Call) -> Reply:
    from project_brain.commands import _every_brain

    reply = _every_brain.run(call, _review)
    reply.text = reply.text or "No note changes, and nothing needs attention."
    return reply


def _review(folder: str, call: Call) -> Reply:
    """One brain. Another than the call's own that has nothing to say gives no text."""
    from project_brain.base import secrets
    from project_brain.commands import _attention_text, _report_text
    from project_brain.recall import results
    from project_brain.upkeep import branch_review

    review: Review = secrets.redacted(branch_review.build(call.catalog, call["base"] or ""))
    is_markdown = call["format"] == "markdown"
    out = _report_text.MarkdownReport() if is_markdown else _report_text.PlainReport()
    unsettled = _attention_text.count(review["attention"])
    if is_markdown or folder:
        where = f" in {out.code(folder)}" if folder else ""
        out.say(f"{'## ' * is_markdown}Project Brain{where}")
    out.say(_summary(out, review, unsettled))
    opening = len(out.lines)
    if any(review["attention"].values()):
        out.heading("Needs attention" if unsettled else "Worth knowing")
        _attention_text.write(out, review["attention"])
    for part in (_added, _changed, _updated, _confirmed, _removed, _handoffs):
        part(out, review)
    if review["other_files"]:
        out.heading("Other files")
        out.item(some([out.code(path) for path in review["other_files"]], 10))
    if review["uncommitted"]:
        out.heading("Not committed yet")
        out.item(f"{plural(len(review['uncommitted']), 'file')} in {out.code(call.brain.prefix)}")
    warnings = results.skipped_warnings(call.catalog)
    # Only what is printed reaches a pull request, and it must not look complete if it is not.
    for warning in (*warnings, *call.unchecked()) if is_markdown else ():
        out.say(out.words(warning, 1000))
    is_quiet = folder and len(out.lines) == opening
    return Reply({**review, "warnings": warnings}, "" if is_quiet else out.text())


def _summary(out: PlainReport, review: Review, unsettled: int) -> str:
    counted = (
        (len(review["added"]), "adds {}", "note"),
        (len(review["changed"]), "edits {}", "note"),
        (len(review["updated"]), "gives {} a status", "note"),
        (len(review["confirmed"]), "confirms {}", "citation"),
        (len(review["removed"]), "removes {}", "note"),
        (sum(review["tidied"].values()), "tidies away {}", "record"),
        (len(review["handoffs"]), "leaves {}", "handoff"),
    )
    does = [verb.format(plural(count, noun)) for count, verb, noun in counted if count]
    listed = " and ".join(filter(None, (", ".join(does[:-1]), *does[-1:]))) or "changes no note"
    who = out.code(review["branch"]) if review["branch"] else "this checkout"
    verb = "needs" if unsettled == 1 else "need"
    left = f"{plural(unsettled, 'thing')} {verb}" if unsettled else "Nothing needs"
    return f"Compared with {out.code(review['base'])}, {who} {listed}. {left} attention."


def _named(out: PlainReport, note: Mention, with_status: bool = True) -> str:
    from project_brain.notes.kinds import kind_of

    is_usual = note["status"] == kind_of(note["type"]).statuses[0]
    status = f", {out.words(note['status'])}" if with_status and not is_usual else ""
    name = out.code(f"[{note['id']}]")
    return f"{out.title(note['title'])} ({out.words(note['type'])}{status}) {name}"


def _added(out: PlainReport, review: Review) -> None:
    for note in out.under("New", review["added"]):
        out.item(_named(out, note))
        out.quote(_LABELLED_LINK.sub(r"[[\1]]", note["text"]))
        for label, places in (
            ("Cites", note["cites"]),
            ("Rests on", note["quotes"]),
            ("Shown at", note["about"]),
            *((_RULE_LABELS[key], texts) for key, texts in note["rules"].items()),
        ):
            if places:
                out.detail(f"{label} {some([out.code(place) for place in places], 8)}")
        for old in note["replaces"]:
            verb = "Replaces" if old["status"] == "superseded" else "Would replace"
            said = f", which said: {out.words(old['summary'])}" if old["summary"] else ""
            out.detail(f"{verb} {_named(out, old, False)}{said}")


def _changed(out: PlainReport, review: Review) -> None:
    for note in out.under("Edited", review["changed"]):
        out.item(_named(out, note))
        if note["amends"]:
            out.detail(f"Corrects {out.code('[' + note['amends'] + ']')}")
        elif "/records/" in note["path"]:
            out.detail("Edited in place, which can conflict in a merge. `edit --amend` cannot.")
        out.diff(note["diff"])


def _updated(out: PlainReport, review: Review) -> None:
    for note in out.under("Status", review["updated"]):
        reason = f": {out.words(note['reason'], 400)}" if note["reason"] else ""
        out.item(f"{_named(out, note, False)} is now {out.words(note['status'])}{reason}")


def _confirmed(out: PlainReport, review: Review) -> None:
    for each in out.under("Confirmed as still true", review["confirmed"]):
        moved = f", moved from {out.code(each['was'])}" if each["was"] else ""
        by = f", by {out.words(each['author'])}" if each["author"] else ""
        against = {None: "Git no longer has the code to compare.", "": "Its code is the same."}
        out.item(
            f"{out.title(each['title'])} at {out.code(each['cite'])}{moved}{by}. "
            + against.get(each["diff"], "Against this change:")
        )
        out.diff(each["diff"])
        out.quote(each["reason"])


def _removed(out: PlainReport, review: Review) -> None:
    if review["removed"] or review["tidied"]:
        out.heading("Removed")
    for note in review["removed"]:
        out.item(f"{out.title(note['title'])} ({out.words(note['type'])})")
    if review["tidied"]:
        counts = ", ".join(plural(count, kind) for kind, count in review["tidied"].items())
        out.item(f"Bookkeeping: {counts}")


def _handoffs(out: PlainReport, review: Review) -> None:
    for handoff in out.under("Handoff", review["handoffs"]):
        out.item(out.words(handoff["summary"], 600))
        for label, steps in (("Blocked", handoff["blocked"]), ("Next", handoff["next"])):
            for step in steps[:10]:
                out.detail(f"{label}: {out.words(step)}")


OPERATION = Operation(
    "review",
    "Say in plain words what this branch does to the brain",
    run,
    group="Team",
    example="review --base main --format markdown",
    args=(
        Arg("base", "the git ref to compare with (default: the parent branch)", metavar="REF"),
        Arg(
            "format",
            "markdown suits a pull request comment or a CI summary",
            choices=("text", "markdown"),
            default="text",
        ),
    ),
    keys=("base", "added", "changed", "updated", "confirmed", "removed", "handoffs", "attention"),
    details="Uncommitted notes count. It exits 0 whatever it finds: `check --base` is the gate.",
)
