"""Where the hooks keep what they know of a conversation, and when that expires.

One folder for each conversation, in git's own folder, so that it is the same from every worktree
and package and outlasts the cache. Checkpoints and usage counts are the user's data, and not here.
"""

from __future__ import annotations

import os
import time

from project_brain.base import files, jsonio, state_paths
from project_brain.base.text import digest_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.notes.brain import Brain

_KEPT_SECONDS = 14 * 86400
# A turn that the user interrupts sends no word of its end.
_LONGEST_SILENCE = 600


def _file_name(name: str) -> str:
    """Only a long name is hashed: loading `hashlib` would be a tenth of a silent hook."""
    is_plain = not name.strip("abcdefghijklmnopqrstuvwxyz0123456789-_")
    spelt = name if is_plain else name.encode("utf-8", "replace").hex()
    return spelt if len(spelt) < 80 else digest_text(name)


def name_of(session: str) -> str:
    """A conversation's name on disk."""
    return f"id-{_file_name(session)}"


def of_brain(name: str, brain: Brain) -> str:
    """A file's name, for one of the several brains that a conversation may work in."""
    return f"{name}-{hash(tuple(os.fsencode(brain.root))) % 2**32}"  # A string's hash would vary.


def _in_project(brain: Brain) -> str:
    if brain.repo is None:
        return brain.cache_file(state_paths.CONVERSATIONS)
    return state_paths.in_clone(brain.repo.common_dir, state_paths.CONVERSATIONS)


def is_known(brain: Brain, session: str) -> bool:
    """Whether the hooks have already met this conversation in this repository."""
    if brain.repo is None and not os.path.isdir(brain.cache):
        return False
    return os.path.isdir(os.path.join(_in_project(brain), name_of(session)))


def turn_file(brain: Brain, session: str) -> str:
    """The file whose time is that of the conversation's last sign of life in this brain."""
    return os.path.join(_in_project(brain), name_of(session), of_brain("turn", brain))


def mark_turn(brain: Brain, session: str, has_ended: bool) -> None:
    """Record that a conversation is at work, or that it no longer is."""
    at = time.time() - _LONGEST_SILENCE * has_ended
    try:
        os.utime(turn_file(brain, session), (at, at))
    except OSError:
        return  # It had no brief here, so nothing is known of what it has seen.


def in_mid_turn(brain: Brain) -> list[str]:
    """The `turn_file` of each conversation that is at work, the one last heard of first."""
    folder, name = _in_project(brain), of_brain("turn", brain)
    known = os.listdir(folder) if os.path.isdir(folder) else ()
    heard = {file: files.modified(file) for file in (os.path.join(folder, k, name) for k in known)}
    recent = [file for file, at in heard.items() if at > time.time() - _LONGEST_SILENCE]
    return sorted(recent, key=heard.__getitem__, reverse=True)


class ConversationState:
    """The files of one agent of a conversation. `agent` is empty for the main one."""

    def __init__(self, brain: Brain, session: str, agent: str = "") -> None:
        self.session, self.agent = session, agent
        name = name_of(session)
        try:
            self.folder = os.path.join(_in_project(brain), name)
            os.makedirs(self.folder, exist_ok=True)
            is_usable = os.access(self.folder, os.W_OK)
        except OSError:
            is_usable = False
        if not is_usable:  # The checkout is read-only.
            self.folder = state_paths.in_user_state(state_paths.CONVERSATIONS, name)
            os.makedirs(self.folder, exist_ok=True)

    def file(self, name: str) -> str:
        return os.path.join(self.folder, f"{name}.{_file_name(self.agent)}")

    def files(self, prefix: str, of_any_agent: bool = False) -> list[str]:
        ending = "" if of_any_agent else f".{_file_name(self.agent)}"
        names = (n for n in os.listdir(self.folder) if n.startswith(prefix) and n.endswith(ending))
        return [os.path.join(self.folder, name) for name in sorted(names)]

    def shared_file(self, name: str) -> str:
        """One that all conversations in the repository use. It expires as they do."""
        return os.path.join(os.path.dirname(self.folder), name)

    def remove_expired(self) -> None:
        """Remove what no conversation has touched for two weeks."""
        for entry in list(os.scandir(os.path.dirname(self.folder))):
            if entry.path != self.folder and entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                import shutil

                if entry.is_dir(follow_symlinks=False):
                    shutil.rmtree(entry.path, ignore_errors=True)
                else:
                    files.remove_if_present(entry.path)


def read(file: str) -> Any:
    """What a state file holds, or None. The next write replaces a damaged one."""
    try:
        return jsonio.read_file(file)
    except (OSError, ValueError):
        return None
