"""What the brain runs on: Python, SQLite, git, and the hooks."""

from __future__ import annotations

import os
import platform
import shutil
import sqlite3
import sys

from project_brain import __version__
from project_brain.base import clock, files, installation, process, state_paths
from project_brain.base.text import decode, one_line
from project_brain.git import refs, runner
from project_brain.health.doctor.finding import ERROR, MISSING, OK, WARNING, Finding
from project_brain.integrations.git_hooks import hook_files
from project_brain.notes.brain import Brain

# An older failure is shown, but no longer warned of.
_RECENT_DAYS = 7


def python() -> Finding:
    return Finding(OK, f"Python {platform.python_version()} at {sys.executable}.")


def sqlite() -> Finding:
    return Finding(OK, f"SQLite {sqlite3.sqlite_version}.")


def git(brain: Brain) -> Finding:
    lacking = "so notes follow no branch and changed code shows no diff."
    try:
        version = runner.version()
    except runner.GitFailed as failure:
        return Finding(WARNING, f"Git does not run, {lacking} {failure.remedy}")
    if brain.repo is None:
        return Finding(WARNING, f"This is no git repository, {lacking} Run `git init`.")
    try:
        refs.require_working(brain.repo)
    except runner.GitFailed as failure:
        found = f"Git refuses to work in {brain.root} ({failure.cause}), {lacking}"
        return Finding(WARNING, f"{found} {failure.remedy}")
    return Finding(OK, f"{version}, on {brain.branch() or 'a detached HEAD'}.")


def hooks() -> Finding:
    """The agent's hooks exit 0 whatever happens, so this is where a failure shows."""
    plugin = installation.plugin_root()
    if plugin:
        shell = _git_bash() if sys.platform == "win32" else "sh"
        if not shell:
            found = (
                "The plugin's hooks need Git Bash. Its server, and the hooks from setup, do not."
            )
            remedy = "Install Git for Windows, or use `project-brain setup claude` and no plugin."
            return Finding(WARNING, f"{found} {remedy}")
        command = [shell, os.path.join(plugin, "hooks", "run.sh").replace(os.sep, "/"), "--version"]
        if __version__ not in process.probe(command, dict(os.environ), runner.TIMEOUT):
            remedy = "Put sh, and Python 3.9 or newer as python3 or python, on PATH."
            return Finding(ERROR, f"The plugin's hooks cannot start. {remedy}")
    working = "The plugin's hooks can start, and none" if plugin else "No hook"
    failure = _last_failure(state_paths.HOOK_FAILURE, "A hook")
    return failure or Finding(OK, f"{working} has logged a failure.")


def _git_bash() -> str:
    """Claude Code runs hooks in it. It comes with git, but is seldom on PATH."""
    git = shutil.which("git")
    beside = os.path.join(os.path.dirname(os.path.dirname(git)), "bin", "bash.exe") if git else ""
    candidates = (os.environ.get("CLAUDE_CODE_GIT_BASH_PATH"), beside, shutil.which("sh"))
    return next((file for file in candidates if file and os.path.isfile(file)), "")


def crash() -> Finding | None:
    return _last_failure(state_paths.CRASH, "A command")


def _last_failure(log: str, what: str) -> Finding | None:
    file = state_paths.in_user_state(log)
    lines = decode(files.read_if_present(file) or b"").strip().split("\n")
    if not lines[0]:
        return None
    when = clock.from_seconds(os.path.getmtime(file))
    said = ": ".join(dict.fromkeys((lines[0].removeprefix(when).strip(), lines[-1])))
    found = f"{what} last failed at {clock.minute(when)}: {one_line(said, 300)}."
    if clock.age_in_days(when) > _RECENT_DAYS:
        return Finding(OK, found)
    return Finding(WARNING, f"{found} Read {file}, and delete it once that is dealt with.")


def repository_hooks(brain: Brain) -> Finding:
    status, remedy = hook_files.status(brain), "Run `project-brain hook-install`."
    if status["problems"]:
        return Finding(WARNING, " ".join([*status["problems"], remedy]))
    if not status["installed"]:
        return Finding(MISSING, f"The git hooks are not installed. {remedy}")
    return Finding(OK, f"Git runs our {', '.join(status['hooks'])}.")
