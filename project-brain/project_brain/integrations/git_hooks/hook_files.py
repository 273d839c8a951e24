"""Put our block in git's hooks, beside whatever is there, and take it out again."""

from __future__ import annotations

import os
import shlex

from project_brain.base import files, jsonio, state_paths
from project_brain.base.errors import Missing, Refused
from project_brain.git import refs
from project_brain.integrations import launcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.git.repo import Repo
    from project_brain.notes.brain import Brain

HOOKS = ("post-commit", "post-checkout", "post-merge")
_BEGIN = b"# >>> Project Brain: `project-brain hook-install --uninstall` removes this block >>>\n"
_END = b"# <<< Project Brain <<<\n"
_MADE = b"# Project Brain created this file.\n"
_SHEBANG = b"#!/bin/sh\n"
# Where pre-commit and lefthook move a hook when they take its place. Only the first still runs.
_CHAINED, _RETIRED = ".legacy", ".old"
_SHELLS = (b"sh", b"bash", b"dash", b"zsh", b"ksh", b"ash")
# In a subshell, so that the rest of the hook runs whatever happens here.
_BODY = """\
(
    state=$(git rev-parse --git-dir) || exit 0
    for busy in rebase-merge rebase-apply sequencer; do [ -d "$state/$busy" ] && exit 0; done
    exec {launcher} git-hook {hook} "$@"
) </dev/null 2>/dev/null || true
"""


def _settings_file(repo: Repo) -> str:
    return state_paths.in_clone(repo.common_dir, state_paths.GIT_HOOKS)


def projects(repo: Repo) -> dict[str, dict[str, Any]]:
    """The options of each brain that asked for the hooks, by its folder in the repository."""
    try:
        stored = jsonio.read_file(_settings_file(repo)) or {}
        return {prefix: dict(options) for prefix, options in stored.items()}
    except (ValueError, TypeError, AttributeError):
        return {}  # `hook-install` writes it afresh, and `status` asks for that.


def _save(repo: Repo, wanted: dict[str, dict[str, Any]]) -> None:
    if not wanted:
        files.remove_if_present(_settings_file(repo))
    elif wanted != projects(repo):
        files.write_atomic(_settings_file(repo), jsonio.to_bytes(wanted, indent=2))


def _is_private(repo: Repo, folder: str) -> bool:
    return files.is_within(os.path.realpath(repo.common_dir), folder)


def _read(file: str) -> bytes:
    try:
        return files.read_bytes(file)
    except OSError:
        return b""


def _obstacle(repo: Repo, file: str) -> str:
    """Why our block cannot go in this hook."""
    if not _is_private(repo, os.path.dirname(file)):
        return "its folder is shared, tracked or a hook manager's"
    if not os.path.lexists(file):
        return ""
    if os.path.islink(file) or not os.path.isfile(file) or not os.access(file, os.R_OK):
        return "it is a link, or cannot be read"
    data = _read(file)
    if data.count(_BEGIN) != data.count(_END) or data.find(_END) < data.find(_BEGIN):
        return "one of our block's two marker lines is missing"
    if not os.access(file, os.X_OK) and _without_block(data):
        return "it is not executable, so someone has switched it off"
    first = data.partition(b"\n")[0]
    programs = [word.rpartition(b"/")[2] for word in first[2:].split()]
    is_shell = set(programs) & set(_SHELLS) if first.startswith(b"#!") else b"\0" not in data
    return "" if is_shell and b"\r" not in first else "it is not a plain shell script"


def _chained(file: str) -> str:
    """The file with our block that pre-commit has moved aside, and runs before its own hooks."""
    moved = file + _CHAINED
    is_run = b"hook-impl" in _read(file) and os.access(moved, os.X_OK) and not os.path.islink(moved)
    return moved if is_run and _END in _read(moved) else ""


def _without_block(data: bytes) -> bytes:
    """The hook as it was before us: nothing, if we made it and nobody has added to it."""
    before, begin, rest = data.partition(_BEGIN)
    block, end, after = rest.partition(_END)
    if not (begin and end):
        return data
    if _MADE in block and before + after == _SHEBANG:
        return b""
    return before + after


def _with_block(data: bytes | None, hook: str, program: str) -> bytes:
    theirs = _without_block(data or b"")
    made = _MADE if data is None or _MADE in data else b""
    body = _BODY.format(launcher=shlex.quote(program.replace(os.sep, "/")), hook=hook)
    block = _BEGIN + made + os.fsencode(body) + _END
    theirs = theirs or (_SHEBANG if made else b"")
    # Straight after the shebang, since the hook's own `exec` or `exit` would skip anything later.
    at = theirs.find(b"\n") + 1 if theirs.startswith(b"#!") else 0
    return theirs[:at] + block + theirs[at:]


