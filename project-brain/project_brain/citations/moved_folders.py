"""Follow a cited folder or glob whose files have moved to another folder."""

from __future__ import annotations

import os
from collections import Counter

from project_brain.citations import hints
from project_brain.citations.citation import Citation
from project_brain.citations.source_file import SourceFile, WorkingTree
from project_brain.git import history, trees

_MOST_COMPARED = 5


def follow(tree: WorkingTree, scope: Citation) -> Citation | None:
    """The same scope in the one new folder that took most of its files. It needs git's history."""
    repo, folder = tree.repo, scope.folder
    if repo is None or not folder:
        return None
    deletions = ("-1", "--diff-filter=D", "--no-renames", "--", history.literal(folder))
    commits = ["HEAD", *(each["commit"] + "^" for each in history.commits(repo, *deletions))]
    for commit, listed in zip(commits, trees.names(repo, commits, folder)):
        names = {
            path.removeprefix(folder)
            for path in listed
            if scope.covers(path) and not os.path.lexists(os.path.join(tree.root, path))
        }
        homes = Counter(
            path[: at + 1]
            for path in tree.paths()
            for at, mark in enumerate(path)
            if mark == "/" and path[at + 1 :] in names and not path.startswith(folder)
        )
        likely = [
            home for home, count in homes.most_common(_MOST_COMPARED) if 2 * count >= len(names)
        ]
        old = trees.contents(
            repo, commit, [folder + name for name in sorted(names)] if likely else []
        )
        found = [home for home in likely if _has_arrived(tree, commit, old, folder, home)]
        if names:
            return (
                Citation(found[0] + scope.path[len(folder) :], is_scope=True)
                if len(found) == 1
                else None
            )
    return None


def _has_arrived(
    tree: WorkingTree, commit: str, old: dict[str, bytes], folder: str, home: str
) -> bool:
    """Whether one of the largest files is now in `home`, and was not at that commit."""
    assert tree.repo
    for path in sorted(old, key=lambda path: -len(old[path]))[:_MOST_COMPARED]:
        new = tree.read_if_possible(home + path.removeprefix(folder))
        if new and hints.rename_score(
            path, SourceFile(path, old[path]).sketch, new.path, new.sketch
        ):
            return not history.has_file(tree.repo, commit, new.path)
    return False
