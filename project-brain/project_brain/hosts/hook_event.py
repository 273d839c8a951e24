"""A hook call and its answer, in terms that are the same for every host."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    Moment = Literal[
        "session_start",
        "subagent_start",
        "prompt",
        "before_tool",
        "after_tool",
        "turn_end",
        "compacting",
        "compacted",
        "session_end",
    ]
    Action = Literal["read", "edit", "shell", "search", "plan", "brain", "other"]


class ToolUse:
    """One call of a tool. Besides `failed`, each action fills in (no result, if only proposed):

    read     `files`, and `lines` unless it showed the whole file
    edit     `files`, `arguments`, and `before` if the host gives it
    shell    `command`, `output`
    search   `output` as `path:line:text` rows, and in `files` the one file searched, if so
    plan     `output`, the plan's text
    brain    `arguments` and `output` of a call to one of our own MCP tools
    """

    def __init__(self, action: Action) -> None:
        self.action = action
        self.files: list[str] = []  # Each from `absolute`.
        self.lines: tuple[int, int] | None = None  # The first and the last, counted from 1.
        self.before: str | None = None  # The first file's text ahead of the edit.
        self.command = ""
        self.output = ""  # What the model saw, errors included.
        self.failed: bool | None = False  # None if the host does not say.
        self.arguments: dict[str, Any] = {}
        self.name = ""  # Of our own tool, in an event that is journalled.

    @property
    def file(self) -> str:
        return self.files[0] if self.files else ""


def absolute(cwd: str, typed: str) -> str:
    """A tool's path, with any link in its folders resolved."""
    folder, file = os.path.split(os.path.join(cwd, typed))
    return os.path.join(os.path.realpath(folder), file)


class HookEvent:
    def __init__(self, moment: Moment, cwd: str, session: str) -> None:
        self.moment = moment
        self.cwd = cwd
        self.session = session
        self.subagent = ""  # Its events carry the parent's session.
        self.transcript = ""
        self.installation = ""  # What differs between two copies of our hook in one host.
        self.is_resumed = False
        self.is_journalled = False  # We read no transcript of this host, so the hooks keep one.
        self.takes_context = True  # If not, a note pushed now would count as shown and be lost.
        # The prompt, the turn's last answer, or compaction's summary. None if the host gives none.
        self.text: str | None = None
        self.tool = ToolUse("other")


class HookAnswer:
    """`context` is for the model, and `message` is one line for the person alone.

    Before a tool, `arguments` replace the call's own, and a `denial` stops the call: the model
    gets that text in place of a result.
    """

    def __init__(
        self,
        context: str = "",
        arguments: dict[str, Any] | None = None,
        message: str = "",
        denial: str = "",
    ) -> None:
        self.context = context
        self.arguments = arguments
        self.message = message
        self.denial = denial
