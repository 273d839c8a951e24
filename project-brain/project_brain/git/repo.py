"""A git checkout: where it is, what it has checked out, and how to run git in it."""

from __future__ import annotations

import os

from project_brain.base import files, process

TIMEOUT = 20.0
# What `git rev-parse --local-env-vars` lists. Git hooks inherit these, and they would aim our
# calls at the hook's repository and index instead of the one that we name.
_LOCAL_VARIABLES = frozenset(
    "GIT_" + name
    for name in (
        "ALTERNATE_OBJECT_DIRECTORIES", "CONFIG", "CONFIG_PARAMETERS", "CONFIG_COUNT",
        "OBJECT_DIRECTORY", "DIR", "WORK_TREE", "IMPLICIT_WORK_TREE", "GRAFT_FILE", "INDEX_FILE",
        "NO_REPLACE_OBJECTS", "REPLACE_REF_BASE", "PREFIX", "INTERNAL_SUPER_PREFIX",
        "SHALLOW_FILE", "COMMON_DIR",
    )
)  # fmt: skip
_HEADS = "refs/heads/"


def clean_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _LOCAL_VARIABLES}


def first_line(*parts: str) -> str:
    try:
        with open(os.path.join(*parts), "rb") as file:
            return file.readline().decode("utf-8", "replace").strip()
    except (OSError, ValueError):
        return ""


def as_text(output: bytes | None) -> str:
    return (output or b"").decode("utf-8", "replace").strip()


def as_paths(output: bytes | None) -> list[str]:
    """The entries of `-z` output."""
    return [path for path in (output or b"").decode("utf-8", "surrogateescape").split("\0") if path]


class Repo:
    """Git runs in `folder`, the project root, which may be below `top` in a monorepo."""

    def __init__(self, folder: str, top: str, git_dir: str) -> None:
        self.folder = folder
        self.top = top
        self.git_dir = git_dir
        self.common_dir = os.path.normpath(os.path.join(git_dir, first_line(git_dir, "commondir")))
        self.prefix = (
            "" if folder == top else os.path.relpath(folder, top).replace(os.sep, "/") + "/"
        )

    def _command(self, arguments: tuple[str, ...]) -> list[str]:
        # Both `status` and `diff` would otherwise take index.lock from under the user's commit.
        return [
            "git", "-C", self.folder, "--no-optional-locks", "-c", "diff.autoRefreshIndex=false",
            "-c", "core.quotePath=false", "-c", "log.showSignature=false", *arguments,
        ]  # fmt: skip

    def start(self, *arguments: str, timeout: float = TIMEOUT) -> process.Child:
        return process.Child(self._command(arguments), clean_environment(), timeout)

    def run(self, *arguments: str, stdin: bytes | None = None) -> bytes | None:
        """Git's output, or None if it failed."""
        if stdin is None:
            return self.start(*arguments).output()
        return process.run_with_input(self._command(arguments), clean_environment(), stdin, TIMEOUT)

    def text(self, *arguments: str) -> str:
        return as_text(self.run(*arguments))

    def paths(self, *arguments: str) -> list[str]:
        return as_paths(self.run(*arguments))

    def _head_target(self) -> str:
        head = first_line(self.git_dir, "HEAD")
        if head == "ref: refs/heads/.invalid":  # The reftable format keeps HEAD elsewhere.
            return self.text("symbolic-ref", "-q", "HEAD") or self.text("rev-parse", "HEAD")
        return head.removeprefix("ref: ")

    def branch(self) -> str:
        """The branch checked out or being rebased; empty when HEAD is detached."""
        target = self._head_target()
        if not target.startswith(_HEADS):
            target = first_line(self.git_dir, "rebase-merge", "head-name") or first_line(
                self.git_dir, "rebase-apply", "head-name"
            )
        return target.removeprefix(_HEADS) if target.startswith(_HEADS) else ""

    def head(self) -> str:
        """HEAD's commit id; empty on an unborn branch."""
        target = self._head_target()
        return self.tip(target) if target.startswith("refs/") else target

    def tip(self, ref: str) -> str:
        """The commit that a full ref name points at, or nothing."""
        loose = first_line(self.common_dir, ref)
        if loose and not loose.startswith("ref: "):
            return loose
        if loose or os.path.isdir(os.path.join(self.common_dir, "reftable")):
            return self.text("rev-parse", "-q", "--verify", ref)
        packed = files.read_if_present(os.path.join(self.common_dir, "packed-refs")) or b""
        end = packed.find(b" %s\n" % ref.encode("utf-8", "replace"))
        return packed[packed.rfind(b"\n", 0, end) + 1 : end].decode() if end > 0 else ""

    def user_name(self) -> str:
        return self.text("config", "user.name") or os.environ.get("GIT_AUTHOR_NAME", "")


def find(folder: str) -> Repo | None:
    """The checkout that holds `folder`, found without starting git."""
    top = folder
    while True:
        marker = os.path.join(top, ".git")
        if os.path.isfile(os.path.join(marker, "HEAD")):
            return Repo(folder, top, marker)
        pointer = first_line(marker)  # A file, in worktrees and submodules.
        if pointer.startswith("gitdir: "):
            return Repo(folder, top, os.path.normpath(os.path.join(top, pointer[8:])))
        parent = os.path.dirname(top)
        if parent == top:
            return None
        top = parent
