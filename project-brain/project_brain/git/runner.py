"""Start git and read its answer. Whatever is not an answer raises `GitFailed`."""

from __future__ import annotations

import os

from project_brain.base import deadline
from project_brain.base.errors import BrainError
from project_brain.base.text import one_line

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
# Both `status` and `diff` would otherwise take index.lock from under the user's commit.
_OPTIONS = (
    "--no-optional-locks", "-c", "diff.autoRefreshIndex=false", "-c", "core.quotePath=false",
    "-c", "log.showSignature=false",
)  # fmt: skip
# A partial clone fetches what it lacks. The first stops that; the second does in a git before 2.45.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
REPAIR = "If the repository was moved, run `git worktree repair THIS-FOLDER` in its main checkout."
_CUT_OFF = ("not a git repository: ", "gitfile does not point to a valid repository")
_NOT_DOWNLOADED = ("lazy fetching disabled", "promisor remote", "transport '")


class GitFailed(BrainError):
    """Git gave no answer. `cause` is a clause that says why, and `status` its exit status."""

    def __init__(self, cause: str, remedy: str, status: int | None = None) -> None:
        super().__init__("git-failed", f"Git could not answer: {cause}. {remedy}")
        self.cause = cause
        self.remedy = remedy
        self.status = status


class NotDownloaded(GitFailed):
    """A partial clone lacks the files that the answer needs, and we never fetch."""

    def __init__(self) -> None:
        super().__init__(
            "this partial clone has not downloaded the files that it needs",
            "Any git command that shows them, such as `git log -p FILE`, downloads them.",
        )


def clean_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _LOCAL_VARIABLES}


class Running:
    """One call to git. It starts at once, so that several can run side by side.

    `variables` are added to its environment.
    """

    def __init__(
        self,
        folder: str,
        arguments: tuple[str, ...],
        layout: tuple[str, ...] = (),
        **variables: str,
    ) -> None:
        import subprocess

        self._folder, self._name = folder, arguments[0]
        if deadline.has_passed():
            raise _out_of_time()
        try:
            self._process = subprocess.Popen(
                ["git", "-C", folder, *layout, *_OPTIONS, *arguments],
                # In English, since failures are told apart by their words. Nothing reads by line.
                env={
                    **clean_environment(),
                    **variables,
                    **_OFFLINE,
                    "LC_ALL": "C",
                    "GIT_FLUSH": "0",
                },
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except (OSError, ValueError) as error:
            raise GitFailed(
                f"it did not start ({error})", "Install git, and put it on PATH."
            ) from error

    def output(self, stdin: bytes = b"") -> bytes:
        import subprocess

        try:
            output, errors = self._process.communicate(stdin, min(TIMEOUT, deadline.seconds_left()))
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
            if deadline.has_passed():
                raise _out_of_time() from None
            raise GitFailed(
                f"`git {self._name}` took over {TIMEOUT:.0f} seconds",
                "Try again; `git gc` may speed it up.",
            ) from None
        if self._process.returncode:
            raise self._failure(self._process.returncode, errors.decode("utf-8", "replace"))
        return output

    def _failure(self, status: int, said: str) -> GitFailed:
        if any(words in said for words in _NOT_DOWNLOADED):
            return NotDownloaded()
        lines = said.splitlines()
        fatal = [line[7:] for line in lines if line.startswith(("fatal: ", "error: "))]
        reason = one_line(next(iter(fatal + lines), ""), 200).rstrip(".")
        remedy = f"Run `git status` in {self._folder}, and fix what it reports."
        if any(words in said for words in _CUT_OFF):
            remedy = REPAIR
        if "safe.directory" in said:
            remedy = "If you trust it, `git status` there prints the `safe.directory` line to run."
        return GitFailed(reason or f"`git {self._name}` exited with {status}", remedy, status)


def _out_of_time() -> GitFailed:
    return GitFailed("a hook has too little time to wait for it", "Ask with a command or a tool.")


def version() -> str:
    return Running(".", ("--version",)).output().decode("utf-8", "replace").strip()
