"""What to tell an agent whose edit has broken a rule, or changed code that notes rest on."""

from __future__ import annotations

from project_brain.base import clock, deadline
from project_brain.base.text import one_line, plural
from project_brain.context import edits
from project_brain.context.push import IN_ALL, named
from project_brain.recall import forbidden

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.context.push import Push
    from project_brain.recall.freshness import Checked
    from project_brain.sessions.disk_watch import DiskWatch

MANY_FILES = 8
_MOST_NOTES, _MOST_IN_A_SUMMARY = 4, 3
_SECONDS_TO_ANSWER = 0.15
_ADVICE = (
    "Diffs start from the code as the note last saw it. If a note still holds, confirm it (the "
    "`check` tool, with confirm). If not, `add` one that supersedes it."
)


def add(push: Push, watch: DiskWatch, paths: list[str], is_agents: bool = True) -> None:
    """`is_agents` is False for changes that came while the agent was only looking."""
    from project_brain.index import queries

    push.are_current(push.catalog.having("n", queries.citing_files(push.catalog, paths)))
    if is_agents:
        _broken_rules(push, paths)
    disturbed: list[Checked] = []
    is_many = len(paths) > MANY_FILES
    waiting = sorted(set(watch.cited()).intersection(paths) if is_many else paths, reverse=True)
    while waiting and (len(paths) == 1 or deadline.seconds_left() > _SECONDS_TO_ANSWER):
        before = push.event.tool.before if len(paths) == 1 else None
        disturbed += edits.disturbed(watch, push.checks, waiting.pop(), before)
    untold = list({_subject(c): c for c in disturbed if _subject(c) not in push.told}.values())
    if not (untold or waiting) or not push.may_spend(IN_ALL):
        return
    alarms = [checked for checked in untold if checked.is_alarm]
    if is_many or waiting:
        _summary(push, len(paths), alarms, len(waiting))
    else:
        _alarms(push, alarms, is_agents)
        _harmless(push, [checked for checked in untold if not checked.is_alarm])
    if alarms and not push.message:
        push.message = f"an edit changed the code behind {named([c.entry for c in alarms])}"


def _subject(checked: Checked) -> str:
    """A change that looked harmless does not use up the warning for one that is not."""
    return f"{checked.entry.key} {checked.citation.stored} {checked.concern}"


def _broken_rules(push: Push, paths: list[str]) -> None:
    """Whatever the conversation has spent: `check` would fail."""
    breaches = [b for b in forbidden.broken(push.checks, paths) if b.subject not in push.told]
    if not breaches:
        return
    push.lines.append(forbidden.warning(push.brain, breaches))
    for breach in breaches:
        push.told.add(breach.subject)
        if breach.entry.key in push.lines[-1]:
            push.give(breach.entry)
    rule = named([breach.entry for breach in breaches])
    push.message = f"{forbidden.sentence(breaches[0])}, which breaks {rule}"


def _alarms(push: Push, alarms: list[Checked], is_agents: bool) -> None:
    from project_brain.recall import freshness, gist

    cause = "Your edit" if is_agents else "Something has just"
    heading = f"{cause} changed code that these notes cite:"
    items: list[str] = []
    shown: list[Checked] = []
    for checked in alarms[:_MOST_NOTES]:
        entry = checked.entry
        text = "" if entry.key in push.told else gist.of(push.brain, entry)
        summary = ": " + one_line(text, 240) if text else ""
        label = f"({entry.kind[:20]}, {clock.day(entry.created)}) [{entry.key[:150]}]"
        state = one_line(freshness.sentence(push.checks.report(checked, False)), 260)
        item = f"- {one_line(entry.title, 120)} {label}{summary}\n  ! {state}"
        if push.fits(heading, *items, item, _ADVICE):
            items.append(item)
            shown.append(checked)
            push.told.add(_subject(checked))
            push.give(entry)
    # Diffs take what room is left.
    diffs = {""}
    for at, checked in enumerate(shown):
        lines = freshness.explanation(push.checks.report(checked))
        diff = "".join("\n    " + line for line in lines)
        if diff not in diffs and push.fits(heading, *items, diff, _ADVICE):
            items[at] += diff
            diffs.add(diff)
    push.lines += [heading, *items, _ADVICE] if items else []
    if len(alarms) > len(shown):
        left = plural(len(alarms) - len(shown), "more citation")
        push.lines.append(f"The code of {left} changed: the `check` tool lists them.")


def _harmless(push: Push, low: list[Checked]) -> None:
    """No chore. But an agent that edits code without having read it has yet to get its notes."""
    from project_brain.recall import by_file, freshness, gist, results

    known = [checked.entry for checked in low if checked.entry.key in push.told]
    if known and push.fits(line := freshness.low_concern_line(known)):
        push.lines.append(line)
    for checked in low:
        push.told.add(_subject(checked))
    heading = ["Notes on code that was just edited:"]
    for checked in low:
        entry = checked.entry
        if entry.key in push.told or entry.kind not in by_file.PUSHED_KINDS:
            continue
        described = results.describe(push.checks, entry, with_diff=False)
        item = results.as_item({**described, "summary": gist.of(push.brain, entry)}, 300)
        if len(push.entries) < _MOST_NOTES and push.fits(*heading, item):
            push.lines += [*heading, item]
            push.give(entry)
            heading = []


def _summary(push: Push, files: int, alarms: list[Checked], unchecked: int) -> None:
    entries = list({checked.entry.key: checked.entry for checked in alarms}.values())
    if not (entries or unchecked):
        return
    said = [f"At least {plural(files, 'file')} changed."]
    if entries:
        said.append(f"The change may have made {plural(len(entries), 'note')} false.")
    if unchecked:
        said.append(f"There was no time to check {plural(unchecked, 'cited file')}.")
    push.lines.append(" ".join([*said, "The `check` tool has the diffs."]))
    push.lines += [
        f"- {one_line(entry.title, 100)} [{entry.key[:150]}]"
        for entry in entries[:_MOST_IN_A_SUMMARY]
    ]
    for checked in alarms:
        push.told.add(_subject(checked))
