"""Changes compared by content, so that a squash or a rebase does not disguise them."""

from __future__ import annotations

from project_brain.git.history import OUTSIDE_BRAIN, literal
from project_brain.git.repo import Repo

_PATCH = (
    "-p", "-U0", "--inter-hunk-context=0", "--full-index", "--no-renames", "--no-color",
    "--no-ext-diff", "--no-textconv", "--diff-algorithm=myers", "--submodule=short",
)  # fmt: skip
_MOST_PATHSPECS = 200


class FileChange:
    """What happened to one file: the blobs that it ended as, and each hunk's (old, new) lines."""

    def __init__(self) -> None:
        self.blobs: set[bytes] = set()
        self.hunks: set[tuple[bytes, bytes]] = set()

    def holds(self, other: FileChange) -> bool:
        return bool(other.blobs & self.blobs) or bool(other.hunks and other.hunks <= self.hunks)


Patch = dict[bytes, FileChange]


def _pathspec(paths: list[str] | None) -> tuple[str, ...]:
    return (
        ("--", *map(literal, paths)) if paths and len(paths) <= _MOST_PATHSPECS else OUTSIDE_BRAIN
    )


def _parse(text: bytes) -> Patch:
    patch: Patch = {}
    for section in text.split(b"\ndiff --git ")[1:]:
        header, *hunks = section.split(b"\n@@ ")
        name, *facts = header.split(b"\n")
        change = patch.setdefault(name, FileChange())
        change.blobs.update(f.split()[1].partition(b"..")[2] for f in facts if f[:6] == b"index ")
        change.hunks.update((b"", fact) for fact in facts if fact.startswith(b"new mode "))
        for hunk in hunks:
            lines = hunk.split(b"\n")[1:]
            old, new = (
                b"".join(line[1:].rstrip() + b"\n" for line in lines if line[:1] == sign)
                for sign in (b"-", b"+")
            )
            change.hunks.add((old, new))
    return patch


def between(repo: Repo, old: str, new: str, paths: list[str] | None = None) -> Patch:
    """The net change outside the brain."""
    output = repo.run("diff", *_PATCH, old, new, *_pathspec(paths))
    return _parse(b"\n" + output)


def each_commit(repo: Repo, old: str, new: str, paths: list[str]) -> list[Patch]:
    """What each commit on the way from `old` to `new` did to these files, newest first."""
    log = ("log", "--first-parent", "-m", "--format=%x00", *_PATCH, f"{old}..{new}")
    output = b"\n" + repo.run(*log, *_pathspec(paths))
    return [_parse(commit) for commit in output.split(b"\n\0")[1:]]


def of_pairs(repo: Repo, pairs: list[tuple[str, str]]) -> list[Patch]:
    """The net change from each old commit to its new one, outside the brain, in one call to git."""
    asked = "".join(f"{new} {old}\n" for old, new in pairs).encode()
    diff = ("diff-tree", "--stdin", "--always", "-r", "--relative", "--format=%x00", *_PATCH)
    output = b"\n" + repo.run(*diff, *OUTSIDE_BRAIN, stdin=asked) if pairs else b""
    return [_parse(pair) for pair in output.split(b"\n\0")[1:]]


def path_in(name: bytes) -> str:
    """From a patch's `a/path b/path`. Wrong for one that git had to quote."""
    return name[2 : len(name) // 2].decode("utf-8", "surrogateescape")


def combined(patches: list[Patch]) -> Patch:
    total: Patch = {}
    for name, change in (item for patch in patches for item in patch.items()):
        total.setdefault(name, FileChange()).blobs.update(change.blobs)
        total[name].hunks.update(change.hunks)
    return total


def contains(whole: Patch, part: Patch) -> bool:
    return all(name in whole and whole[name].holds(change) for name, change in part.items())


def undoes(commit: Patch, patch: Patch) -> bool:
    """Whether the commit is the exact reverse of the patch, in the patch's files."""
    return all(
        name in commit
        and change.hunks
        and {hunk[::-1] for hunk in change.hunks} == commit[name].hunks
        for name, change in patch.items()
    )
