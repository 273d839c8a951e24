"""A command at a path that never changes, for git hooks and other hosts' settings to name."""

from __future__ import annotations

import os
import shlex
import sys

from project_brain import launch
from project_brain.base import files, installation, state_paths

_SHELL_SCRIPT = """\
#!/bin/sh
{signature}
script={script}
python={python}
[ -x "$python" ] && exec "$python" -I -S "$script" "$@"
IFS=:
for folder in $PATH; do
    for python in "$folder"/python3 "$folder"/python "$folder"/python3.9 "$folder"/python3.[1-9][0-9]; do
        case $python in /*) ;; *) continue ;; esac
        "$python" -I -S -c str.removeprefix </dev/null >/dev/null 2>&1 && exec "$python" -I -S "$script" "$@"
    done
done
py -3 -I -S -c str.removeprefix </dev/null >/dev/null 2>&1 && exec py -3 -I -S "$script" "$@"
echo "Project Brain could not start: it needs Python 3.9 or newer on PATH." >&2
exit 127
"""


def folder() -> str:
    return os.path.abspath(state_paths.in_user_data(state_paths.LAUNCHER))


def path() -> str:
    """A POSIX shell script that takes the arguments of `project-brain`."""
    return os.path.join(folder(), "project-brain")


def command() -> list[str]:
    """The launcher as a host must call it: on Windows, there is no shell to run the script."""
    return [sys.executable, "-I", "-S", _script()] if sys.platform == "win32" else [path()]


def ensure() -> str:
    """Make the launcher lead to this copy first, and give its path. Writes only what differs."""
    ours = installation.lasting_location()
    others = [copy for copy in launch.recorded(folder()) if copy != ours and launch.locate(copy)]
    shell = _SHELL_SCRIPT.format(
        signature=launch.SIGNATURE,
        script=shlex.quote(_script()),
        python=shlex.quote(sys.executable),
    )
    for file, data, mode in (
        (os.path.join(folder(), launch.COPIES), os.fsencode("\n".join([ours, *others, ""])), 0o644),
        (_script(), files.read_bytes(installation.LAUNCH_SCRIPT), 0o644),
        (path(), os.fsencode(shell), 0o755),
    ):
        if files.read_if_present(file) != data or (file == path() and not os.access(file, os.X_OK)):
            files.write_atomic(file, data, mode=mode)
    return path()


def works() -> bool:
    """Whether the launcher is there and still finds a copy of the program."""
    return os.access(path(), os.X_OK) and any(map(launch.locate, launch.recorded(folder())))


def _script() -> str:
    return os.path.join(folder(), "launch.py")
