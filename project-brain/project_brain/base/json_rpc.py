"""Run a program that speaks JSON-RPC on its standard streams, one message a line."""

from __future__ import annotations

import queue
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from typing import IO, Any

from project_brain.base import jsonio
from project_brain.base.text import one_line


class NoReply(Exception):
    """The program exited or stayed silent. The message completes a sentence about it."""


class RpcProcess:
    """Each request may take `timeout` seconds."""

    def __init__(self, command: list[str], env: dict[str, str] | None, timeout: float) -> None:
        # A file, since a pipe that nobody drains would stop the program.
        self._log = tempfile.TemporaryFile()
        self._process = subprocess.Popen(
            command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log
        )
        assert self._process.stdin
        self._input = self._process.stdin
        self._timeout = timeout
        self._last_id = 0
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._read, args=(self._process.stdout,), daemon=True).start()

    def _read(self, output: IO[bytes]) -> None:
        with output:
            for line in output:
                self._lines.put(line)
        self._lines.put(b"")

    def send(self, **message: object) -> None:
        with suppress(OSError):  # It has exited, and the wait for its reply will say so.
            self._input.write(jsonio.to_bytes({"jsonrpc": "2.0", **message}))
            self._input.flush()

    def request(self, method: str, parameters: dict[str, Any]) -> dict[str, Any]:
        """The reply, whole, with its `result` or `error`."""
        self._last_id += 1
        self.send(id=self._last_id, method=method, params=parameters)
        deadline = time.monotonic() + self._timeout
        try:
            while line := self._lines.get(timeout=max(0, deadline - time.monotonic())):
                with suppress(ValueError):  # Libraries print to stdout now and then.
                    reply = jsonio.loads(line.decode("utf-8", "replace"))
                    is_reply = isinstance(reply, dict) and "method" not in reply
                    if is_reply and reply.get("id") == self._last_id:
                        return dict(reply)
        except queue.Empty:
            raise NoReply(f"gave no answer in {self._timeout:.0f} seconds") from None
        self._lines.put(b"")  # For any later request.
        self._log.seek(0)
        said = one_line(self._log.read()[-300:].decode("utf-8", "replace")) or "nothing"
        raise NoReply(f"exited, saying: {said}")

    def stop(self, patience: float) -> None:
        """End its input, and kill it if it has not exited that many seconds later."""
        with self._log:
            with suppress(OSError):
                self._input.close()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(patience)
            self._process.kill()
            self._process.wait()
