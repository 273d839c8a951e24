"""The files that changed after a handoff was written, leaving out work that it already saw."""

from __future__ import annotations

import os

from project_brain.base import clock, files
from project_brain.base.text import digest
from project_brain.git import changes
from project_brain.git import repo as git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain

_MAX_FILES = 300
_MAX_HASHED_BYTES = 4 * 1024 * 1024


def uncommitted_now(brain: Brain) -> dict[str, Any]:
    """The fields in which a handoff remembers the work that is not committed yet."""
    dirty = changes.uncommitted(brain.repo) if brain.repo else []
    listed = [path for path in dirty if path.isprintable() and path[0] != " "][:_MAX_FILES]
    return {
        "uncommitted": [f"{path} @ {_content(brain, path)}" for path in listed],
        "uncommitted_unlisted": len(dirty) - len(listed) or None,
    }


def _content(brain: Brain, path: str) -> str:
    """Tells versions of a file apart, whichever line endings a checkout gave it."""
    file = os.path.join(brain.root, path)
    if os.path.lexists(os.path.join(file, ".git")) and (submodule := git.find(file)):
        return submodule.head()[:10] or "present"
    if os.path.islink(file) or not os.path.isfile(file):
        return "present" if os.path.lexists(file) else "deleted"
    try:
        with open(file, "rb") as opened:
            data = opened.read(_MAX_HASHED_BYTES)
            rest = os.path.getsize(file) - len(data)
    except OSError:
        return "unreadable"
    return digest(data.replace(b"\r\n", b"\n") + b"%d" % rest)[:10]


def uncommitted_then(handoff: Entry) -> dict[str, str]:
    pairs = (item.rpartition(" @ ") for item in handoff.get_list("uncommitted"))
    return {
        path: content
        for path, _, content in pairs
        if path and ".." not in path.split("/") and not os.path.isabs(path)
    }


def changed_since(brain: Brain, handoff: Entry, commit: str, dirty: list[str]) -> list[str] | None:
    """Files that differ from how the handoff left them at `commit`; None if git lacks that."""
    repo = brain.repo
    if repo is None:
        return None
    committed: list[str] | None = []
    if not commit:
        committed = changes.tracked(repo) if "uncommitted" in handoff.fields else None
    elif not repo.head().startswith(commit):
        committed = changes.between(repo, commit)
    if committed is None:
        return None
    then = uncommitted_then(handoff)
    # For the files that it could not list, their dates tell, at least in the writer's checkout.
    written = clock.to_seconds(handoff.created) + 1 if handoff.get("uncommitted_unlisted") else 0

    def differs(path: str) -> bool:
        if path in then:
            return then[path] != _content(brain, path)
        return not (written and 0 < files.modified(os.path.join(brain.root, path)) < written)

    return sorted(filter(differs, {*committed, *dirty, *then}))
