"""The one background job of a repository: lint after a commit, and what the user opted into."""

from __future__ import annotations

import os
import sys

from project_brain.base import clock, files, installation, state_paths
from project_brain.base.errors import Refused
from project_brain.base.text import digest_text, one_line
from project_brain.git.repo import Repo
from project_brain.git.runner import clean_environment
from project_brain.index.catalog import Catalog
from project_brain.integrations.git_hooks import hook_files
from project_brain.notes.brain import Brain, is_brain

LOG = "log/git-hooks.md"
_ISSUES_LOGGED = 20
_COMMAND_SECONDS = 600
_GRAPHIFY_OWN_HOOK = b"# graphify-hook-start"


def log_lint(brain: Brain, failures: list[str] | None = None) -> None:
    """Replace the log with the lint summary for the commit that is checked out."""
    from project_brain.lint import linter
    from project_brain.notes import generated_files
    from project_brain.writing import safety_copies

    safety_copies.sweep_if_head_moved(brain)
    commit = brain.repo.head()[:12] if brain.repo else ""
    with Catalog(brain) as catalog:
        issues = linter.run(catalog)
    lines = [
        f"# Lint at commit {commit} on {brain.branch() or 'a detached HEAD'}",
        "",
        f"{clock.now()}: {linter.summary(issues)}.",
        "",
        *("- " + linter.as_line(brain, issue) for issue in issues[:_ISSUES_LOGGED]),
        *("- " + failure for failure in failures or ()),
    ]
    generated_files.write(brain, LOG, "\n".join(lines).rstrip())


def request(repo: Repo, roots: list[str]) -> None:
    """Queue these projects. If no job is running, this process forks one and returns at once."""
    if not roots:
        return
    queue = state_paths.in_clone(repo.common_dir, state_paths.JOB_QUEUE)
    for root in roots:
        files.write_atomic(os.path.join(queue, digest_text(root)), os.fsencode(root), durable=False)
    is_detached = sys.platform == "win32"  # It cannot fork, so there git waits.
    # The queue is looked at again once the lock is free, or a late request would be missed.
    while _waiting(queue):
        try:
            with files.Lock(queue + ".lock", timeout=0):
                if not is_detached and not _detach():
                    return
                is_detached = True
                _work_through(queue)
        except Refused as error:
            if error.code != "busy":
                raise
            return


def _detach() -> bool:
    """True in the child, which shares the lock. Its streams would hold whoever reads git's."""
    if os.fork():
        return False
    os.setsid()
    os.nice(10)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    return True


def _waiting(queue: str) -> list[str]:
    return [os.path.join(queue, name) for name in os.listdir(queue) if name[0] != "."]


def _work_through(queue: str) -> None:
    while waiting := _waiting(queue):
        brain = Brain(os.fsdecode(files.read_bytes(waiting[0])))
        os.unlink(waiting[0])
        if brain.repo and is_brain(brain.folder):
            failures = [_run(brain, words) for words in _opted_into(brain, brain.repo)]
            log_lint(brain, list(filter(None, failures)))


def _opted_into(brain: Brain, repo: Repo) -> list[list[str]]:
    options = hook_files.projects(repo).get(repo.prefix, {})
    commands = []
    # Only from the checkout that asked, or the vault would flip between worktrees' notes.
    if options.get("mirror") and options.get("mirror_from") == brain.root:
        commands.append(["mirror", options["mirror"], "--quiet"])
    hook = files.read_if_present(os.path.join(repo.common_dir, "hooks", "post-commit")) or b""
    if options.get("graphify") and _GRAPHIFY_OWN_HOOK not in hook:
        commands.append(["graphify", "--quiet"])
    return commands


def _run(brain: Brain, words: list[str]) -> str:
    """What went wrong, if anything."""
    import subprocess

    try:
        done = subprocess.run(
            [*installation.command(), *words],
            cwd=brain.root,
            env=clean_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_COMMAND_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"`{words[0]}` was stopped after {_COMMAND_SECONDS} seconds."
    said = one_line((done.stderr + done.stdout).decode("utf-8", "replace"), 400)
    return f"`{words[0]}` failed: {said}" if done.returncode else ""
