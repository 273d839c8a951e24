"""Turn candidates into one answer. Repeats, budgets, overrides and usage counts are decided here."""

from __future__ import annotations

import time

from project_brain.base.deadline import OutOfTime
from project_brain.context.candidates import ALWAYS, named
from project_brain.hosts.hook_event import HookAnswer
from project_brain.notes import fence
from project_brain.sessions import usage_log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from project_brain.context.candidates import Candidate, CandidateGroup
    from project_brain.context.hook_context import HookCall
    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain

BUDGET = 1300  # With its frame, under 1,500 characters.
_ROOM_FOR_COUNT = 90
# After this long, the same call again is more likely a lapse than the user's wish.
_REPEAT_SECONDS = 1800
_CHARACTERS = "characters pushed"
_SPENT = (
    "Notes have had their share of this conversation, and no more come with reads. "
    "Before you change code, call the `search` tool with its paths."
)
_STOPPED = "Project Brain stopped this call, which has not run."
_WAY_ON = (
    "Do it the way that the rule asks. If the user wants this very call all the same, repeat it "
    "unchanged and it will go through."
)


def deliver(call: HookCall, groups: Iterable[tuple[Brain, CandidateGroup]]) -> HookAnswer | None:
    """Say what is new and fits. Each group is taken before the next is worked out."""
    reply = _Reply(call)
    try:
        for brain, group in groups:
            if group.voice == "stop" and call.is_proposed:
                reply.stop(brain, group)
            elif call.reaches_model:
                reply.add(brain, group)
            else:
                reply.tell_person(group)
    except OutOfTime:
        pass  # What has been worded so far is still worth saying.
    return reply.answer()


