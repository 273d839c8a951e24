"""A git checkout: where it is, what it has checked out, and how to run git in it."""

from __future__ import annotations

import os

from project_brain.base import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.base.errors import BrainError
    from project_brain.git.runner import Running

_HEADS = "refs/heads/"


def first_line(*parts: str) -> str:
    try:
        with open(os.path.join(*parts), "rb") as file:
            return file.readline().decode("utf-8", "replace").strip()
    except (OSError, ValueError):
        return ""


def as_text(output: bytes) -> str:
    return output.decode("utf-8", "replace").strip()


def as_paths(output: bytes) -> list[str]:
    """The entries of `-z` output."""
    return [path for path in output.decode("utf-8", "surrogateescape").split("\0") if path]


class Repo:
    """Git runs in `folder`, the project root, which may be below `top` in a monorepo.

    `unchecked` holds what this call went without because git failed, each with its failure.
    """

    def __init__(self, folder: str, top: str, git_dir: str, layout: tuple[str, ...] = ()) -> None:
        self.folder = folder
        self.top = top
        self.git_dir = git_dir
        self.unchecked: dict[str, BrainError] = {}
        self.listed_files: dict[str, bool] | None = None  # See `changes.list_once`.
        self._layout = layout
        self._refs: dict[str, tuple[str, str]] | None = None
        self._symbolic_head = ""
        self.common_dir = os.path.normpath(os.path.join(git_dir, first_line(git_dir, "commondir")))
        self.prefix = (
            "" if folder == top else os.path.relpath(folder, top).replace(os.sep, "/") + "/"
        )

    def start(self, *arguments: str) -> Running:
        from project_brain.git.runner import Running

        return Running(self.folder, arguments, self._layout)

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        """Git's output. Raises `GitFailed` unless it exits with 0."""
        return self.start(*arguments).output(stdin)

    def ask(self, *arguments: str) -> str | None:
        """For the commands that say "no" by exit status 1: their text, or None for that."""
        from project_brain.git.runner import GitFailed

        try:
            return self.text(*arguments)
        except GitFailed as failure:
            if failure.status == 1:
                return None
            raise

    def run_on(self, revisions: list[str], *arguments: str) -> bytes | None:
        """As `run`, but None if git works and lacks one of the commits that the call names."""
        from project_brain.git.runner import GitFailed

        try:
            return self.run(*arguments)
        except GitFailed as failure:
            if failure.status is None or all(map(self.commit_id, revisions)):
                raise
            return None

    def commit_id(self, revision: str) -> str:
        """The full id of a commit that git has, or nothing. Safe for text from notes and users."""
        if not revision or revision.startswith("-") or not revision.isprintable():
            return ""
        return self.ask("rev-parse", "-q", "--verify", revision + "^{commit}") or ""

    def text(self, *arguments: str) -> str:
        return as_text(self.run(*arguments))

    def paths(self, *arguments: str) -> list[str]:
        return as_paths(self.run(*arguments))

    def _head_target(self) -> str:
        head = first_line(self.git_dir, "HEAD")
        if head != "ref: refs/heads/.invalid":
            return head.removeprefix("ref: ")
        # The reftable format keeps HEAD elsewhere.
        if not self._symbolic_head and "the branch" not in self.unchecked:
            with optional(self, "the branch"):
                named = self.ask("symbolic-ref", "-q", "HEAD")
                self._symbolic_head = named or self.text("rev-parse", "HEAD")
        return self._symbolic_head

    @property
    def has_reftable(self) -> bool:
        """Then refs and their logs are no plain files, and git has to be asked."""
        return os.path.isdir(os.path.join(self.common_dir, "reftable"))

    def is_shallow(self) -> bool:
        return os.path.exists(os.path.join(self.common_dir, "shallow"))

    def is_partial_clone(self) -> bool:
        config = files.read_if_present(os.path.join(self.common_dir, "config")) or b""
        return b"promisor" in config or b"partialclone" in config.lower()

    def listed_refs(self) -> dict[str, tuple[str, str]]:
        """Each branch and stash by its full name: its commit, and the ref that it stands for."""
        if self._refs is None:
            columns = "--format=%(refname) %(objectname) %(symref)"
            listing = self.text("for-each-ref", columns, _HEADS, "refs/remotes/", "refs/stash")
            rows = (f"{row} ".split(" ") for row in listing.splitlines())
            self._refs = {row[0]: (row[1], row[2]) for row in rows}
        return self._refs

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
        if self.has_reftable:
            return self.listed_refs().get(ref, ("", ""))[0]
        loose = first_line(self.common_dir, ref)
        if loose and not loose.startswith("ref: "):
            return loose
        if loose:
            return self.ask("rev-parse", "-q", "--verify", ref) or ""
        packed = files.read_if_present(os.path.join(self.common_dir, "packed-refs")) or b""
        end = packed.find(b" %s\n" % ref.encode("utf-8", "replace"))
        return packed[packed.rfind(b"\n", 0, end) + 1 : end].decode() if end > 0 else ""

    def whole(self) -> Repo:
        """The same checkout from its top, for a project that is one package of several."""
        return Repo(self.top, self.top, self.git_dir, self._layout)

    def user_name(self) -> str:
        return self.ask("config", "user.name") or os.environ.get("GIT_AUTHOR_NAME", "")


