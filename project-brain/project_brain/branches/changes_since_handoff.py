"""The files that changed after a handoff was written, leaving out work that it already saw."""

from __future__ import annotations

import os

from project_brain.base import clock, files
from project_brain.base.text import digest
from project_brain.git import changes
from project_brain.git import repo as git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain

_MAX_FILES = 300
_NEW = "new:"
_MAX_HASHED_BYTES = 4 * 1024 * 1024


def uncommitted_now(brain: Brain) -> dict[str, object]:
    """The fields in which a handoff remembers the work that is not committed yet.

    A new file may be private and never get committed, so a hash stands for its name.
    """
    dirty = changes.status(brain.repo) if brain.repo else []
    listed = [
        f"{_hashed(path) if is_new else path} @ {_content(brain, path)}"
        for path, is_new in dirty[:_MAX_FILES]
        if path.isprintable() and path[0] != " "
    ]
    return {"uncommitted": listed, "uncommitted_unlisted": len(dirty) - len(listed) or None}


def _hashed(path: str) -> str:
    return _NEW + digest(os.fsencode(path))[:12]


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


def _uncommitted_then(handoff: Entry, known: list[str]) -> dict[str, str]:
    """Each file with its content. A file that was new is found among the `known` paths."""
    pairs = [item.rpartition(" @ ") for item in handoff.get_list("uncommitted")]
    has_new = any(name.startswith(_NEW) for name, _, _ in pairs)
    names = {_hashed(path): path for path in known} if has_new else {}
    return {
        path: content
        for name, _, content in pairs
        if (path := names.get(name) if name.startswith(_NEW) else name)
        and ".." not in path.split("/")
        and not os.path.isabs(path)
    }


def compare(
    brain: Brain, handoff: Entry, commit: str, dirty: list[str]
) -> tuple[list[str], list[str] | None]:
    """The files that the handoff left uncommitted, and those that differ from how it left them.

    The second is None if git lacks `commit`, at which the handoff was written.
    """
    repo = brain.repo
    committed: list[str] | None = []
    if repo and not commit:
        committed = changes.tracked(repo) if "uncommitted" in handoff.fields else None
    elif repo and not repo.head().startswith(commit):
        committed = changes.between(repo, commit)
    then = _uncommitted_then(handoff, [*dirty, *(committed or ())])
    if committed is None:
        return list(then), None
    # For the files that it could not list, their dates tell, at least in the writer's checkout.
    written = clock.to_seconds(handoff.created) + 1 if handoff.get("uncommitted_unlisted") else 0

    def differs(path: str) -> bool:
        if path in then:
            return then[path] != _content(brain, path)
        return not (written and 0 < files.modified(os.path.join(brain.root, path)) < written)

    return list(then), sorted(filter(differs, {*committed, *dirty, *then}))
