"""Turn a host's payload into an event, find its brain, and send it to the pipeline or its own module."""

from __future__ import annotations

import os
import sys

from project_brain.base import deadline, jsonio, state_paths
from project_brain.base.errors import BrainError
from project_brain.branches import handoffs_seen
from project_brain.context import pipeline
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
            answer = _answer(event, host, text)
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


def _answer(event: HookEvent, host: str, payload: str) -> HookAnswer | None:
    brain = brains.find(event.cwd)
    if brain and not event.subagent:
        handoffs_seen.mark_turn(brain, event.session, event.moment in ("turn_end", "session_end"))
    if brain and event.is_journalled and event.moment != "before_tool":
        _journal(brain, event, payload)
    can_carry_brief = event.moment in ("prompt", "after_tool") and event.takes_context
    if brain and can_carry_brief and host in hook_caller.BRIEFED_LATER and not event.subagent:
        return _with_postponed_brief(brain, event, host)
    if event.moment in ("before_tool", "after_tool"):
        return _tool_call(brain, event)
    if brain is None:
        return pipeline.answer(event) if event.moment == "prompt" else _why_no_brain(event)
    if event.moment in ("session_start", "subagent_start"):
        return _brief_once(brain, event, host)
    return pipeline.answer(event) if event.moment == "prompt" else _handle(brain, event)


def _tool_call(brain: Brain | None, event: HookEvent) -> HookAnswer | None:
    tool = event.tool
    if event.moment == "before_tool" and tool.action == "brain":
        # Our server stays in the launch folder, wherever the agent goes.
        is_told = brain is None or tool.arguments.get("cwd")
        return None if is_told else HookAnswer(arguments={**tool.arguments, "cwd": event.cwd})
    return pipeline.answer(event)


def _handle(brain: Brain, event: HookEvent) -> HookAnswer | None:
    handler = __import__(f"project_brain.hooks.on_{event.moment}", fromlist=["_"])
    answer: HookAnswer | None = handler.handle(brain, event)
    return answer


def _brief_once(brain: Brain, event: HookEvent, host: str) -> HookAnswer | None:
    from project_brain.sessions import conversation_starts

    if not conversation_starts.claim(brain, event, event.moment):
        return None
    conversation_starts.record(brain, host)
    if host in hook_caller.BRIEFED_WITH_PROMPT and event.session:
        state = "resumed" if event.is_resumed else "new"
        if conversation_starts.swap(brain, event, "postponed", state) is not None:
            return None
    return _brief(brain, event, host)


def _brief(brain: Brain, event: HookEvent, host: str) -> HookAnswer | None:
    from project_brain.base.text import digest_text
    from project_brain.sessions import conversation_starts

    answer = _handle(brain, event)
    if answer and answer.context:
        if host in hook_caller.KEEP_THE_BRIEF:
            brief = digest_text(answer.context)
            if conversation_starts.swap(brain, event, "brief", brief) == brief and event.is_resumed:
                return None
        answer.context += hook_caller.skills_hint(host)
    return answer


def _with_postponed_brief(brain: Brain, event: HookEvent, host: str) -> HookAnswer | None:
    """The answer to an event, after the brief if the conversation is waiting for that."""
    from project_brain.sessions import conversation_starts

    postponed = conversation_starts.swap(brain, event, "postponed", "")
    if host == "gemini" and conversation_starts.was_compressed(brain, event):
        postponed = "new"
    start = HookEvent("session_start", event.cwd, event.session)
    start.is_resumed = postponed == "resumed"
    brief = _brief(brain, start, host) if postponed else None
    if brief is None:
        return pipeline.answer(event)
    _start_deadline()
    try:
        notes = pipeline.answer(event) or HookAnswer()
    except BrainError:  # Out of time, or settings whose fault the brief has just named.
        return brief
    context = f"{brief.context}\n{notes.context}".strip()
    return HookAnswer(context, message=f"{brief.message} {notes.message}".strip())


def _journal(brain: Brain, event: HookEvent, payload: str) -> None:
    from project_brain.base.text import digest_text
    from project_brain.sessions import checkpoints, hook_journal

    try:
        if checkpoints.enabled(brain):
            event.transcript = hook_journal.path(brain, event.session)
            hook_journal.append(event.transcript, event, digest_text(payload))
    except (OSError, BrainError):
        return  # Notes are still worth pushing, and the turn's end reports what stops a checkpoint.


def _why_no_brain(event: HookEvent) -> HookAnswer | None:
    """Silence, unless the project has a brain that the checkout leaves out."""
    left_out = brains.left_out_of_checkout(event.cwd) if event.moment == "session_start" else None
    return HookAnswer(left_out.message) if left_out else None
