"""The one way from a host's event to a note: observations, triggers, candidates, delivery."""

from __future__ import annotations

import os
from contextlib import contextmanager, suppress
from itertools import chain

from project_brain.base import deadline, files
from project_brain.context import observations, triggers
from project_brain.context.hook_context import HookCall, HookContext
from project_brain.git import repo as git
from project_brain.notes import brain as brains

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from project_brain.context.candidates import CandidateGroup
    from project_brain.context.observations import Observation
    from project_brain.hosts.hook_event import HookAnswer, HookEvent
    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain
    from project_brain.sessions.owed_checks import OwedChecks

_MOST_TRIES = 3
_MOST_PLACES = 20
_QUICKLY_SCANNED = 2000


def answer(event: HookEvent) -> HookAnswer | None:
    """For a prompt, a proposed or finished call, or a turn's end."""
    with HookCall(event) as call:
        _find_brains(call)
        if not call.brains:
            return None
        return _before(call) if call.is_proposed else _after(call)


@contextmanager
def dry_run(event: HookEvent) -> Iterator[tuple[list[tuple[HookContext, Entry, str]], list[str]]]:
    """Each note that would stop a proposed call, with why; and what could not be checked."""
    with HookCall(event) as call:
        _find_brains(call)
        contexts = [HookContext(call, brain) for brain in call.brains]
        observed = [(c, each) for c in contexts for each in observations.of_proposed_call(c)]
        found = [
            (c, each) for c, group in triggers.candidates(observed) for each in group.candidates
        ]
        warnings = [problem for context in contexts for problem in context.rules.problems]
        if not all(map(triggers.stops_calls, contexts)):
            warnings.append("Stops are turned off here, so a note only follows the call.")
        yield [(c, each.entry, each.why) for c, each in found if each.entry], warnings


def _before(call: HookCall) -> HookAnswer | None:
    contexts = list(filter(triggers.stops_calls, (HookContext(call, b) for b in call.brains)))
    observed = [(c, each) for c in contexts for each in observations.of_proposed_call(c)]
    return _deliver(call, observed, (group for c in contexts for group in _rules_unchecked(c)))


def _after(call: HookCall) -> HookAnswer | None:
    from project_brain.sessions import owed_checks

    event = call.event
    is_between_turns = event.moment in ("prompt", "turn_end") and not event.subagent
    owed = owed_checks.OwedChecks(call.conversation, inherit=is_between_turns)
    roots = owed.by_root.keys() - {brain.root for brain in call.brains}
    call.brains += [b for b in map(brains.find, sorted(roots)) if b and b.root in roots]
    contexts = [HookContext(call, brain) for brain in call.brains]
    owed.by_root = {brain.root: owed.of(brain.root) for brain in call.brains}
    observed: list[tuple[HookContext, Observation]] = []
    for context in contexts:
        if event.moment == "prompt" and call.reaches_model:
            _refresh_briefly(context)
        with suppress(deadline.OutOfTime):
            found = observations.of_event(context, owed.of(context.brain.root), owed.save)
            observed += [(context, each) for each in found]
        if not call.reaches_model and context.has_opened("watch") and _is_complete(context):
            context.watch.save()  # Before the triggers: the model has yet to hear what they find.
    unchecked = (group for c in contexts for group in _given_up(c, owed) + _rules_unchecked(c))
    answer = _deliver(call, observed, unchecked)
    for context in contexts:
        _settle(context, owed)
    owed.save()
    return answer


def _deliver(
    call: HookCall,
    observed: list[tuple[HookContext, Observation]],
    unchecked: Iterator[tuple[HookContext, CandidateGroup]],
) -> HookAnswer | None:
    """Most calls end here with no candidate, and never load what delivers one."""
    groups = chain(triggers.candidates(observed), unchecked)
    found = ((context.brain, group) for context, group in groups if group.candidates)
    first = next(found, None)
    if first is None or (call.is_proposed and _is_second_copy(call)):
        return None
    from project_brain.context.delivery import deliver

    return deliver(call, chain([first], found))


def _is_second_copy(call: HookCall) -> bool:
    """Whether another copy of our hook has this call. Heard twice, it would pass for its repeat."""
    from project_brain.sessions import conversation_starts

    what = "\0".join([call.event.tool.command, *call.event.tool.files])
    return not conversation_starts.claim(call.brains[0], call.event, what)


