"""Make a `ToolUse` from the pieces that most hosts' payloads have."""

from __future__ import annotations

import re

from project_brain.hosts.events import number, string
from project_brain.hosts.hook_event import ToolUse, absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.hosts.events import Row

_TO_THE_END = 10**9


def read(cwd: str, path: object, first: object = 0, last: object = 0, count: object = 0) -> ToolUse:
    """The lines run from `first` to `last`, or for `count`; with neither, to the file's end."""
    if not string(path):
        return ToolUse("other")
    use = ToolUse("read")
    use.files = [absolute(cwd, string(path))]
    start = int(number(first)) or 1
    end = int(number(last)) or (start + int(number(count)) - 1 if number(count) else _TO_THE_END)
    use.lines = None if (start, end) == (1, _TO_THE_END) else (start, end)
    return use


def edit(cwd: str, *paths: object) -> ToolUse:
    use = ToolUse("edit")
    use.files = list(dict.fromkeys(absolute(cwd, path) for path in map(string, paths) if path))
    return use


def patch(cwd: str, text: object) -> ToolUse:
    """In the format of `apply_patch`, which OpenAI's models write in every host."""
    from project_brain.base.shell_edits import patched_files

    return edit(cwd, *patched_files(string(text)))


def shell(command: object, output: str, failed: bool | None) -> ToolUse:
    use = ToolUse("shell")
    use.command, use.output, use.failed = string(command), output, failed
    return use


def brain(name: str, arguments: Row, output: str) -> ToolUse:
    """`name` is the host's name for one of our tools, which ends with our own."""
    use = ToolUse("brain")
    use.name = re.split(r"[-_:]", name)[-1]
    use.arguments, use.output = arguments, output
    return use


def failed(use: ToolUse, error: str) -> ToolUse:
    """A read or an edit that failed has shown and changed nothing."""
    use = use if use.action in ("shell", "brain") else ToolUse("other")
    use.failed, use.output = True, error or use.output
    return use
