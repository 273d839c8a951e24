"""The entry point of every command. `project-brain-X` is `project-brain X`."""

from __future__ import annotations

import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn


def main() -> None:
    # Indexing makes many objects and no cycles, so frequent collections would find nothing.
    gc.set_threshold(200_000)
    if sys.platform == "win32":  # Or a git.exe in the project would be started in place of git.
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    program = os.path.splitext(os.path.basename(sys.argv[0]))[0]
    command = program.removeprefix("project-brain-") if program.startswith("project-brain-") else ""
    words = [command, *sys.argv[1:]] if command else sys.argv[1:]
    at = 2 if words[:1] == ["-C"] else 0
    if words[at : at + 1] == ["hook"] and not {"-h", "--help"} & set(words):
        # Ahead of the argument parser: a hook runs on every tool call, and may never fail.
        from project_brain.hooks import dispatch

        dispatch.run(words[at + 1 :], words[1] if at else "")
        _leave(0)
    from project_brain.cli.main import run

    _leave(run(words))


def _leave(code: int) -> NoReturn:
    """Without taking the interpreter apart, which costs a quarter of a start.

    The doors have flushed their output by now, and everything that was opened is closed.
    """
    if sys.getprofile() or sys.gettrace():
        sys.exit(code)  # A profiler reports at exit.
    os._exit(code)


if __name__ == "__main__":
    main()