class optional:
    """`with optional(repo, "what"):` goes on without `what` if git fails or time runs out.

    The reply then says so (`unchecked_warnings`), and the cache stores nothing more in this call.
    """

    def __init__(self, repo: Repo | None, what: str) -> None:
        self._repo, self._what = repo, what

    def __enter__(self) -> None:
        return

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if error is None or self._repo is None:
            return False
        from project_brain.base.deadline import OutOfTime
        from project_brain.git.runner import GitFailed

        if not isinstance(error, (GitFailed, OutOfTime)):
            return False
        self._repo.unchecked.setdefault(self._what, error)
        return True


def is_same_clone(one: Repo | None, other: Repo | None) -> bool:
    """Whether both are worktrees of one repository."""
    return bool(
        one and other and os.path.realpath(one.common_dir) == os.path.realpath(other.common_dir)
    )


def unchecked_warnings(repo: Repo | None) -> list[str]:
    """One sentence on all that was left out for want of git, or none."""
    if repo is None or not repo.unchecked:
        return []
    failure = next(iter(repo.unchecked.values()))
    return [f"Not checked: {'; '.join(repo.unchecked)}. {failure.message}"]


def find(folder: str) -> Repo | None:
    """The checkout that holds `folder`, found without starting git."""
    top = folder
    while True:
        marker = os.path.join(top, ".git")
        if os.path.isfile(os.path.join(marker, "HEAD")):
            return Repo(folder, top, marker)
        pointer = first_line(marker)  # A file, in worktrees and submodules.
        if pointer.startswith("gitdir: "):
            git_dir = os.path.normpath(os.path.join(top, pointer[8:]))
            return Repo(folder, top, git_dir) if os.path.isdir(git_dir) else _cut_off(folder, top)
        parent = os.path.dirname(top)
        if parent == top:
            return _named_by_environment(folder) if os.environ.get("GIT_DIR") else None
        top = parent


def _cut_off(folder: str, top: str) -> Repo:
    """A worktree whose repository has gone from where it points.

    Its git folder is said to be the `.git` file, under which nothing can be read or made.
    """
    from project_brain.git.runner import REPAIR, GitFailed

    repo = Repo(folder, top, os.path.join(top, ".git"))
    repo.unchecked["the branch"] = GitFailed("this worktree has lost its repository", REPAIR)
    return repo


def _named_by_environment(folder: str) -> Repo | None:
    """A work tree with no `.git` in it: GIT_DIR, with GIT_WORK_TREE or `core.worktree`."""
    git_dir = os.path.realpath(os.environ["GIT_DIR"])
    if not os.path.isfile(os.path.join(git_dir, "HEAD")):
        return None
    top = os.environ.get("GIT_WORK_TREE")
    if not top:
        configured = Repo(git_dir, git_dir, git_dir, ("--git-dir", git_dir)).ask(
            "config", "core.worktree"
        )
        top = configured and os.path.join(git_dir, configured)
    if not top or not files.is_within(top := os.path.realpath(top), folder):
        return None
    return Repo(folder, top, git_dir, ("--git-dir", git_dir, "--work-tree", top))
