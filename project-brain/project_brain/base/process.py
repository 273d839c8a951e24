"""Run a program for its output. Importing `subprocess` costs more than a call to git does."""

from __future__ import annotations

import os
import sys
import time


class Child:
    """A program started at once, with no input. Its output is collected on demand."""

    def __init__(self, command: list[str], env: dict[str, str], timeout: float) -> None:
        self._command, self._env = command, env
        self._deadline = time.monotonic() + timeout
        self._pid = self._pipe = 0
        if sys.platform != "win32":
            self._pipe, writer = os.pipe()
            streams: list[tuple[object, ...]] = [
                (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                (os.POSIX_SPAWN_DUP2, writer, 1),
                (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
            ]
            try:
                self._pid = os.posix_spawnp(command[0], command, env, file_actions=streams)
            except (OSError, ValueError):
                os.close(self._pipe)
            finally:
                os.close(writer)

    def output(self) -> bytes | None:
        """What it printed, or None if it is missing, failed or ran out of time. Call once."""
        if sys.platform == "win32":
            return run_with_input(self._command, self._env, b"", self._deadline - time.monotonic())
        if not self._pid:
            return None
        import select

        chunks = []
        try:
            while select.select([self._pipe], [], [], max(0, self._deadline - time.monotonic()))[0]:
                chunks.append(os.read(self._pipe, 1 << 16))
                if not chunks[-1]:
                    break
            else:
                os.kill(self._pid, 9)
        finally:
            os.close(self._pipe)
        return b"".join(chunks) if os.waitpid(self._pid, 0)[1] == 0 else None


def run_with_input(
    command: list[str], env: dict[str, str], data: bytes, timeout: float
) -> bytes | None:
    import subprocess

    try:
        return subprocess.run(
            command, env=env, input=data, capture_output=True, timeout=timeout, check=True
        ).stdout
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
