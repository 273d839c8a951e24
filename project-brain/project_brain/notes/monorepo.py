"""The other brains of a repository that has one in each of several packages."""

from __future__ import annotations

import os

from project_brain.base.files import relative
from project_brain.git.repo import Repo
from project_brain.notes.brain import FOLDER, Brain, at_or_above, is_brain


def above(brain: Brain) -> list[Brain]:
    """The brains of the folders that hold this one's, nearest first. It does not start git."""
    if brain.repo is None or not brain.repo.prefix or brain.is_personal:
        return []
    return list(at_or_above(os.path.dirname(brain.root)))


def way(start: Brain, end: Brain) -> str:
    """What to put before a path from the root of `end`, to make it one from that of `start`."""
    return "" if start.root == end.root else relative(end.root, start.root) + "/"


def below(repo: Repo) -> list[Brain]:
    """The brains in subfolders of the project, by path, less those that git ignores and submodules'."""
    from project_brain.git import changes

    mark = f"/{FOLDER}/"
    packages = sorted({path.partition(mark)[0] for path in changes.list_once(repo) if mark in path})
    roots = (os.path.join(repo.folder, *package.split("/")) for package in packages)
    return [Brain(root) for root in roots if is_brain(os.path.join(root, FOLDER))]