class _Reply:
    def __init__(self, call: HookCall) -> None:
        self._call = call
        self._lines: list[str] = []
        self._advice: list[str] = []
        self._for_person: list[str] = []
        self._given: list[tuple[Brain, Entry]] = []
        self._stops: list[tuple[Brain, Candidate]] = []
        self._repeats: list[tuple[Brain, Candidate]] = []

    def _is_new(self, candidate: Candidate) -> bool:
        subjects = candidate.once_run or [candidate.subject]
        return not all(subject in self._call.shown for subject in subjects)

    def tell_person(self, group: CandidateGroup) -> None:
        """Once, also where nothing reaches the model and it stays owed."""
        subjects = [f"person {each.subject} {each.call}" for each in group.candidates]
        if group.for_person and not all(subject in self._call.shown for subject in subjects):
            self._for_person.append(group.for_person)
            for subject in subjects:
                self._call.shown.add(subject)

    def stop(self, brain: Brain, group: CandidateGroup) -> None:
        shown, stops = self._call.shown, []
        # Two worktrees have the same rule.
        taken = {(each.subject, each.call) for _, each in self._stops + self._repeats}
        for each in filter(self._is_new, group.candidates):
            if (each.subject, each.call) in taken:
                continue
            stopped_at = int(shown.get(f"stopped {each.call}") or 0) if each.call else 0
            is_repeat = time.time() - stopped_at < _REPEAT_SECONDS
            (self._repeats if is_repeat else self._stops).append((brain, each))
            stops += [] if is_repeat else [each]
        # A stop is never left out: the repeat would override a rule that the agent has not seen.
        worded = [each.wordings() if each.wordings else [""] for each in stops]
        is_long = len(stops) + len(self._lines) > group.most
        lines = [wordings[0 if is_long else -1] for wordings in worded]
        self._lines += lines + [group.footer] * bool(lines and group.footer)

    def add(self, brain: Brain, group: CandidateGroup) -> None:
        shown = self._call.shown
        new = [c for c in group.candidates if self._is_new(c) and f"ran {c.call}" not in shown]
        if not new or not self._may_spend(group.share):
            return
        silent = [each for each in new if not each.wordings]
        said, lines = self._fitted(group, [each for each in new if each.wordings])
        left = len(new) - len(silent) - len(said)
        lines = [group.heading, *lines, group.footer] if said else []
        if group.rest and (left or (said and group.held_back)):
            lines.append(group.rest(left + group.held_back))
        (self._advice if group.voice == "advice" else self._lines).extend(filter(None, lines))
        for each in (*silent, *said):
            self._mark(each)
        self._given += [(brain, each.entry) for each in said if each.entry]
        self.tell_person(group)

    def _fitted(
        self, group: CandidateGroup, new: list[Candidate]
    ) -> tuple[list[Candidate], list[str]]:
        """As many as fit in their shortest words. Then, best first, each grows into what is left."""

        def fits(lines: list[str]) -> bool:
            text = "\n".join([group.heading, *lines, group.footer])
            whole = fence.size("\n".join([*self._lines, text]))
            is_room = len(text) <= group.room and whole <= BUDGET - _ROOM_FOR_COUNT
            return is_room or group.voice == "advice"

        said: list[Candidate] = []
        choices: list[list[str]] = []
        for each in new[: group.most]:
            wordings = list(each.wordings()) if each.wordings else []
            if not fits([*(choice[0] for choice in choices), wordings[0]]):
                # The best is never left out for its size alone, nor a warning without a count.
                if said or (self._lines and (group.rest or group.share != ALWAYS)):
                    break
                wordings = [wordings[0][:550]]
            said.append(each)
            choices.append(wordings)
        lines = [choice[0] for choice in choices]
        for at, choice in enumerate(choices):
            longer = (w for w in choice[:0:-1] if fits([*lines[:at], w, *lines[at + 1 :]]))
            lines[at] = next(longer, lines[at])
        return said, lines

    def _may_spend(self, share: int) -> bool:
        """The first time that it may not, the agent is told so, or silence would mean no notes."""
        shown = self._call.shown
        if shown.count(_CHARACTERS) < share:
            return True
        if _SPENT not in shown:
            shown.add(_SPENT)
            self._lines.append(_SPENT)
        return False

    def _mark(self, candidate: Candidate) -> None:
        ran = candidate.call and f"ran {candidate.call}"
        for subject in filter(None, (candidate.subject, ran, *candidate.also, *candidate.once_run)):
            self._call.shown.add(subject)

    def answer(self) -> HookAnswer | None:
        if self._stops:
            return self._denial()
        for brain, each in self._repeats:
            self._call.shown.add(f"stopped {each.call}", "")  # Armed again.
            self._mark(each)
            usage_log.serve(brain, "override", [each.entry.key] if each.entry else [])
        if overridden := [each.entry for _, each in self._repeats if each.entry]:
            self._for_person.insert(0, f"the agent repeated a call, overriding {named(overridden)}")
        entries = [entry for _, entry in self._given]
        for brain in {brain.root: brain for brain, _ in self._given}.values():
            usage_log.serve(brain, "push", (entry.key for b, entry in self._given if b is brain))
            self._lines += self._where(brain)
        has_rules = any(entry.is_rule for entry in entries)
        framed = fence.frame("\n".join(self._lines), has_rules) if self._lines else ""
        text = "\n".join(filter(None, (framed, *self._advice)))
        if text:
            self._call.shown.count(_CHARACTERS, len(text))
            usage_log.count(self._call.brains[0], "recall", text)
        message = next(iter(self._for_person), entries and f"gave the agent {named(entries)}")
        if not (text or message):
            return None
        return HookAnswer(text, message=f"Project Brain: {message}" if message else "")

    def _denial(self) -> HookAnswer:
        for brain, each in self._stops:
            if each.call:
                self._call.shown.add(f"stopped {each.call}", str(int(time.time())))
            for subject in each.also if each.call else (each.subject, *each.also):
                self._call.shown.add(subject)
            usage_log.serve(brain, "stop", [each.entry.key] if each.entry else [])
        is_refusal = any(each.call for _, each in self._stops)
        way_on = _WAY_ON if is_refusal else "Keep to this. Then repeat the call, and it will run."
        lines = [_STOPPED, *self._lines, *self._where(self._stops[0][0]), way_on, *self._advice]
        text = fence.defuse("\n".join(lines))
        usage_log.count(self._call.brains[0], "recall", text)
        rules = named([each.entry for _, each in self._stops if each.entry])
        return HookAnswer(denial=text, message=f"Project Brain: stopped a call, for {rules}")

    def _where(self, brain: Brain) -> list[str]:
        is_home = self._call.home and self._call.home.root == brain.root
        return [] if is_home else [f"For these, give the brain's tools cwd: {brain.root}"]
