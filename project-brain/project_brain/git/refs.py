"""A repository's branches and worktrees."""

from __future__ import annotations

import os

from project_brain.base import files, state_paths
from project_brain.git.log_files import first_reason
from project_brain.git.repo import Repo, find, first_line

HEADS = "refs/heads/"
_REMOTES = "refs/remotes/"
_MOST_LOGS_ASKED = 20
TRUNK_NAMES = ("main", "master", "trunk", "develop")


class Branch:
    """`is_local` is false for one that only a remote has."""

    def __init__(self, name: str, tip: str, is_local: bool, seconds: int) -> None:
        self.name = name
        self.tip = tip
        self.is_local = is_local
        self.seconds = seconds


def branches(repo: Repo) -> dict[str, Branch]:
    """Every branch by its exact name. A local one stands for its remote namesakes."""
    found: dict[str, Branch] = {}
    columns = "--format=%(refname) %(objectname) %(committerdate:unix)"
    for row in repo.text("for-each-ref", columns, HEADS, _REMOTES).split("\n"):
        ref, tip, seconds = (*row.split(" "), "", "")[:3]
        is_local = ref.startswith(HEADS)
        name = ref.removeprefix(HEADS) if is_local else ref.removeprefix(_REMOTES).partition("/")[2]
        if name not in ("", "HEAD") and name not in found:
            found[name] = Branch(name, tip, is_local, int(seconds or 0))
    return found


def _origin(repo: Repo) -> str:
    """The remote that the team shares: `origin`, or the only one under whatever name."""
    folder = os.path.join(repo.common_dir, _REMOTES)
    names = os.listdir(folder) if os.path.isdir(folder) else []
    if repo.has_reftable:
        names = list({ref.split("/")[2] for ref in repo.listed_refs() if ref.startswith(_REMOTES)})
    return names[0] if len(names) == 1 and names[0] != "upstream" else "origin"


def tips(repo: Repo, name: str) -> list[str]:
    """Where a branch is here and on the usual remotes, either of which may be behind."""
    refs = (HEADS + name, *(_REMOTES + remote for remote in remote_names(repo, name)))
    return list(dict.fromkeys(filter(None, map(repo.tip, refs))))


def remote_names(repo: Repo, name: str) -> list[str]:
    """What a branch would be called on the usual remotes, such as `origin/main`."""
    return [f"{remote}/{name}" for remote in dict.fromkeys((_origin(repo), "origin", "upstream"))]


def upstream(repo: Repo) -> str:
    """The branch that is checked out, as it was last pushed or fetched. Empty if it never was."""
    named = remote_names(repo, repo.branch()) if repo.branch() else []
    return next((name for name in named if repo.tip(_REMOTES + name)), "")


def trunks(repo: Repo) -> dict[str, list[str]]:
    """The long-lived branches that work lands on, with their tips. The default comes first.

    A clone of one feature branch has none.
    """
    origin = f"{_REMOTES}{_origin(repo)}/"
    declared = _stands_for(repo, origin + "HEAD").removeprefix(origin)
    found = {name: commits for name in TRUNK_NAMES if (commits := tips(repo, name))}
    is_partial = not found and _is_partial(repo)
    is_misleading = (found or is_partial) and _was_cloned_from_a_checkout(repo, origin)
    if declared and not is_misleading and tips(repo, declared):
        return {declared: tips(repo, declared), **found}
    if found.keys() - {"develop"} or is_partial:
        return found
    first = _first_branch(repo) or next(iter(found), repo.branch())
    return {first: tips(repo, first), **found} if first else {}


def _stands_for(repo: Repo, symbolic: str) -> str:
    if repo.has_reftable:
        return repo.listed_refs().get(symbolic, ("", ""))[1]
    pointer = first_line(repo.common_dir, symbolic)
    return pointer[5:] if pointer.startswith("ref: ") else ""


def former_defaults(trunks: dict[str, list[str]]) -> set[str]:
    """Names that the default branch may once have had, as `master` before `main`."""
    return set(TRUNK_NAMES) - {"develop", *trunks}


def _is_partial(repo: Repo) -> bool:
    """Whether it is shallow, or fetches only some of its remote's branches."""
    config = files.read_if_present(os.path.join(repo.common_dir, "config")) or b""
    is_narrow = b"fetch = " in config and b"refs/heads/*" not in config
    return is_narrow or repo.is_shallow()


