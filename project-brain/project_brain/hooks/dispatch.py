"""Turn a host's payload into an event, find its brain, and hand both to the event's module."""

from __future__ import annotations

import os
import sys

from project_brain.base import deadline, files, jsonio, state_paths
from project_brain.base.errors import BrainError
from project_brain.branches import handoffs_seen
from project_brain.git import repo as git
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
    try:
        _start_deadline()
        name, named = _event_and_host(words)
        text = "" if sys.stdin.isatty() else sys.stdin.buffer.read().decode("utf-8-sig", "replace")
        payload = jsonio.loads(text.strip() or "{}")
        host = hook_caller.identify(named, payload)
        if host == named and host in hook_caller.CLAUDE_FAMILY and hook_caller.plugin_answers(host):
            return
        dialect = hook_caller.dialect(host)
        event = dialect.event_of(name, payload, folder)
        answer = _answer(event, host, _installation(host, words), text) if event else None
        if answer:
            if os.environ.get("PROJECT_BRAIN_QUIET", "") not in ("", "0"):
                answer.message = ""
            if reply := dialect.reply(name, answer):  # Cursor blocks a call on an empty object.
                sys.stdout.buffer.write(jsonio.to_bytes(reply))
                sys.stdout.buffer.flush()
    except deadline.OutOfTime:
        return  # It had nothing to say yet.
    except (Exception, KeyboardInterrupt):  # noqa: BLE001
        from project_brain.base import crash_log

        crash_log.record(state_paths.HOOK_FAILURE, "hook " + " ".join(words))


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


def _installation(host: str, words: list[str]) -> str:
    """What differs between two copies of one hook. Claude Code's second copy has already left."""
    program = os.path.realpath(sys.argv[0])
    return "" if host in hook_caller.CLAUDE_FAMILY else " ".join([program, *words])


def _answer(event: HookEvent, host: str, installation: str, payload: str) -> HookAnswer | None:
    brain = brains.find(event.cwd)
    if brain and not event.subagent:
        handoffs_seen.mark_turn(brain, event.session, event.moment in ("turn_end", "session_end"))
    if brain and event.is_journalled and event.moment != "before_tool":
        _journal(brain, event, payload)
    if event.moment == "after_tool":
        brain = _brain_of_tool(event, brain)
    if brain is None:
        return _why_no_brain(event)
    if event.moment in ("session_start", "subagent_start"):
        return _brief_once(brain, event, host, installation)
    if event.moment == "before_tool":
        return None if _is_second_copy(brain, event, host, installation) else _handle(brain, event)
    if event.moment == "prompt" and host in hook_caller.BRIEFED_WITH_PROMPT:
        return _prompt_with_brief(brain, event, host)
    return _handle(brain, event) if event.takes_context else None


def _handle(brain: Brain, event: HookEvent) -> HookAnswer | None:
    handler = __import__(f"project_brain.hooks.on_{event.moment}", fromlist=["_"])
    answer: HookAnswer | None = handler.handle(brain, event)
    return answer


def _brief_once(brain: Brain, event: HookEvent, host: str, installation: str) -> HookAnswer | None:
    from project_brain.sessions import conversation_starts

    conversation = event.session + event.subagent
    if not conversation_starts.claim(brain, host, conversation, installation):
        return None
    can_wait = host in hook_caller.BRIEFED_WITH_PROMPT and event.session
    if can_wait and conversation_starts.postpone_brief(brain, host, conversation, event.is_resumed):
        return None
    return _brief(brain, event, host)


def _brief(brain: Brain, event: HookEvent, host: str) -> HookAnswer | None:
    from project_brain.sessions import conversation_starts

    answer = _handle(brain, event)
    if answer and answer.context:
        if host in hook_caller.KEEP_THE_BRIEF:
            conversation = event.session + event.subagent
            is_new = conversation_starts.is_new_brief(brain, host, conversation, answer.context)
            if event.is_resumed and not is_new:
                return None
        answer.context += hook_caller.skills_hint(host)
    return answer


def _prompt_with_brief(brain: Brain, event: HookEvent, host: str) -> HookAnswer | None:
    """The answer to a prompt, after the brief if the conversation is still waiting for that."""
    from project_brain.sessions import conversation_starts

    postponed = conversation_starts.take_postponed(brain, host, event.session)
    start = HookEvent("session_start", event.cwd, event.session)
    start.is_resumed = postponed == "resumed"
    brief = _brief(brain, start, host) if postponed else None
    if brief is None:
        return _handle(brain, event)
    _start_deadline()
    try:
        notes = _handle(brain, event) or HookAnswer()
    except BrainError:  # Out of time, or settings whose fault the brief has just named.
        return brief
    context = f"{brief.context}\n{notes.context}".strip()
    return HookAnswer(context, message=f"{brief.message} {notes.message}".strip())


def _is_second_copy(brain: Brain, event: HookEvent, host: str, installation: str) -> bool:
    """Whether another copy of this hook has the call. Heard twice, it would pass for a repeat."""
    if host not in hook_caller.MAY_CALL_TWICE:
        return False
    from project_brain.sessions import conversation_starts

    call = "\0".join([event.session, event.subagent, event.tool.command, *event.tool.files])
    return not conversation_starts.claim(brain, "proposed calls", call, installation)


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


def _brain_of_tool(event: HookEvent, here: Brain | None) -> Brain | None:
    """The touched file may be in another package or worktree."""
    tool = event.tool
    if tool.action != "shell":
        return _brain_of_file(event, tool.file, here) if tool.file else here
    from project_brain.context import shell_reads

    if not shell_reads.only_looks(tool.command, event.cwd):
        return here
    reads = shell_reads.of_command(tool.command, event.cwd, tool.output)
    return (_brain_of_file(event, reads[0].file, here) if reads else None) or here


def _brain_of_file(event: HookEvent, file: str, here: Brain | None) -> Brain | None:
    owner = brains.find(os.path.dirname(file))
    if here and files.is_within(here.root, file):
        return owner or here
    repo = git.find(os.path.realpath(event.cwd)) if owner else None
    if not (owner and owner.repo and repo):
        return None
    is_ours = os.path.realpath(owner.repo.common_dir) == os.path.realpath(repo.common_dir)
    return owner if is_ours else None
