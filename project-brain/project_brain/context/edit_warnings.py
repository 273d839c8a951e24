"""The triggers for an edit that has broken a rule, or changed code that notes rest on."""

from __future__ import annotations

from functools import partial

from project_brain.base import clock, deadline
from project_brain.base.text import one_line, plural
from project_brain.context.candidates import ALWAYS, Candidate, CandidateGroup, named
from project_brain.context.observations import MANY_FILES
from project_brain.index import queries
from project_brain.recall import forbidden
from project_brain.sessions import edit_authors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from project_brain.context.hook_context import HookContext
    from project_brain.context.observations import CodeChanged
    from project_brain.recall.forbidden import Breach
    from project_brain.recall.freshness import Checked

_MOST_IN_A_SUMMARY = _PLACES_SHOWN = 3
_SECONDS_TO_ANSWER = 0.15
_IF_WANTED = (
    "If the user wants it, supersede the note, or `add` a drift that cites this place, with "
    "violates set to the note's id."
)
_BREACH_WORDING = {
    True: ("Your edit added code that a note forbids:", "Remove it, or `check` fails."),
    False: (
        "There is new code that a note forbids:",
        "`check` fails while it stays. If it is yours, remove it.",
    ),
}
_ADVICE = (
    "Diffs start from the code as the note last saw it. If a note still holds, confirm it (the "
    "`check` tool, with confirm). If not, `add` one that supersedes it."
)


def broken_rules(context: HookContext, changed: CodeChanged) -> Iterator[CandidateGroup]:
    """Uses of `--forbid` code. They come whatever the conversation has spent, since CI would fail."""
    paths, catalog = list(changed.paths), context.catalog
    context.are_current(catalog.having("n", queries.citing_files(catalog, paths)))
    found = forbidden.broken(context.checks, paths)
    subjects = dict(zip(found, forbidden.subjects(found)))
    _forget_mended(context, paths, subjects)
    new = [breach for breach in found if subjects[breach] not in context.call.shown]
    edited = [breach for breach in new if changed.paths.get(breach.path)]
    earlier = _there_before(context, changed, edited)
    own = _own(context, [subjects[breach] for breach in edited if subjects[breach] not in earlier])
    for is_own, (heading, remedy) in _BREACH_WORDING.items():
        if breaches := [breach for breach in new if (subjects[breach] in own) == is_own]:
            notes = forbidden.by_note(breaches)
            rule = named([breach.entry for breach in breaches])
            yield CandidateGroup(
                [_broken(context, uses, subjects, min(len(notes), 2)) for uses in notes],
                heading,
                f"{remedy} {_IF_WANTED}",
                share=ALWAYS,
                most=2,
                rest=lambda count: f"{plural(count, 'more note')}: the `check` tool lists them.",
                for_person=f"{forbidden.sentence(breaches[0])}, which breaks {rule}",
            )


def _forget_mended(context: HookContext, paths: list[str], subjects: dict[Breach, str]) -> None:
    """A breach that was removed is news if it comes back."""
    shown = context.call.shown
    if not context.catalog.is_whole:
        return  # Some may only have been missed.
    for path in paths:
        name = f"breaches in {context.brain.root}/{path}"
        before = set(filter(None, shown.get(name).split(",")))
        now = {subject for breach, subject in subjects.items() if breach.path == path}
        for subject in before - now:
            shown.add(subject, "")
        if now != before:
            shown.add(name, ",".join(sorted(now)))


def _there_before(context: HookContext, changed: CodeChanged, breaches: list[Breach]) -> set[str]:
    """The subjects of the uses that these files had before the edit."""
    found: set[str] = set()
    for path in {breach.path for breach in breaches}:
        text = context.watch.text_before(path, changed.before.get(path)) or ""
        found.update(forbidden.subjects(forbidden.as_they_were(breaches, path, text)))
    return found


