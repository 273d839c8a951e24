"""Read a hook's payload, find its brain, and hand both to the event's module."""

from __future__ import annotations

import os
import sys

from project_brain import jsonio
from project_brain.notes import brain as brains

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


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
        from project_brain import failures

        failures.record(failures.HOOK, "hook " + " ".join(words))


def _answer(event: str, folder: str) -> dict[str, Any] | None:
    text = "" if sys.stdin.isatty() else sys.stdin.buffer.read().decode("utf-8", "replace")
    payload = jsonio.loads(text.removeprefix("\ufeff").strip() or "{}")
    payload["cwd"] = os.path.abspath(payload.get("cwd") or folder or ".")
    brain = brains.find(payload["cwd"])
    module = "on" + "".join("_" + c.lower() if c.isupper() else c for c in event)
    if brain is None or not os.path.exists(os.path.join(os.path.dirname(__file__), module + ".py")):
        return None
    handler = __import__(f"project_brain.hooks.{module}", fromlist=["_"])
    output: dict[str, Any] | None = handler.handle(brain, payload)
    return output
