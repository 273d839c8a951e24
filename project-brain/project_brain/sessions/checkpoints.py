"""A small, untracked record of each conversation, in case it ends with no handoff.

One file a conversation, which only that conversation writes, so parallel ones need no lock.
"""

from __future__ import annotations

import os
import time

from project_brain.base import files, jsonio, state_paths
from project_brain.notes.conversation_state import name_of
from project_brain.sessions import hook_journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.notes.brain import Brain
    from project_brain.sessions.activity import Work

KEPT_DAYS = 30
KEPT_CONVERSATIONS = 40
# From an agent's call to the record being written, with time for the user to allow it.
CALL_SECONDS = 300
_FORMAT = 1
_MOST_EDITED = 200


class Checkpoint:
    """`branches` holds the work done on each, with the times at which it was `saved`, and before
    which its last turn cannot have `begun`.

    `offered` holds the checkpoints that this conversation's brief showed, as they then were, and
    `follows` those of them that had `ended`.
    `wraps` holds its calls that wrote a handoff, and `edited` its files, wrapped or not.
    """

    def __init__(self, brain: Brain, session: str, stored: dict[str, Any]) -> None:
        self.brain = brain
        self.session = session
        self.transcript: str = stored.get("transcript", "")
        self.offset: int = stored.get("offset", 0)
        self.branch: str = stored.get("branch", "")
        self.branches: dict[str, dict[str, Any]] = stored.get("branches", {})
        self.offered: dict[str, float] = stored.get("offered", {})
        self.follows: list[str] = stored.get("follows", [])
        self.ended: bool = stored.get("ended", False)
        self.wraps: dict[str, str] = stored.get("wraps", {})
        self.edited: list[str] = stored.get("edited", [])
        self._works: dict[str, Work] = {}

    def saved_on(self, branch: str) -> float:
        """When its work there was last saved, or 0 if it did none."""
        return float(self.branches.get(branch, {}).get("saved", 0))

    def move_to(self, branch: str) -> None:
        """A conversation takes its goal along to a branch that is new to it."""
        left = self.branches.get(self.branch, {})
        self.branches.setdefault(branch, {"goal": "" if left.get("wrap") else left.get("goal", "")})
        self.branch = branch

    def work(self, branch: str) -> Work:
        """The work on a branch. Clients write late, so the transcript may have more to tell."""
        if branch not in self._works:
            self._works[branch] = self._caught_up(branch)
        return self._works[branch]

    def _caught_up(self, branch: str) -> Work:
        from project_brain.sessions.activity import Work, track_wraps
        from project_brain.sessions.transcripts import live_tail

        root = self.brain.root
        work = Work(lambda path: root if files.is_within(root, path) else "", self.branches[branch])
        if branch == self.branch:
            reader = hook_journal if self.transcript.endswith(hook_journal.SUFFIX) else live_tail
            events, self.offset = reader.since(self.transcript, self.offset)
            for event in events:
                work.absorb(event)
                track_wraps(self.wraps, event)
            self.edited = list(dict.fromkeys([*work.edits, *self.edited]))[:_MOST_EDITED]
        return work

    def last_active(self, branch: str) -> float:
        """The latest moment at which it is known to have been at work, and not yet wrapping up."""
        work = self.branches[branch]
        seen = max(work.get("begun", work["saved"]), files.modified(self.transcript))
        return float(min(work["saved"], seen))

    def save(self) -> None:
        stored = {key: value for key, value in vars(self).items() if key not in ("brain", "_works")}
        file = _file(self.brain, self.session)
        is_new = not os.path.exists(file)
        files.write_atomic(file, jsonio.to_bytes({"format": _FORMAT, **stored}), mode=0o600)
        if is_new:
            _prune(self.brain, file)


def enabled(brain: Brain) -> bool:
    """The user's environment has the last word over the project's settings."""
    setting = os.environ.get("PROJECT_BRAIN_CHECKPOINTS") or brain.settings().get(
        "checkpoints", True
    )
    return str(setting).strip().lower() not in ("false", "0", "off", "no")


