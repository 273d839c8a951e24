"""What differs between commits and the working tree. Paths are relative to the project root."""

from __future__ import annotations

import os

from project_brain.base import deadline
from project_brain.git.history import FILE_NAMES, OUTSIDE_BRAIN, last_change, literal
from project_brain.git.repo import Repo, as_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.git.runner import Running

_STATUS = ("status", "--porcelain", "-z", "-uall", "--no-renames")
# A hook is short and changes no code, so it asks once.
_asked_in_this_hook: dict[tuple[str, tuple[str, ...]], bytes] = {}


def start_status(repo: Repo) -> Running:
    """Have git look for uncommitted files during other work. Pass it to `uncommitted` after."""
    return repo.start(*_STATUS, *OUTSIDE_BRAIN)


def uncommitted(
    repo: Repo, pathspec: tuple[str, ...] = OUTSIDE_BRAIN, started: Running | None = None
) -> list[str]:
    """Modified, staged, deleted and untracked files. A nested worktree or clone is none of them."""
    return [path for path, _ in status_codes(repo, pathspec, started)]


def status(repo: Repo) -> list[tuple[str, bool]]:
    """The same, each with whether it is new: untracked, or only staged."""
    return [(path, "?" in code or "A" in code) for path, code in status_codes(repo, OUTSIDE_BRAIN)]


def status_codes(
    repo: Repo, pathspec: tuple[str, ...], started: Running | None = None
) -> list[tuple[str, str]]:
    """The same, each with git's two letters: for the index, and for the working tree."""
    output = started.output() if started else _asked_in_this_hook.get((repo.folder, pathspec))
    if output is None:
        output = repo.run(*_STATUS, *pathspec)
    if deadline.is_set():
        _asked_in_this_hook[repo.folder, pathspec] = output
    entries = (entry for entry in as_paths(output) if entry[-1] != "/")
    return [(entry[3:].removeprefix(repo.prefix), entry[:2]) for entry in entries]


def between(
    repo: Repo, old: str, new: str = "HEAD", pathspec: tuple[str, ...] = OUTSIDE_BRAIN
) -> list[str] | None:
    """Files that differ between two commits; None if git lacks one of them."""
    if old.startswith("-"):
        return None
    output = repo.run_on([old, new], "diff", *FILE_NAMES, old, new, *pathspec)
    return None if output is None else as_paths(output)


def renames(repo: Repo, old: str, new: str = "") -> dict[str, str]:
    """Up to `new`, or to the disk. A partial clone may lack contents, so it finds only exact ones."""
    alike = "-M100%" if repo.is_partial_clone() else "-M"
    diff = ("diff", "-z", alike, "--relative", "--name-status", "--diff-filter=R")
    words = repo.paths(*diff, old, *filter(None, [new]), "--")
    return dict(zip(words[1::3], words[2::3]))


def renamed_to(repo: Repo, path: str) -> str:
    """The name that a file's last commit gave it, or nothing."""
    commit = last_change(repo, path)
    return renames(repo, f"{commit}^", commit).get(path, "") if commit else ""


def deleted(repo: Repo, folder: str) -> list[str]:
    """The files under a folder that HEAD has and the working tree lacks."""
    diff = ("diff", *FILE_NAMES, "--diff-filter=D", "HEAD")
    return as_paths(repo.run_on(["HEAD"], *diff, "--", literal(folder)) or b"")


def lines_changed(repo: Repo, old: str, new: str) -> int:
    """Added and removed, outside the brain. An `old` of zeros stands for no commit."""
    span = (old, new) if old.strip("0") else ("--root", new)
    rows = repo.text("diff-tree", "-r", "-M", "--numstat", *span, *OUTSIDE_BRAIN).split("\n")
    counts = (count for row in rows if "\t" in row for count in row.split("\t")[:2])
    return sum(int(count) for count in counts if count.isdecimal())


def tracked(repo: Repo) -> list[str]:
    return repo.paths("ls-files", "-z", *OUTSIDE_BRAIN)


def project_files(repo: Repo) -> list[str]:
    """Tracked files, and untracked ones that are not ignored."""
    return repo.paths("ls-files", "-z", "-co", "--exclude-standard", *OUTSIDE_BRAIN)


def project_files_on_disk(repo: Repo) -> dict[str, bool]:
    """The same, each with False if git leaves it off the disk, as a sparse checkout does."""
    if repo.listed_files is not None:
        return repo.listed_files
    entries = repo.paths("ls-files", "-z", "-t", "-co", "--exclude-standard", *OUTSIDE_BRAIN)
    return {entry[2:]: entry[0] != "S" for entry in entries}


def list_once(repo: Repo) -> dict[str, bool]:
    """The same, kept as the answer for the rest of a command that changes no code."""
    repo.listed_files = project_files_on_disk(repo)
    return repo.listed_files


def ignoring_rules(repo: Repo, paths: list[str]) -> dict[str, str]:
    """For each path that git would ignore, the rule that does it. A path need not exist."""
    from project_brain.git.runner import GitFailed

    # With `./` first, a leading colon is no pathspec magic.
    asked = {path: "./" + _up_to_link(repo, path) for path in paths if "\0" not in path}
    names = "".join(f"{name}\0" for name in asked.values()).encode("utf-8", "replace")
    try:
        # With the index, git refuses any path in a submodule.
        output = repo.run("check-ignore", "--no-index", "-vz", "--stdin", stdin=names)
    except GitFailed as failure:
        if failure.status == 1:  # It ignores none.
            return {}
        raise
    fields = as_paths(output)
    matches = (fields[at : at + 4] for at in range(0, len(fields), 4))
    rules = {name: f"{file}:{line}:{glob}" for file, line, glob, name in matches if glob[0] != "!"}
    # No rule holds for a file that git tracks, or for a folder that has one.
    tops = {literal(name.split("/")[1]) for name in rules}
    kept = [f"./{file}/" for file in repo.paths("ls-files", "-z", "--", *tops)] if tops else []
    return {
        path: rules[name]
        for path, name in asked.items()
        if name in rules and not any(file.startswith(name.rstrip("/") + "/") for file in kept)
    }


def _up_to_link(repo: Repo, path: str) -> str:
    """The path, or the first link in it: git refuses to look beyond one."""
    folders = (path[:at] for at, mark in enumerate(path) if mark == "/")
    return next((f for f in folders if os.path.islink(os.path.join(repo.folder, f))), path)


def is_tracked(repo: Repo, path: str) -> bool:
    """Whether git has this file, or any file in this folder."""
    return bool(repo.paths("ls-files", "-z", "--", literal(path)))


def unmerged(repo: Repo, folder: str) -> list[str]:
    entries = repo.paths("ls-files", "-z", "--unmerged", "--", literal(folder))
    return list(dict.fromkeys(entry.partition("\t")[2] for entry in entries))


def recoverable(repo: Repo, folder: str) -> set[str]:
    """The files that a checkout of HEAD would give back as they are."""
    where = ("--", literal(folder))
    changed = set(uncommitted(repo, where))
    # Any other tag means that git has been told not to look at the file.
    tracked = {e[2:] for e in repo.paths("ls-files", "-z", "-v", *where) if e.startswith("H ")}
    return tracked - changed


def not_checked_out(repo: Repo) -> set[str]:
    """The files that git has and leaves off the disk, as a sparse checkout does."""
    return {entry[2:] for entry in repo.paths("ls-files", "-z", "-t") if entry.startswith("S ")}


def may_be_sparse(repo: Repo) -> bool:
    """Without starting git."""
    return os.path.exists(os.path.join(repo.git_dir, "info", "sparse-checkout"))
