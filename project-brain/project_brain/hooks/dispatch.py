"""Read a hook's payload, find its brain, and hand both to the event's module."""

from __future__ import annotations

import os
import sys

from project_brain.base import files, jsonio
from project_brain.git import repo as git
from project_brain.notes import brain as brains

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.notes.brain import Brain


def run(words: list[str], folder: str = "") -> None:
    """Never raises: a hook that exits 2 would block the user's prompt."""
    try:
        if len(words) != 1 or not words[0].isalpha():
            raise ValueError(f"expected one event name, got {words}")
        output = _answer(words[0], folder)
        if output:
            reply = {"hookSpecificOutput": {"hookEventName": words[0], **output}}
            sys.stdout.buffer.write(jsonio.to_bytes(reply))
            sys.stdout.buffer.flush()
    except (Exception, KeyboardInterrupt):  # noqa: BLE001
        from project_brain.base import crash_log

        crash_log.record(crash_log.HOOK, "hook " + " ".join(words))


def _answer(event: str, folder: str) -> dict[str, Any] | None:
    text = "" if sys.stdin.isatty() else sys.stdin.buffer.read().decode("utf-8", "replace")
    payload = jsonio.loads(text.removeprefix("\ufeff").strip() or "{}")
    payload["cwd"] = os.path.abspath(payload.get("cwd") or folder or ".")
    brain = brains.find(payload["cwd"])
    if event == "PostToolUse":
        brain = _brain_of_file(payload, brain)
    module = "on" + "".join("_" + c.lower() if c.isupper() else c for c in event)
    if brain is None or not os.path.exists(os.path.join(os.path.dirname(__file__), module + ".py")):
        return None
    handler = __import__(f"project_brain.hooks.{module}", fromlist=["_"])
    output: dict[str, Any] | None = handler.handle(brain, payload)
    return output


def _brain_of_file(payload: dict[str, Any], here: Brain | None) -> Brain | None:
    """Puts the touched `file` in the payload. It may be in another package or worktree."""
    arguments = payload.get("tool_input") or {}
    typed = arguments.get("file_path") or arguments.get("notebook_path")
    if not typed:
        return None
    folder, name = os.path.split(os.path.join(payload["cwd"], typed))
    payload["file"] = os.path.join(os.path.realpath(folder), name)
    owner = brains.find(folder)
    if here and files.is_within(here.root, payload["file"]):
        return owner or here
    repo = git.find(os.path.realpath(payload["cwd"])) if owner else None
    if not (owner and owner.repo and repo):
        return None
    is_ours = os.path.realpath(owner.repo.common_dir) == os.path.realpath(repo.common_dir)
    return owner if is_ours else None