def line_for(hook: str) -> str:
    """For a hook that we do not write. It names nothing of one person's, so it can be committed."""
    program = '"${XDG_DATA_HOME:-$HOME/.local/share}/project-brain/launcher/project-brain"'
    return f'{program} git-hook {hook} "$@" </dev/null 2>/dev/null || true'


def install(brain: Brain, mirror: str = "", graphify: bool = False) -> dict[str, Any]:
    """The options replace those of an earlier install."""
    repo = brain.repo
    if repo is None:
        raise Missing("no-git", f"{brain.root} is not in a git repository. Run `git init` first.")
    if mirror and not os.path.isdir(mirror):
        raise Missing("no-folder", f"{mirror} is not a folder. Give --mirror the vault's folder.")
    folder, program = refs.hooks_folder(repo), launcher.ensure()
    options = {"mirror": mirror, "mirror_from": brain.root if mirror else "", "graphify": graphify}
    _save(repo, {**projects(repo), repo.prefix: options})
    hooks = []
    for hook in HOOKS:
        file = os.path.join(folder, hook)
        reason = _obstacle(repo, file)
        if not reason:
            _install_one(_chained(file) or file, hook, program)
        added_by_hand = _is_called(repo, folder, hook) and _BEGIN not in _read(file)
        state = "declined" if reason and not added_by_hand else "installed"
        declined = {"reason": reason, "line": line_for(hook)} if state == "declined" else {}
        hooks.append({"name": hook, "path": file, "state": state, **declined})
    return {"folder": folder, "hooks": hooks, **options}


def _install_one(file: str, hook: str, program: str) -> None:
    old = files.read_if_present(file)
    new = _with_block(old, hook, program)
    is_executable = os.access(file, os.X_OK)
    if new != old or not is_executable:
        files.write_atomic(file, new, mode=None if is_executable else 0o755)


def uninstall(brain: Brain, dry_run: bool = False) -> list[str]:
    """The hook files that change. Our blocks stay while another brain in the repository uses them."""
    repo = brain.repo
    if repo is None:
        return []
    others = {
        prefix: options for prefix, options in projects(repo).items() if prefix != repo.prefix
    }
    # Someone may have set core.hooksPath since the install.
    folders = dict.fromkeys(
        (os.path.realpath(os.path.join(repo.common_dir, "hooks")), refs.hooks_folder(repo))
    )
    names = [hook + suffix for hook in HOOKS for suffix in ("", _CHAINED, _RETIRED)]
    candidates = [os.path.join(f, name) for f in folders if _is_private(repo, f) for name in names]
    ours = [f for f in candidates if not others and _BEGIN in _read(f) and not os.path.islink(f)]
    for file in ours:
        if _without_block(_read(file)) == _read(file):
            raise Refused(
                "unpaired-marker", f"Our block in {file} has no end line. Remove it by hand."
            )
    for file in () if dry_run else ours:
        data = files.read_bytes(file)
        if _MADE in data and not _without_block(data):
            os.unlink(file)
        else:
            files.write_atomic(file, _without_block(data))
    if not dry_run:
        _save(repo, others)
    return ours


def _is_called(repo: Repo, folder: str, hook: str) -> bool:
    """By the hook itself, or by the file that a hook manager's generated hook reads."""
    managed = ("lefthook.yml", "lefthook-local.yml", ".pre-commit-config.yaml", f".husky/{hook}")
    file = os.path.join(folder, hook)
    callers = (file, _chained(file), *(os.path.join(repo.top, name) for name in managed))
    return os.access(file, os.X_OK) and any(
        b"git-hook " + hook.encode() in _read(f) for f in callers
    )


def status(brain: Brain) -> dict[str, Any]:
    """`installed` says whether they were asked for; `problems`, in sentences, why one cannot run."""
    repo = brain.repo
    options = projects(repo).get(repo.prefix) if repo else None
    if repo is None or options is None:
        return {"installed": False, "hooks": [], "problems": []}
    folder = refs.hooks_folder(repo)
    running = [hook for hook in HOOKS if _is_called(repo, folder, hook)]
    problems = [f"Git's {hook} hook does not run ours." for hook in HOOKS if hook not in running]
    if not launcher.works():
        problems.append(f"The launcher that the hooks call, {launcher.path()}, does not work.")
    return {"installed": True, "hooks": running, "folder": folder, "problems": problems, **options}