def record(brain: Brain, session: str, transcript: str, field: str, text: str) -> None:
    """Bring a conversation's checkpoint up to date. `text` is its latest answer or summary."""
    checkpoint = load(brain, session)
    if transcript != checkpoint.transcript:
        moved = os.path.basename(transcript) == os.path.basename(checkpoint.transcript)
        checkpoint.transcript, checkpoint.offset = transcript, checkpoint.offset if moved else 0
    checkpoint.ended = False
    checkpoint.move_to(brain.branch())
    work = checkpoint.work(checkpoint.branch)
    if text:
        work.set_text(field, text)
    if work.edits or any(work.texts.values()):
        saved = {**work.saved(), "substantial": work.is_substantial, "saved": time.time()}
        checkpoint.branches[checkpoint.branch] = {**saved, "begun": _turn_begun(checkpoint)}
        checkpoint.save()
    elif checkpoint.saved_on(checkpoint.branch):  # What was saved has been taken back.
        checkpoint.branches[checkpoint.branch] = work.saved()
        checkpoint.save()


def _turn_begun(checkpoint: Checkpoint) -> float:
    """With no transcript to tell, a brief or a recalled note shows that work was going on."""
    previous = checkpoint.saved_on(checkpoint.branch)
    written = files.modified(checkpoint.transcript)
    if written:
        return max(previous, written)
    injected = files.modified(checkpoint.brain.clone_file(state_paths.INJECTED))
    return max(previous, injected, time.time() - CALL_SECONDS)


def load(brain: Brain, session: str) -> Checkpoint:
    return Checkpoint(brain, session, _read(_file(brain, session)))


def kept(brain: Brain) -> list[Checkpoint]:
    oldest = time.time() - KEPT_DAYS * 86400
    stored = (_read(file) for saved, file in _files(brain) if saved >= oldest)
    return [Checkpoint(brain, data["session"], data) for data in stored if data]


def remove(brain: Brain, session: str) -> None:
    files.remove_if_present(_file(brain, session))


def _file(brain: Brain, session: str) -> str:
    """Where its checkpoint is, or will be. One that 0.2.0 began has a hash for its name."""
    file = brain.cache_file(f"{state_paths.CHECKPOINTS}/{name_of(session)}.json")
    others = () if os.path.exists(file) else _files(brain)
    hashed = (other for _, other in others if "-" not in os.path.basename(other))
    return next((other for other in hashed if _read(other).get("session") == session), file)


def _files(brain: Brain) -> list[tuple[float, str]]:
    folder = os.path.join(brain.cache, state_paths.CHECKPOINTS)
    if not os.path.isdir(folder) or os.path.islink(folder) or os.path.islink(brain.cache):
        return []
    found = []
    for entry in list(os.scandir(folder)):
        try:
            if entry.name.endswith(".json") and entry.is_file(follow_symlinks=False):
                found.append((entry.stat().st_mtime, entry.path))
        except FileNotFoundError:
            continue  # Another conversation pruned it.
    return sorted(found, reverse=True)


def _read(file: str) -> dict[str, Any]:
    """Nothing, if it is missing or damaged: the next save replaces it."""
    try:
        stored = jsonio.loads(files.read_bytes(file).decode())
    except (OSError, ValueError):
        return {}
    is_ours = isinstance(stored, dict) and stored.get("format") == _FORMAT and "session" in stored
    return stored if is_ours else {}


def _prune(brain: Brain, new: str) -> None:
    """A run of short conversations, as a script makes, must not push out real work."""
    oldest, found = time.time() - KEPT_DAYS * 86400, _files(brain)
    keep = [file for saved, file in found if saved >= oldest]
    if len(keep) > KEPT_CONVERSATIONS:
        keep.sort(key=lambda file: (file != new, not _holds_work(_read(file))))
    for file in {file for _, file in found}.difference(keep[:KEPT_CONVERSATIONS]):
        files.remove_if_present(file)


def _holds_work(stored: dict[str, Any]) -> bool:
    works = stored.get("branches", {}).values()
    return bool(stored.get("edited") or any(work.get("substantial") for work in works))
