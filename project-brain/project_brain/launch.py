#!/usr/bin/env python3
"""Start the newest copy of the program that is still installed.

This script is copied to the user's data folder and outlives the version that put it there, so it
stands alone. `copies.txt` beside it lists the folders that have held the package, latest first.
A folder named `*` stands for a version that an upgrade replaces.
"""

from __future__ import annotations

import os
import sys

HERE = os.path.dirname(os.path.realpath(__file__))
COPIES = "copies.txt"
ANY_VERSION = os.sep + "*" + os.sep
NOT_FOUND = 127
SIGNATURE = "# Written by Project Brain, and removed by `project-brain uninstall`."


def recorded(folder: str) -> list[str]:
    try:
        with open(os.path.join(folder, COPIES), "rb") as file:
            return [os.fsdecode(line) for line in file.read().splitlines()]
    except FileNotFoundError:
        return []


def locate(pattern: str) -> str | None:
    """The folder that holds the package now, for one line of `copies.txt`."""
    parent, versioned, rest = pattern.rpartition(ANY_VERSION)
    folders = [os.path.join(v, rest) for v in _versions(parent)] if versioned else [pattern]
    for folder in folders:
        if os.path.isfile(os.path.join(folder, "project_brain", "__main__.py")):
            return folder
    return None


def _versions(parent: str) -> list[str]:
    def preference(folder: str) -> tuple[bool, list[int]]:
        # The host marks a version that it has replaced, and deletes it some days later.
        replaced = os.path.exists(os.path.join(folder, ".orphaned_at"))
        digits = "".join(c if c.isdecimal() else " " for c in os.path.basename(folder))
        return not replaced, [int(number) for number in digits.split()]

    names = os.listdir(parent) if os.path.isdir(parent) else []
    return sorted((os.path.join(parent, name) for name in names), key=preference, reverse=True)


def _command_on_path() -> str | None:
    """An installed `project-brain`, other than one of our scripts that lead back here."""
    for folder in filter(os.path.isabs, os.get_exec_path()):
        command = os.path.join(folder, "project-brain.exe" if os.name == "nt" else "project-brain")
        if os.path.isfile(command) and os.access(command, os.R_OK | os.X_OK):
            with open(command, "rb") as file:
                if SIGNATURE.encode() not in file.read(200):
                    return command
    return None


def main() -> None:
    # Run from inside the package, it starts that copy.
    folder = next(filter(None, map(locate, recorded(HERE) or [os.path.dirname(HERE)])), None)
    if folder:
        sys.path.append(folder)
        from project_brain import __main__ as program

        program.main()
        return
    command = _command_on_path()
    if command and os.name == "nt":  # Where exec would not wait for it.
        import subprocess

        sys.exit(subprocess.call([command, *sys.argv[1:]]))
    if command:
        os.execv(command, [command, *sys.argv[1:]])
    if sys.argv[1:2] == ["hook"]:
        return  # Or the host would show an error at every step.
    sys.stderr.write(
        "Project Brain is no longer installed. Install it and run `project-brain setup` again.\n"
    )
    sys.exit(NOT_FOUND)


if __name__ == "__main__":
    main()
