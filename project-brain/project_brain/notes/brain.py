"""Where a brain is, and what its settings say."""

from __future__ import annotations

import os

from project_brain.base import files, jsonio, state_paths
from project_brain.base.errors import Missing, Refused
from project_brain.base.text import decode, digest_text
from project_brain.git import repo as git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

FORMAT = 1
FOLDER = ".brain"
SETTINGS = "brain.json"
FIRST_SETTINGS = b'{\n  "format": %d\n}\n' % FORMAT
# The earlier Project Brain wrote no settings file; any one of these marks its brains.
_EARLIER_FILES = ("CLAUDE.md", "wiki/index.md", "tasks/next-actions.md")


class Brain:
    """A folder of notes. A note's `path` is relative to `folder`; users see it from `root`."""

    is_personal = False

    def __init__(self, root: str, folder: str = "") -> None:
        self.root = root
        self.folder = folder or os.path.join(root, FOLDER)
        self.cache = os.path.join(self.folder, "cache")
        self.repo = git.find(root)
        self.prefix = "" if self.folder == root else files.relative(self.folder, root) + "/"

    def shown(self, path: str) -> str:
        return self.prefix + path

    def file(self, path: str) -> str:
        """The absolute path, refused if it leads out of the brain."""
        return files.confine(self.folder, path)

    def branch(self) -> str:
        return self.repo.branch() if self.repo else ""

    def settings(self) -> dict[str, Any]:
        name = self.shown(SETTINGS)
        data = files.read_if_present(os.path.join(self.folder, SETTINGS))
        if data == FIRST_SETTINGS:
            return {"format": FORMAT}  # Most stay as `init` wrote them, and need no `json` loaded.
        remedy = f'Restore it from git, or make it read {{"format": {FORMAT}}}.'
        try:
            settings = {} if data is None else jsonio.loads(decode(data))
        except (ValueError, RecursionError) as error:
            raise Refused("bad-settings", f"{name} is not valid JSON ({error}). {remedy}") from None
        version = settings.get("format", FORMAT) if isinstance(settings, dict) else None
        if not isinstance(version, int):
            raise Refused("bad-settings", f"{name} has no usable format number. {remedy}")
        if version > FORMAT:
            raise Refused(
                "newer-format",
                f"{name} is format {version}, and this version reads up to {FORMAT}. "
                "Upgrade Project Brain.",
            )
        return dict(settings)

    def cache_file(self, name: str) -> str:
        """A path in the cache, which is made, and hidden from git, on first use."""
        path = os.path.join(self.cache, *name.split("/"))
        if os.path.islink(self.cache) or os.path.islink(path):
            raise PermissionError(0, "It is a link; remove it so that it can be rebuilt", path)
        ignore = os.path.join(self.cache, ".gitignore")
        if not os.path.lexists(ignore):
            os.makedirs(self.cache, exist_ok=True)
            with open(ignore, "ab") as file:
                file.write(b"*\n")
        return files.confine(self.cache, name) if "/" in name else path

    def clone_file(self, name: str) -> str:
        """Shared by the worktrees, and out of reach of `git clean`. Without git, in the cache."""
        if self.repo is None:
            return self.cache_file(name)
        package = f"-{digest_text(self.repo.prefix)}" if self.repo.prefix else ""
        return state_paths.in_clone(self.repo.common_dir, name + package)

    def lock(self, timeout: float = files.LOCK_SECONDS) -> files.Lock:
        return files.Lock(self.cache_file(state_paths.WRITE_LOCK), timeout)


def is_brain(folder: str) -> bool:
    if not os.path.isdir(folder):
        return False
    if any(os.path.isfile(os.path.join(folder, name)) for name in (SETTINGS, *_EARLIER_FILES)):
        return True
    from project_brain.notes import scan

    # A hand-kept brief marks one too. Ours does not: git leaves it on a branch that has no brain.
    brief = os.path.join(folder, scan.BRIEF_FILE)
    return os.path.isfile(brief) and not scan.is_generated(brief)


def find(start: str) -> Brain | None:
    """The nearest brain at or above `start`, never beyond the repository's root."""
    return next(at_or_above(os.path.realpath(start)), None)


def at_or_above(folder: str, below: str = "", in_any_repository: bool = False) -> Iterator[Brain]:
    """The brains over a real path, nearest first, up to its repository's root or short of `below`."""
    while folder != below:
        if is_brain(os.path.join(folder, FOLDER)):
            yield Brain(folder)
        parent = os.path.dirname(folder)
        is_last = not in_any_repository and os.path.lexists(os.path.join(folder, ".git"))
        if is_last or parent == folder:
            return
        folder = parent


def left_out_of_checkout(start: str) -> Missing | None:
    """The error for a brain that git has at or above `start`, and a sparse checkout leaves out."""
    from project_brain.git import changes

    repo = git.find(os.path.realpath(start))
    if repo is None or not changes.may_be_sparse(repo):
        return None
    absent = changes.not_checked_out(repo.whole())
    folders = [repo.prefix[: at + 1] for at, mark in enumerate(repo.prefix) if mark == "/"]
    for folder in (prefix + FOLDER for prefix in (*reversed(folders), "")):
        if f"{folder}/{SETTINGS}" in absent:
            import shlex

            return Missing(
                "no-brain",
                "This project has a brain, but the sparse checkout leaves it out. "
                f"Run `git sparse-checkout add {shlex.quote(folder)}` in {repo.top}.",
            )
    return None


def require(start: str) -> Brain:
    """The brain for `start`, known to be in a format that we read."""
    if not os.path.isdir(start):
        raise Missing("no-folder", f"{start} is not a folder. Check the path.")
    brain = find(start)
    if brain is None:
        raise left_out_of_checkout(start) or Missing(
            "no-brain",
            f"There is no brain in {start}. Run `project-brain init` there, "
            "or use the personal vault with --in personal.",
        )
    brain.settings()
    return brain
