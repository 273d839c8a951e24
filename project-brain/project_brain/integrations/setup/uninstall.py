"""Undo `setup`: take out exactly what the ledger lists, and nothing that the user has edited."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress
from typing import Any

from project_brain.base import files, state_paths
from project_brain.base.errors import BrainError, Refused
from project_brain.git import repo as git
from project_brain.integrations import launcher
from project_brain.integrations.git_hooks import hook_files
from project_brain.integrations.setup import install_record
from project_brain.integrations.setup.plan import SetupPlan
from project_brain.notes import brain as brains
from project_brain.notes.brain import Brain
from project_brain.writing import copy_store, restore_notes, safety_copies


def uninstall(agent: str, cwd: str, *, confirm: bool, purge: bool) -> dict[str, Any]:
    """With no `agent`, everything goes: every agent, the commands and this project's git hooks."""
    brain = _project(cwd)
    # First, so that nothing is removed if git cannot say.
    lost = safety_copies.lost(brain) if brain and purge else []
    only_copies = [restore_notes.describe(copy) for copy in lost]
    if confirm and os.path.isdir(install_record.folder()):
        with files.Lock(install_record.lock_file()):
            plan = _plan(agent)
            plan.apply()
    else:
        plan = _plan(agent)
    changes = plan.changes + (_git_hooks(brain, confirm) if brain and not agent else [])
    still_called = any(part.calls_launcher for part in plan.ledger.parts())
    doomed = [] if agent or still_called else [("launcher", launcher.folder())]
    for what, folder in doomed + (_stores(brain) if purge else []):
        if os.path.isdir(folder):
            changes.append(_row("removed", what, folder))
            if confirm:
                shutil.rmtree(folder)
    if confirm:
        _tidy(plan.ledger)
    backups = [backup for backup in plan.backups if os.path.exists(backup)]
    return {"dry_run": not confirm, "changes": changes, "backups": backups, "lost": only_copies}


def _project(cwd: str) -> Brain | None:
    """Git hooks and safety copies outlive a brain that was reset or cleaned away."""
    repo = git.find(os.path.realpath(cwd))
    return brains.find(cwd) or (Brain(repo.top) if repo else None)


def _row(action: str, what: str, file: str, reason: str = "") -> dict[str, str]:
    return {"action": action, "what": what, "file": file, "reason": reason, "agent": ""}


def _plan(agent: str) -> SetupPlan:
    plan = SetupPlan()
    plan.ledger.allowed = [name for name in plan.ledger.allowed if agent and name != agent]
    for part in sorted(plan.ledger.parts(agent), key=lambda p: p.kind == install_record.VERSION):
        try:
            plan.remove(part, agent)
        except Refused as error:
            plan.report("refused", part, agent, error.message)
    return plan


def _git_hooks(brain: Brain, confirm: bool) -> list[dict[str, str]]:
    try:
        hooks = hook_files.uninstall(brain, dry_run=not confirm)
    except BrainError as error:
        return [_row("refused", "git hooks", brain.root, error.message)]
    return [_row("removed", "git hook", hook) for hook in hooks]


def _stores(brain: Brain | None) -> list[tuple[str, str]]:
    store = copy_store.of_brain(brain) if brain else None
    return [
        ("safety copies of uncommitted notes", store.folder if store else ""),
        ("safety copies of recent commits", store.shelf if store else ""),
        ("transcripts of every project", state_paths.in_user_data(state_paths.TRANSCRIPTS)),
        ("backups of settings", install_record.backups_folder()),
    ]


def _tidy(record: install_record.InstallRecord) -> None:
    """Remove the folders that we made and have emptied, and the ledger once it lists nothing."""
    if not record.parts():
        files.remove_if_present(record.file)
        files.remove_if_present(install_record.lock_file())
    ours = [
        install_record.backups_folder(),
        install_record.folder(),
        os.path.dirname(install_record.folder()),
    ]
    for folder in sorted({*ours, *record.folders_made}, key=len, reverse=True):
        with suppress(OSError):
            os.rmdir(folder)