def _is_complete(context: HookContext) -> bool:
    """Whether all that was asked of this brain could be worked out."""
    repo, is_cold = context.brain.repo, context.has_opened("catalog") and context.catalog.unread
    return not (deadline.was_missed() or is_cold or (repo and repo.unchecked))


def _settle(context: HookContext, owed: OwedChecks) -> None:
    """Strike off what has been delivered, and keep what the watch has seen."""
    from project_brain.sessions import owed_checks

    debt, is_complete = owed.of(context.brain.root), _is_complete(context)
    if context.call.reaches_model and (is_complete or debt["tries"] >= _MOST_TRIES):
        debt.update(owed_checks.nothing())
    elif is_complete:
        debt["verbs"], debt["tries"] = [], 0
    if debt["paths"] or debt["verbs"]:
        return
    if observations.is_users_prompt(context.event):
        with suppress(deadline.OutOfTime):
            context.watch.catch_up()  # What changed between turns, the user changed.
    if context.has_opened("watch"):
        context.watch.save()


def _given_up(context: HookContext, owed: OwedChecks) -> list[tuple[HookContext, CandidateGroup]]:
    """Say what several hooks in a row could not check, or the last one of a turn."""
    debt = owed.of(context.brain.root)
    is_last = debt["tries"] >= _MOST_TRIES or context.event.moment == "turn_end"
    if not (is_last and (debt["paths"] or debt["verbs"])) or _is_complete(context):
        return []
    from project_brain.base.text import some
    from project_brain.context.candidates import advice

    what = some(list(debt["paths"])) or "what the last commands changed"
    line = f"could not check {what} against the notes and rules. The `check` tool does."
    return [(context, group) for group in advice(line, f"Project Brain {line}", line)]


def _rules_unchecked(context: HookContext) -> list[tuple[HookContext, CandidateGroup]]:
    """Say why this call may have passed a rule that should have stopped it."""
    reasons = context.rules.problems if context.has_opened("rules") else []
    if context.call.is_proposed:
        reasons = reasons + git.unchecked_warnings(context.brain.repo)
    if not reasons:
        return []
    from project_brain.context.candidates import advice
    from project_brain.notes.fence import defuse

    line = defuse(f"some rules went unchecked. {' '.join(reasons[:2])}")
    return [(context, group) for group in advice(line, f"Project Brain: {line}", line)]


def _refresh_briefly(context: HookContext) -> None:
    """The user is waiting, so a cold catalog gets a third of the time. The next call goes on."""
    with deadline.instead(deadline.seconds_left() / 3):
        if context.catalog.count() <= _QUICKLY_SCANNED and not context.catalog.unread:
            context.catalog.rescan()  # The user may have written a note since the last turn.


def _find_brains(call: HookCall) -> None:
    """Those of the working folder, and of the packages and worktrees that the call touches."""
    event, cwd = call.event, os.path.realpath(call.event.cwd)
    here = _brains_over(cwd, event.session)
    paths = [*event.tool.files, *(read.file for read in call.reads)]
    folders = [os.path.dirname(path) for path in paths]
    if call.line and call.line.acting:
        folders += [command.folder for command in call.line.acting if command.folder]
        folders += call.line.edited_files()
    found, repo = {brain.root: brain for brain in here}, git.find(cwd)
    for folder in list(dict.fromkeys(f for f in folders if f != event.cwd))[:_MOST_PLACES]:
        for brain in _brains_over(os.path.realpath(folder), event.session):
            is_inside = any(files.is_within(near.root, brain.root) for near in here)
            if is_inside or files.is_within(brain.root, cwd) or git.is_same_clone(brain.repo, repo):
                found.setdefault(brain.root, brain)
    call.brains, call.home = list(found.values()), next(iter(here), None)


def _brains_over(folder: str, session: str) -> list[Brain]:
    """Nearest first. Beyond its own repository, only one in which this conversation began."""
    repo, found = git.find(folder), []
    for brain in brains.all_above(folder):
        if repo and not files.is_within(repo.top, brain.root):
            from project_brain.sessions.conversation_state import is_known

            if git.is_same_clone(brain.repo, repo) or not is_known(brain, session):
                continue
        found.append(brain)
    return found