def _was_cloned_from_a_checkout(repo: Repo, origin: str) -> bool:
    """Then origin's HEAD is merely the branch that someone was working on."""
    cloned = first_reason(repo, origin + "HEAD")
    source = cloned.partition("clone: from ")[2].removeprefix("file://").removesuffix("/.git")
    return os.path.isabs(source) and os.path.exists(os.path.join(source, ".git"))


def _first_branch(repo: Repo) -> str:
    """The branch that the repository began with, where none has a conventional name."""
    if repo.has_reftable:
        names = [ref for ref in repo.listed_refs() if ref.startswith(HEADS)][:_MOST_LOGS_ASKED]
    else:
        logs = os.path.join(repo.common_dir, "logs")
        names = [
            files.relative(os.path.join(folder, name), logs)
            for folder, _, found in os.walk(os.path.join(logs, HEADS))
            for name in sorted(found)
        ]
    first = (
        ref for ref in names if first_reason(repo, ref).startswith(("commit (initial)", "clone"))
    )
    return next(first, "").removeprefix(HEADS)


def is_ancestor(repo: Repo, older: str, newer: str) -> bool:
    return (
        bool(older and newer) and repo.ask("merge-base", "--is-ancestor", older, newer) is not None
    )


def merge_base(repo: Repo, commit: str, others: list[str]) -> str:
    """The newest commit that `commit` shares with any of the others."""
    others = [other for other in others if other]
    return (repo.ask("merge-base", commit, *others) or "") if commit and others else ""


def hooks_folder(repo: Repo) -> str:
    found = repo.text("-C", repo.top, "rev-parse", "--git-path", "hooks")
    return os.path.realpath(os.path.join(repo.top, found))


def require_working(repo: Repo) -> None:
    """Raises unless git accepts the repository."""
    repo.run("rev-parse", "--git-dir")


def is_rebasing(repo: Repo) -> bool:
    folders = ("rebase-merge", "rebase-apply")
    return any(os.path.isdir(os.path.join(repo.git_dir, folder)) for folder in folders)


def worktree_name(repo: Repo) -> str:
    """Git's own name for a checkout, which survives a move. Empty for the main one."""
    return "" if repo.git_dir == repo.common_dir else os.path.basename(repo.git_dir)


def record_main_checkout(repo: Repo) -> None:
    """With `--separate-git-dir` or a link, git keeps no way back from its folder to the checkout."""
    file = state_paths.in_clone(repo.common_dir, state_paths.MAIN_CHECKOUT)
    usual = os.path.join(repo.top, ".git")
    is_apart = not worktree_name(repo) and (repo.git_dir != usual or os.path.islink(usual))
    if is_apart and files.read_if_present(file) != os.fsencode(repo.top):
        files.write_atomic(file, os.fsencode(repo.top))


def _main_checkout(repo: Repo) -> str:
    """Empty for a bare repository, and where there is no record of the place."""
    recorded = files.read_if_present(
        state_paths.in_clone(repo.common_dir, state_paths.MAIN_CHECKOUT)
    )
    if recorded and os.path.exists(os.path.join(recorded, b".git")):
        return os.fsdecode(recorded)
    if os.path.basename(repo.common_dir) == ".git":
        return os.path.dirname(repo.common_dir)
    config = os.path.join(repo.common_dir, "config")
    if b"worktree" not in (files.read_if_present(config) or b""):
        return ""
    configured = repo.ask("config", "--file", config, "core.worktree")  # As in a submodule.
    return os.path.join(repo.common_dir, configured) if configured else ""


def other_worktrees(repo: Repo) -> list[Repo]:
    """The same project folder in each of the repository's other checkouts."""
    registry = os.path.join(repo.common_dir, "worktrees")
    names = sorted(os.listdir(registry)) if os.path.isdir(registry) else []
    markers = [os.path.join(registry, name, first_line(registry, name, "gitdir")) for name in names]
    tops = [os.path.dirname(marker) for marker in markers if os.path.isfile(marker)]
    if worktree_name(repo) and (main := _main_checkout(repo)):
        tops.insert(0, main)
    found = (find(os.path.realpath(os.path.join(top, repo.prefix))) for top in tops)
    common = os.path.realpath(repo.common_dir)
    return [
        other
        for other in found
        if other and other.top != repo.top and os.path.realpath(other.common_dir) == common
    ]
