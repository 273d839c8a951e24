"""Checks that an agent is owed: written down before they start, and struck off once delivered.

So a hook that runs out of time, crashes or cannot reach the model leaves them to the next one.
"""

from __future__ import annotations

import os

from project_brain.base import files, jsonio
from project_brain.notes import conversation_state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from project_brain.notes.conversation_state import ConversationState

    class Owed(TypedDict):
        paths: dict[str, bool]  # Changed files, each with whether this agent changed it.
        verbs: list[str]  # For `DiskWatch.look`, of commands whose changes are not known yet.
        turn_ended: bool
        tries: int


def nothing() -> Owed:
    return {"paths": {}, "verbs": [], "turn_ended": False, "tries": 0}


class OwedChecks:
    """`by_root` has what is owed in each brain. With `inherit`, what subagents have left as well."""

    def __init__(self, conversation: ConversationState, inherit: bool) -> None:
        self._conversation = conversation
        self._files = conversation.files("owed-", of_any_agent=inherit)
        self.by_root: dict[str, Owed] = {}
        own = conversation.files("owed-") if self._files else []
        for file in self._files:
            for root, owed in (conversation_state.read(file) or {}).items():
                merged = self.of(root)
                merged["paths"].update({p: by and file in own for p, by in owed["paths"].items()})
                merged["verbs"] += owed["verbs"]
                merged["turn_ended"] |= owed["turn_ended"]
                merged["tries"] = max(merged["tries"], owed["tries"] + 1)

    def of(self, root: str) -> Owed:
        return self.by_root.setdefault(root, nothing())

    def save(self) -> None:
        """Each hook writes a file of its own, so that parallel ones need no lock."""
        left = {root: owed for root, owed in self.by_root.items() if is_open(owed)}
        written = [self._conversation.file(f"owed-{os.urandom(4).hex()}")] if left else []
        try:
            for file in written:
                jsonio.write_file(file, left, durable=False)
            for file in self._files:
                files.remove_if_present(file)
        except OSError:
            return  # On a full disk, the checks are still worth making now.
        self._files = written


def is_open(owed: Owed) -> bool:
    return bool(owed["paths"] or owed["verbs"] or owed["turn_ended"])
