"""What a reset leaves in place, each with the command that removes it."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator

from project_brain.base import files, state_paths
from project_brain.base.text import one_line
from project_brain.git import refs
from project_brain.health.reset.plan import ResetPlan
from project_brain.integrations.git_hooks import hook_files
from project_brain.notes.brain import FOLDER, Brain, is_brain
from project_brain.notes.note import Note
from project_brain.sessions.transcripts import location
from project_brain.writing import safety_copies

_PRIVATE = {
    state_paths.INJECTED: "the counts of injected characters that `usage` shows",
    state_paths.DISMISSED: "the list of conversations dismissed from `candidates`",
}


def find(plan: ResetPlan) -> list[dict[str, str]]:
    """`what`, `where` and `command` for each."""
    found = (*_wings(plan), *_files(plan), *_stores(plan.brain))
    return [
        {"what": what, "where": where, "command": shlex.join(command)}
        for what, where, command in found
    ]


def _wings(plan: ResetPlan) -> Iterator[tuple[str, str, list[str]]]:
    wings = {
        wing: f"the wing that {file} names, which forks and other clones may share"
        for file, wing in _named_wings(plan.brain)
    }
    if plan.ledger.wing:
        wings[plan.ledger.wing] = "the MemPalace wing that this clone mined into"
    for wing, what in wings.items():
        if wing != plan.wing:
            words = [plan.brain.root, "--mempalace-only", "--wing", wing]
            yield what, wing, ["project-brain", "reset", *words]


def _named_wings(brain: Brain) -> Iterator[tuple[str, str]]:
    """The earlier Project Brain kept the name in a tracked file. It is shown, never acted on."""
    for name in (f"{FOLDER}/CLAUDE.md", "CLAUDE.md"):
        file = os.path.join(brain.root, name)
        if os.path.isfile(file) and os.access(file, os.R_OK):
            wing = Note(name, files.read_bytes(file)).get("mempalace_wing")
            if wing:
                yield name, one_line(wing, 128)


def _files(plan: ResetPlan) -> Iterator[tuple[str, str, list[str]]]:
    root = plan.brain.root
    if not plan.trees and is_brain(plan.brain.folder):
        yield (
            "the brain's files",
            plan.brain.folder,
            ["project-brain", "reset", root, "--local-only"],
        )
    for other in refs.other_worktrees(plan.brain.repo) if plan.trees and plan.brain.repo else ():
        if is_brain(folder := os.path.join(other.folder, FOLDER)):
            command = ["project-brain", "reset", other.folder, "--local-only"]
            yield "another worktree's brain", folder, command
    for tree in plan.trees:
        if tree.is_link:
            target = os.path.realpath(os.path.join(root, tree.name))
            yield f"what the link {tree.name} points at", target, []


def _stores(brain: Brain) -> Iterator[tuple[str, str, list[str]]]:
    ours = ["project-brain", "-C", brain.root]
    hooks = hook_files.status(brain)
    if hooks["installed"]:
        yield "our git hooks", hooks["folder"], [*ours, "hook-install", "--uninstall"]
    if safety_copies.copies(brain):
        what = "safety copies of the uncommitted notes that we wrote, for `restore`"
        yield what, safety_copies.folder(brain), [*ours, "restore", "--discard"]
    transcripts = location.folder(brain)
    if os.path.isdir(transcripts):
        yield "mirrored transcripts", transcripts, ["rm", "-r", transcripts]
    # Without git these are in the cache, and go with it.
    for name, what in _PRIVATE.items() if brain.repo else ():
        file = brain.clone_file(name)
        if os.path.isfile(file):
            yield what, file, ["rm", file]
