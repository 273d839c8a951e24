"""Turn a host's payload into an event, find its brain, and hand both to the event's module."""

from __future__ import annotations

import os
import sys

from project_brain.base import deadline, files, jsonio, state_paths
from project_brain.git import repo as git
from project_brain.hosts import claude_hooks
from project_brain.hosts.hook_event import HookAnswer
from project_brain.notes import brain as brains

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.hook_event import HookEvent
    from project_brain.notes.brain import Brain


# After this long a hook answers with what it has.
SECONDS = 30.0


def run(words: list[str], folder: str = "") -> None:
    """Never raises: a hook that exits 2 would block the user's prompt."""
    try:
        deadline.start(float(os.environ.get("PROJECT_BRAIN_HOOK_SECONDS") or SECONDS))
        if len(words) != 1 or not words[0].isalpha():
            raise ValueError(f"expected one event name, got {words}")
        text = "" if sys.stdin.isatty() else sys.stdin.buffer.read().decode("utf-8-sig", "replace")
        event = claude_hooks.event_of(words[0], jsonio.loads(text.strip() or "{}"), folder)
        answer = _answer(event) if event else None
        if answer:
            if os.environ.get("PROJECT_BRAIN_QUIET", "") not in ("", "0"):
                answer.message = ""
            sys.stdout.buffer.write(jsonio.to_bytes(claude_hooks.reply(words[0], answer)))
            sys.stdout.buffer.flush()
    except deadline.OutOfTime:
        return  # It had nothing to say yet.
    except (Exception, KeyboardInterrupt):  # noqa: BLE001
        from project_brain.base import crash_log

        crash_log.record(state_paths.HOOK_FAILURE, "hook " + " ".join(words))


def _answer(event: HookEvent) -> HookAnswer | None:
    brain = brains.find(event.cwd)
    if event.moment == "after_tool":
        brain = _brain_of_file(event, brain)
    if brain is None:
        return _why_no_brain(event)
    handler = __import__(f"project_brain.hooks.on_{event.moment}", fromlist=["_"])
    answer: HookAnswer | None = handler.handle(brain, event)
    return answer


def _why_no_brain(event: HookEvent) -> HookAnswer | None:
    """Silence, unless the project has a brain that the checkout leaves out."""
    left_out = brains.left_out_of_checkout(event.cwd) if event.moment == "session_start" else None
    return HookAnswer(left_out.message) if left_out else None


def _brain_of_file(event: HookEvent, here: Brain | None) -> Brain | None:
    """The touched file may be in another package or worktree."""
    if not event.tool.file:
        return here
    owner = brains.find(os.path.dirname(event.tool.file))
    if here and files.is_within(here.root, event.tool.file):
        return owner or here
    repo = git.find(os.path.realpath(event.cwd)) if owner else None
    if not (owner and owner.repo and repo):
        return None
    is_ours = os.path.realpath(owner.repo.common_dir) == os.path.realpath(repo.common_dir)
    return owner if is_ours else None
