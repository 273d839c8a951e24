"""Turn a host's payload into an event, and send it to the brief, the checkpoint or the pipeline."""

from __future__ import annotations

import os
import sys

from project_brain.base import deadline, jsonio, state_paths
from project_brain.base.errors import BrainError
from project_brain.context.hook_context import HookCall
from project_brain.hosts import hook_caller
from project_brain.hosts.hook_event import HookAnswer, HookEvent
from project_brain.notes import brain as brains

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.notes.brain import Brain

# After this long a hook answers with what it has.
SECONDS = 1.0


def run(words: list[str], folder: str = "") -> None:
    """Never raises: a hook that exits 2 would block the user's prompt."""
    with _Logged(words):
        _start_deadline()
        name, named = _event_and_host(words)
        text = "" if sys.stdin.isatty() else sys.stdin.buffer.read().decode("utf-8", "replace")
        payload = jsonio.loads(text.removeprefix("\ufeff").strip() or "{}")
        host = hook_caller.identify(named, payload)
        if host == named and host in hook_caller.CLAUDE_FAMILY and hook_caller.plugin_answers(host):
            return
        dialect = hook_caller.dialect(host)
        event, answer = dialect.event_of(name, payload, folder), None
        if event is None:
            return
        event.installation = " ".join([os.path.realpath(sys.argv[0]), *words])
        with _Logged(words) as attempt:
            call = HookCall(event)
            answer = _answer(call, host, text) if call.brains else _why_no_brain(event)
        if attempt.failure and event.moment == "before_tool":
            line = f"Project Brain: rules went unchecked for this call. {attempt.failure}"
            answer = HookAnswer(line * event.takes_context, message=line)
        elif attempt.has_crashed and event.moment == "turn_end":
            # The hooks after calls leave what they crash on to the next, and this is the last.
            answer = HookAnswer(
                message=f"Project Brain: this turn went unchecked. {attempt.failure}"
            )
        if answer:
            if os.environ.get("PROJECT_BRAIN_QUIET", "") not in ("", "0"):
                answer.message = ""
            if reply := dialect.reply(name, answer):  # Cursor blocks a call on an empty object.
                sys.stdout.buffer.write(jsonio.to_bytes(reply))
                sys.stdout.buffer.flush()


class _Logged:
    """Swallows any failure, and logs it for `doctor`. `failure` then says what it was."""

    def __init__(self, words: list[str]) -> None:
        self._words, self.failure, self.has_crashed = words, "", False

    def __enter__(self) -> _Logged:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if error is not None:
            self.has_crashed = not isinstance(error, BrainError)
            self.failure = (
                "`project-brain doctor` has the cause." if self.has_crashed else str(error)
            )
            if not isinstance(error, deadline.OutOfTime):
                from project_brain.base import crash_log

                crash_log.record(state_paths.HOOK_FAILURE, "hook " + " ".join(self._words))
        return True


def _start_deadline() -> None:
    deadline.start(float(os.environ.get("PROJECT_BRAIN_HOOK_SECONDS") or SECONDS))


def _event_and_host(words: list[str]) -> tuple[str, str]:
    name, *rest = words or [""]
    option, _, host = "=".join(rest).partition("=")
    if not name.isalpha() or (rest and (option != "--host" or host not in hook_caller.HOSTS)):
        hosts = ", ".join(hook_caller.HOSTS)
        raise ValueError(
            f"expected one event name, and at most --host with one of {hosts}: {words}"
        )
    return name, host


def _answer(call: HookCall, host: str, payload: str) -> HookAnswer | None:
    """For an event that touches at least one brain."""
    from project_brain.notes import conversation_state

    event, brain, moment = call.event, call.home, call.event.moment
    if brain and not event.subagent:
        conversation_state.mark_turn(brain, event.session, moment in ("turn_end", "session_end"))
    if moment == "before_tool" and event.tool.action == "brain":
        # Our server stays in the launch folder, wherever the agent goes.
        is_told = event.tool.arguments.get("cwd") or brains.find(event.cwd) is None
        return None if is_told else HookAnswer(arguments={**event.tool.arguments, "cwd": event.cwd})
    if moment == "before_tool":
        return _pushed(call)
    if brain is None:  # The agent may still reach into a package or a worktree that has one.
        return _pushed(call) if moment in ("prompt", "after_tool") else _why_no_brain(event)
    if event.is_journalled:
        from project_brain.hooks import checkpointing

        checkpointing.journal(brain, event, payload)
    if moment not in ("prompt", "after_tool"):
        return _at_start_or_end(call, brain, host)
    if event.tool.action == "edit" and host != "claude":  # That one has StopFailure.
        from project_brain.hooks import checkpointing

        checkpointing.at_edit(brain, event)
    if host in hook_caller.BRIEFED_LATER and event.takes_context and not event.subagent:
        from project_brain.hooks import briefing

        if brief := briefing.if_postponed(brain, event, host):
            return _pushed_after(brief, call)
    return _pushed(call)


def _at_start_or_end(call: HookCall, brain: Brain, host: str) -> HookAnswer | None:
    """Of a conversation, a subagent, a turn or a compaction."""
    event = call.event
    if event.moment in ("session_start", "subagent_start", "compacting"):
        from project_brain.hooks import briefing

        if event.moment != "compacting":
            return briefing.at_start(brain, event, host)
        briefing.postpone(brain, event)
        return None
    from project_brain.hooks import checkpointing

    if event.moment == "turn_end":
        checkpointing.at_turn_end(brain, event)
        return _pushed(call)
    if event.moment == "compacted":
        checkpointing.keep(brain, event, "summary", event.text or "")
    else:
        checkpointing.at_session_end(brain, event)
    return None


def _pushed(call: HookCall) -> HookAnswer | None:
    from project_brain.context import pipeline

    return pipeline.answer(call)


def _pushed_after(brief: HookAnswer, call: HookCall) -> HookAnswer:
    _start_deadline()
    try:
        notes = _pushed(call) or HookAnswer()
    except BrainError:  # Out of time, or settings whose fault the brief has just named.
        return brief
    context = f"{brief.context}\n{notes.context}".strip()
    return HookAnswer(context, message=f"{brief.message} {notes.message}".strip())


def _why_no_brain(event: HookEvent) -> HookAnswer | None:
    """Silence, unless the project has a brain that the checkout leaves out."""
    left_out = brains.left_out_of_checkout(event.cwd) if event.moment == "session_start" else None
    return HookAnswer(left_out.message) if left_out else None
