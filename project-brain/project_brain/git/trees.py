"""Files as commits hold them. Paths are relative to the project root."""

from __future__ import annotations

from project_brain.git import objects
from project_brain.git.history import literal
from project_brain.git.repo import Repo, as_paths
from project_brain.git.runner import GitFailed, NotDownloaded

LINK_MODE = "120000"
_RAW = ("--raw", "-z", "--no-abbrev", "--no-renames", "--relative")


def names(repo: Repo, commits: list[str], folder: str) -> list[set[str]]:
    """The files under `folder` in each commit; none in a commit that git lacks."""
    listing = ("ls-tree", "-r", "-z", "--name-only")
    running = {c: repo.start(*listing, c, "--", literal(folder)) for c in set(commits) if c}
    found: dict[str, set[str]] = {}
    for commit, git in running.items():
        try:
            found[commit] = set(as_paths(git.output()))
        except GitFailed as failure:
            if failure.status is None or repo.commit_id(commit):
                raise
    return [found.get(commit, set()) for commit in commits]


def blob_ids(repo: Repo, commit: str, paths: list[str]) -> dict[str, str]:
    """The blob of each of these files, and of each file under these folders."""
    listing = ("ls-tree", "-r", "-z", commit, "--", *map(literal, paths))
    entries = repo.paths(*listing) if commit and paths else []
    rows = (entry.partition("\t") for entry in entries)
    return {path: facts.rpartition(" ")[2] for facts, _, path in rows}


def _changes(entries: list[str]) -> list[tuple[str, str, str]]:
    """The path, new mode and new blob of each change in `--raw` output."""
    rows = zip(entries[1::2], (entry.split(" ") for entry in entries[::2]))
    return [(path, facts[1], facts[3]) for path, facts in rows if len(facts) == 5]


def changed(repo: Repo, span: str, folder: str, how: str = "AM") -> dict[str, str]:
    """The blob of each plain file that a span such as `a..b` Added, Modified or Deleted.

    Empty if git lacks one end of the span, as once a rebased commit has been pruned.
    """
    diff = ("diff", *_RAW, f"--diff-filter={how}", span, "--", literal(folder))
    entries = as_paths(repo.run_on(span.split(".."), *diff) or b"")
    return {path: blob for path, mode, blob in _changes(entries) if mode != LINK_MODE}


def written(repo: Repo, revisions: list[str], folder: str) -> dict[str, set[str]]:
    """Every version that the commits in `revisions` gave each file under `folder`."""
    log = ("log", "--format=", *_RAW, "--diff-filter=AM", "--root", "-m", "--full-history")
    versions: dict[str, set[str]] = {}
    entries = repo.paths(*log, "--ignore-missing", *revisions, "--", literal(folder))
    for path, _, blob in _changes(entries):
        versions.setdefault(path, set()).add(blob)
    return versions


def stashed(repo: Repo, folder: str) -> dict[str, set[str]]:
    """The versions of files under `folder` in the stash."""
    if not repo.tip("refs/stash"):
        return {}
    log = repo.text("log", "-g", "--format=%H %P", "refs/stash", "--")
    entries = (line.split() for line in log.splitlines())
    # The entry itself and its third parent, which holds the untracked files.
    commits = [commit for entry in entries for commit in entry[::3]]
    return written(repo, ["--no-walk", *commits], folder) if commits else {}


def contents(repo: Repo, commit: str, paths: list[str]) -> dict[str, bytes]:
    """Those of these files that the commit has. Raises if a partial clone lacks one."""
    named = {objects.name_of(commit, path): path for path in paths}
    found = {named[name]: data for name, data in objects.read(repo, list(named)).items()}
    absent = {*paths} - found.keys()
    if absent and repo.is_partial_clone() and absent & names(repo, [commit], ".")[0]:
        raise NotDownloaded
    return found
