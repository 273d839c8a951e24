"""The files that other branches have added since they parted from this one, in one walk."""

from __future__ import annotations

from project_brain.git import objects, trees
from project_brain.git.history import literal
from project_brain.git.repo import Repo, as_paths
from project_brain.git.runner import NotDownloaded

_LOG = (
    "log", "--stdin", "--format=%x01%H %P", "--raw", "-z", "-c", "--root", "--no-renames",
    "--relative", "--full-history", "--sparse",
)  # fmt: skip
# For a file that the first branch to have it has deleted again.
_MOST_OTHERS_TRIED = 20


def added(repo: Repo, head: str, tips: list[str], folder: str) -> dict[str, tuple[str, str]]:
    """For each plain file under `folder` that `head` lacks: the first tip to have it, and its blob."""
    if not tips:
        return {}
    parents, additions = _unmerged_commits(repo, head, tips, folder)
    # Most of what old branches add has long been squashed into this one.
    here = trees.names(repo, [head], folder)[0] if additions else set()
    additions = {commit: [p for p in paths if p not in here] for commit, paths in additions.items()}
    seen: set[str] = set()
    first = [
        (tip, path)
        for tip in tips
        for commit in _reach(tip, parents, seen)
        for path in additions.get(commit, ())
    ]
    found = _held(repo, first)
    lacking = {c: [p for p in paths if p not in found] for c, paths in additions.items()}
    return {**_held(repo, _other_holders(lacking, parents, tips)), **found}


def _unmerged_commits(
    repo: Repo, head: str, tips: list[str], folder: str
) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """The parents of each commit that `head` lacks, and the files that it added."""
    revisions = "".join(f"{revision}\n" for revision in (*tips, f"^{head}")).encode()
    entries = iter(as_paths(repo.run(*_LOG, "--", literal(folder), stdin=revisions)))
    parents: dict[str, list[str]] = {}
    additions: dict[str, list[str]] = {}
    commit = ""
    for entry in entries:
        words = entry.lstrip("\n\x01").split()
        if entry.lstrip("\n").startswith("\x01"):
            commit, parents[words[0]] = words[0], words[1:]
        elif words:
            # Modes, blobs and a status, with one more of each for every parent of a merge.
            path, mode = next(entries), words[len(words) // 2 - 1]
            if not words[-1].strip("A") and mode != trees.LINK_MODE and path.isprintable():
                additions.setdefault(commit, []).append(path)
    return parents, additions


def _reach(start: str, edges: dict[str, list[str]], seen: set[str]) -> list[str]:
    found, waiting = [], [start]
    while waiting:
        commit = waiting.pop()
        if commit not in seen:
            seen.add(commit)
            found.append(commit)
            waiting += edges.get(commit, ())
    return found


def _other_holders(
    lacking: dict[str, list[str]], parents: dict[str, list[str]], tips: list[str]
) -> list[tuple[str, str]]:
    children: dict[str, list[str]] = {}
    for commit, its_parents in parents.items():
        for parent in its_parents:
            children.setdefault(parent, []).append(commit)
    rank = {tip: at for at, tip in enumerate(tips)}
    pairs: list[tuple[str, str]] = []
    for commit, paths in lacking.items():
        later = rank.keys() & _reach(commit, children, set()) if paths else ()
        tried = sorted(later, key=rank.__getitem__)[1 : _MOST_OTHERS_TRIED + 1]
        pairs += [(tip, path) for tip in tried for path in paths]
    return pairs


def _held(repo: Repo, pairs: list[tuple[str, str]]) -> dict[str, tuple[str, str]]:
    found: dict[str, tuple[str, str]] = {}
    for (tip, path), blob in zip(pairs, objects.ids(repo, pairs)):
        if blob:
            found.setdefault(path, (tip, blob))
        elif repo.is_partial_clone():
            repo.unchecked.setdefault("some notes of other branches", NotDownloaded())
    return found
