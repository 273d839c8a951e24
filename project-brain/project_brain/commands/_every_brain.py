"""Run a command on each brain of a monorepo, and join the replies."""

from __future__ import annotations

import os
from functools import partial

from project_brain.base.errors import BrainError
from project_brain.commands._declaration import Call, Reply
from project_brain.git import repo as git
from project_brain.notes import brain, monorepo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# The keys of a reply whose texts start with a path.
_PATHS = frozenset(
    "note path file cite cites about now was changed requires other_files uncommitted".split()
)


def run(call: Call, on_one: Callable[[str, Call], Reply]) -> Reply:
    """On the call's own brain, if it has one, then on those below it, and those above.

    `on_one` is first given the brain's folder as seen from the first, such as `web/` or `../`.
    """
    own = brain.find(call.cwd)
    root = own.root if own else os.path.realpath(call.cwd)
    repo = call.brain.repo if own else git.find(root)
    others = monorepo.below(repo) if repo and os.path.isdir(root) else []
    replies = [on_one("", call)] if own or not others else []
    for other in (*others, *(monorepo.above(own) if own else ())):
        folder = os.path.relpath(other.root, root).replace(os.sep, "/") + "/"
        try:
            reply = call.but({}, other.root).answer(partial(on_one, folder))
        except BrainError as error:
            error.message = f"In {folder}: {error.message}"
            raise
        warnings = [f"In {folder}: {warning}" for warning in reply.warnings]
        replies.append(
            Reply({**_moved(reply.data, folder), "warnings": warnings}, reply.text, reply.exit_code)
        )
    data = replies[0].data
    for reply in replies[1:]:
        data = _joined(data, reply.data)
    text = "\n\n".join(reply.text for reply in replies if reply.text)
    return Reply(data, text, max(reply.exit_code for reply in replies))


def _moved(value: Any, folder: str, key: str = "") -> Any:
    """With its paths led through `folder`, which each listed object names as its `brain`."""
    if isinstance(value, list):
        items = (_moved(item, folder, key) for item in value)
        return [{**item, "brain": folder} if isinstance(item, dict) else item for item in items]
    if isinstance(value, dict):
        return {name: _moved(item, folder, name) for name, item in value.items()}
    return folder + value if key in _PATHS and value and isinstance(value, str) else value


def _joined(first: Any, second: Any, key: str = "") -> Any:
    """Lists and counts add up. Of anything else, the first that is set stands."""
    if isinstance(first, dict) and isinstance(second, dict):
        return {
            name: _joined(first.get(name), second.get(name), name) for name in {**first, **second}
        }
    if type(first) is type(second) and isinstance(first, (list, int)) and key != "next_offset":
        return first + second
    return second if first is None else first
