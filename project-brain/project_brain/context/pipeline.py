"""The one way from a host's event to a note: observations, triggers, candidates, delivery."""

from __future__ import annotations

import os
from itertools import chain

from project_brain.base import deadline, state_paths
from project_brain.context import observations, triggers
from project_brain.context.hook_context import HookContext
from project_brain.git import repo as git
from project_brain.notes import brain as brains

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from project_brain.context.candidates import CandidateGroup
    from project_brain.context.hook_context import HookCall
    from project_brain.context.observations import Observation
    from project_brain.hosts.hook_event import HookAnswer
    from project_brain.sessions.owed_checks import OwedChecks

_MOST_TRIES = 3
_QUICKLY_SCANNED = 2000


def answer(call: HookCall) -> HookAnswer | None:
    """For a prompt, a proposed or finished call, or a turn's end."""
    with call:
        return _before(call) if call.is_proposed else _after(call)


def stops(contexts: list[HookContext]) -> Iterator[tuple[HookContext, CandidateGroup]]:
    """What would stop the proposed call. Nothing is recorded, so a dry run may ask too."""
    observed = [(c, each) for c in contexts for each in observations.of_proposed_call(c)]
    return triggers.candidates(observed)


def _before(call: HookCall) -> HookAnswer | None:
    contexts = list(filter(triggers.stops_calls, (HookContext(call, b) for b in call.brains)))
    unchecked = (group for context in contexts for group in _rules_unchecked(context))
    return _deliver(call, chain(stops(contexts), unchecked))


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
        try:
            found = observations.of_event(context, owed.of(context.brain.root), owed.save)
        except deadline.OutOfTime:
            found = []  # What it has written down stays owed.
        observed += [(context, each) for each in found]
        if not call.reaches_model and context.has_opened("watch") and _is_complete(context):
            context.watch.save()  # Before the triggers: the model has yet to hear what they find.
    unchecked = (group for c in contexts for group in _given_up(c, owed) + _rules_unchecked(c))
    answer = _deliver(call, chain(triggers.candidates(observed), unchecked))
    for context in contexts:
        _settle(context, owed)
    owed.save()
    if event.moment == "turn_end":
        _index_for_the_next_prompt(contexts[0])
    return answer


def _deliver(
    call: HookCall, groups: Iterator[tuple[HookContext, CandidateGroup]]
) -> HookAnswer | None:
    """Most calls end here with no candidate, and never load what delivers one."""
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
    if context.event.moment == "prompt" and observations.is_users_prompt(context.event):
        try:
            context.watch.catch_up()  # What changed between turns, the user changed.
        except deadline.OutOfTime:
            pass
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


def _index_for_the_next_prompt(context: HookContext) -> None:
    """A prompt never waits for a large index to be built. Here, the user is reading the answer."""
    if not os.path.exists(os.path.join(context.brain.cache, state_paths.SEARCH_INDEX)):
        return  # No prompt has wanted it.
    from project_brain.index import examining_ahead
    from project_brain.search.index import TextIndex

    with TextIndex(context.catalog, hurried=True) as index:
        index.work_off(min(deadline.seconds_left(), 1.0) / 2)
    examining_ahead.examine_some(context.catalog)