def _broken(
    context: HookContext, uses: list[Breach], subjects: dict[Breach, str], notes: int
) -> Candidate:
    entry, places = uses[0].entry, uses[: _PLACES_SHOWN // notes]
    lines = [f"  ! {forbidden.sentence(breach)}" for breach in places]
    if left := len(uses) - len(places):
        lines.append(f"  {left:,} more: the `check` tool lists them.")

    def wordings() -> list[str]:
        return ["\n".join(["- " + forbidden.reason(context.brain, entry, 260 // notes), *lines])]

    return Candidate(
        subjects[uses[0]], wordings, entry, also=[entry.key, *(subjects[u] for u in uses)]
    )


def _own(context: HookContext, changes: list[str], since: float = 0) -> set[str]:
    """Another agent may have made one earlier, in a file that this one has now edited too."""
    return edit_authors.own_changes(
        context.call.conversation, dict.fromkeys(changes, edit_authors.RAN), since
    )


def disturbed_notes(context: HookContext, changed: CodeChanged) -> Iterator[CandidateGroup]:
    watch, paths = context.watch, list(changed.paths)
    is_many = len(paths) > MANY_FILES
    waiting = sorted(set(watch.cited()).intersection(paths) if is_many else paths, reverse=True)
    disturbed: list[tuple[Checked, str]] = []
    try:
        while waiting:
            found = watch.disturbed(context.checks, waiting[-1], changed.before.get(waiting[-1]))
            disturbed += [(checked, waiting[-1]) for checked in found]
            waiting.pop()
            deadline.require(_SECONDS_TO_ANSWER if waiting else 0)
    except deadline.OutOfTime:
        pass  # The rest stays owed.
    new = {_subject(c): (c, path) for c, path in disturbed if _subject(c) not in context.call.shown}
    alarms = [checked for checked, _ in new.values() if checked.is_alarm]
    if is_many:
        yield _summary(len(paths), alarms)
        return
    mine = [_change(context, c) for c, path in new.values() if c.is_alarm and changed.paths[path]]
    own = _own(context, mine, watch.started)  # It may have been made, undone and made again.
    for is_own, cause in ((True, "Your edit"), (False, "Something has")):
        yield _alarms(context, [c for c in alarms if (_change(context, c) in own) == is_own], cause)
    yield from _low_concerns(context, [c for c, _ in new.values() if not c.is_alarm])


def _subject(checked: Checked) -> str:
    """A change of low concern does not use up the warning for one of high."""
    return f"{checked.entry.key} {checked.citation.stored} {checked.concern}"


def _change(context: HookContext, checked: Checked) -> str:
    return f"{context.brain.root} {_subject(checked)} {checked.verdict.stamp}"


def _for_person(alarms: list[Checked]) -> str:
    return f"an edit changed the code behind {named([c.entry for c in alarms])}" if alarms else ""


def _alarms(context: HookContext, alarms: list[Checked], cause: str) -> CandidateGroup:
    diffs = {""}

    def wordings(checked: Checked) -> list[str]:
        from project_brain.recall import freshness, gist

        entry = checked.entry
        text = "" if entry.key in context.call.shown else gist.of(context.brain, entry)
        summary = ": " + one_line(text, 240) if text else ""
        label = f"({entry.kind[:20]}, {clock.day(entry.created)}) [{entry.key[:150]}]"
        state = one_line(freshness.sentence(context.checks.report(checked, False)), 260)
        item = f"- {one_line(entry.title, 120)} {label}{summary}\n  ! {state}"
        lines = freshness.explanation(context.checks.report(checked))
        diff = "".join("\n    " + line for line in lines)
        is_new = diff not in diffs
        diffs.add(diff)
        return [item, item + diff] if is_new else [item]

    return CandidateGroup(
        [Candidate(_subject(c), partial(wordings, c), c.entry, also=[c.entry.key]) for c in alarms],
        f"{cause} changed code that these notes cite:",
        _ADVICE,
        share=ALWAYS,
        rest=lambda n: (
            f"The code of {plural(n, 'more citation')} changed: the `check` tool lists them."
        ),
        for_person=_for_person(alarms),
    )


def _low_concerns(context: HookContext, low: list[Checked]) -> Iterator[CandidateGroup]:
    """No chore. But an agent that edits code without having read it has yet to get its notes."""
    if not low:
        return
    from project_brain.context import file_notes
    from project_brain.recall import by_file, freshness

    subjects = list(map(_subject, low))
    entries = list({checked.entry.key: checked.entry for checked in low}.values())
    known = [entry for entry in entries if entry.key in context.call.shown]
    line = (lambda: [freshness.low_concern_line(known)]) if known else None
    yield CandidateGroup([Candidate(subjects[0], line, also=subjects)])
    pushed = (entry for entry in entries if entry.kind in by_file.PUSHED_KINDS)
    notes = [file_notes.candidate(context, entry, with_diff=False) for entry in pushed]
    yield CandidateGroup(notes, "Notes on code that was just edited:")


def _summary(files: int, alarms: list[Checked]) -> CandidateGroup:
    entries = list({checked.entry.key: checked.entry for checked in alarms}.values())
    lines = [
        f"At least {plural(files, 'file')} changed. The change may have made "
        f"{plural(len(entries), 'note')} false. The `check` tool has the diffs.",
        *(f"- {one_line(e.title, 100)} [{e.key[:150]}]" for e in entries[:_MOST_IN_A_SUMMARY]),
    ]
    subjects = list(map(_subject, alarms))
    said = [
        Candidate(subject, lambda: ["\n".join(lines)], also=subjects) for subject in subjects[:1]
    ]
    return CandidateGroup(said, share=ALWAYS, for_person=_for_person(alarms))
