"""A hook call and its answer, in terms that are the same for every host."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    # Each is answered by `hooks/on_<moment>.py`.
    Moment = Literal[
        "session_start",
        "subagent_start",
        "before_tool",
        "after_tool",
        "turn_end",
        "compacted",
        "session_end",
    ]
    Action = Literal["read", "edit", "brain", "other"]


class ToolUse:
    """One call of a tool. `brain` is a call to one of our own MCP tools."""

    def __init__(self, action: Action) -> None:
        self.action = action
        self.file = ""  # Absolute, with any link in its folders resolved.
        self.before: str | None = None  # The file's text ahead of an edit, if the host gives it.
        self.arguments: dict[str, Any] = {}  # Of our own tools only.


class HookEvent:
    def __init__(self, moment: Moment, cwd: str, session: str) -> None:
        self.moment = moment
        self.cwd = cwd
        self.session = session
        self.subagent = ""  # Its events carry the parent's session.
        self.transcript = ""
        self.is_resumed = False
        # The turn's last answer, or compaction's summary. None if the host gives none.
        self.text: str | None = None
        self.tool = ToolUse("other")


class HookAnswer:
    """`context` is for the model. `arguments` replace those of the tool that is about to run."""

    def __init__(self, context: str = "", arguments: dict[str, Any] | None = None) -> None:
        self.context = context
        self.arguments = arguments
