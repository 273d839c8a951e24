"""Files as commits hold them. Paths are relative to the project root."""

from __future__ import annotations

import os

from project_brain.git.history import literal
from project_brain.git.repo import Repo, as_paths
from project_brain.git.runner import GitFailed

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


def _changes(entries: list[str]) -> list[tuple[str, str, str]]:
    """The path, new mode and new blob of each change in `--raw` output."""
    rows = zip(entries[1::2], (entry.split(" ") for entry in entries[::2]))
    return [(path, facts[1], facts[3]) for path, facts in rows if len(facts) == 5]


def _plain_files(entries: list[str]) -> dict[str, str]:
    return {path: blob for path, mode, blob in _changes(entries) if mode != "120000"}


def changed(repo: Repo, span: str, folder: str, how: str = "AM") -> dict[str, str]:
    """The blob of each plain file that a span such as `a..b` Added, Modified or Deleted.

    Empty if git lacks one end of the span, as once a rebased commit has been pruned.
    """
    diff = ("diff", *_RAW, f"--diff-filter={how}", span, "--", literal(folder))
    return _plain_files(as_paths(repo.run_on(span.split(".."), *diff) or b""))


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


def blobs(repo: Repo, ids: list[str]) -> dict[str, bytes]:
    """The contents of those that git has."""
    output = repo.run("cat-file", "--batch", stdin="\n".join(ids).encode()) if ids else b""
    found, at = {}, 0
    while at < len(output):
        end = output.index(b"\n", at)
        words, at = output[at:end].decode().split(), end + 1
        if len(words) == 3:
            found[words[0]] = output[at : at + int(words[2])]
            at += int(words[2]) + 1
    return found


def contents(repo: Repo, commit: str, paths: list[str]) -> dict[str, bytes]:
    """Those of these files that the commit has."""
    named = [path for path in paths if "\n" not in path]
    asked = os.fsencode("".join(f"{commit}:./{path}\n" for path in named))
    rows = repo.run("cat-file", "--batch-check=%(objectname) %(objecttype)", stdin=asked)
    ids = {p: row[:-5].decode() for p, row in zip(named, rows.splitlines()) if row[-5:] == b" blob"}
    found = blobs(repo, list(ids.values()))
    return {path: found[blob] for path, blob in ids.items() if blob in found}


def is_among(data: bytes, blob_ids: set[str]) -> bool:
    """Whether git would store `data` as one of these blobs, with either line ending."""
    import hashlib

    hasher = hashlib.sha256 if any(len(blob) == 64 for blob in blob_ids) else hashlib.sha1
    forms = (data, data.replace(b"\r\n", b"\n"))
    return any(hasher(b"blob %d\0%s" % (len(form), form)).hexdigest() in blob_ids for form in forms)
