"""One MCP session with the real MemPalace server. This is what our own bridge is."""

from __future__ import annotations

import os
import queue
import shlex
import shutil
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from typing import IO

from project_brain import __version__
from project_brain.base import jsonio
from project_brain.base.errors import Missing, WrongCall
from project_brain.base.text import one_line

VARIABLE = "PROJECT_BRAIN_MEMPALACE_SERVER"
PROGRAM = "mempalace-mcp"
INSTALL = "pipx install mempalace && pipx inject mempalace 'tokenizers<1'"
# The first embedding may have to download its model.
TIMEOUT = 180.0
_EXIT_SECONDS = 10.0
_GREETING: dict[str, object] = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "project-brain", "version": __version__},
}


def command_in(variable: str) -> list[str]:
    """An environment variable split like a shell command, unless the whole of it names a file."""
    value = os.environ.get(variable, "").strip()
    if os.path.isfile(value):
        return [value]
    try:
        words = shlex.split(value.replace("\\", "\\\\") if os.name == "nt" else value)
    except ValueError as error:
        raise WrongCall(
            "bad-bridge", f"{variable} is not a command ({error}). Correct it."
        ) from None
    return [os.path.expanduser(word) for word in words]


class Server:
    """Started by the first call. Close it promptly: once it has written, it locks others out."""

    def __init__(self, read_only: bool = False) -> None:
        self._command = command_in(VARIABLE) or [PROGRAM]
        self._environment = {
            **os.environ,
            **({"MEMPALACE_MCP_READ_ONLY": "1"} if read_only else {}),
        }
        self._resources = ExitStack()
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._input: IO[bytes] | None = None
        self._last_id = 0

    def call(self, tool: str, arguments: dict[str, object]) -> object:
        """The JSON-RPC reply, whole."""
        if self._input is None:
            self._start()
            self._request("initialize", _GREETING)
            self._send({"method": "notifications/initialized"})
        return self._request("tools/call", {"name": tool, "arguments": arguments})

    def close(self) -> None:
        self._resources.close()

    def _start(self) -> None:
        program = shutil.which(self._command[0])
        if program is None:
            raise Missing(
                "no-mempalace",
                f"{self._command[0]} was not found. Install it with `{INSTALL}`, or set {VARIABLE} "
                "to the command that starts it.",
            )
        # A file, since a pipe that nobody drains would stop the server.
        self._log = self._resources.enter_context(tempfile.TemporaryFile())
        process = subprocess.Popen(
            [program, *self._command[1:]],
            env=self._environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
        )
        self._input = process.stdin
        self._resources.callback(_stop, process)
        threading.Thread(target=self._read, args=(process.stdout,), daemon=True).start()

    def _read(self, output: IO[bytes]) -> None:
        with output:
            for line in output:
                self._lines.put(line)
        self._lines.put(b"")

    def _send(self, message: dict[str, object]) -> None:
        assert self._input is not None
        with suppress(OSError):  # It has exited, and the wait for its reply will say so.
            self._input.write(jsonio.to_bytes({"jsonrpc": "2.0", **message}))
            self._input.flush()

    def _request(self, method: str, parameters: dict[str, object]) -> object:
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": parameters})
        deadline = time.monotonic() + TIMEOUT
        while line := self._next_line(deadline):
            with suppress(ValueError):  # Libraries print to stdout now and then.
                reply = jsonio.loads(line.decode("utf-8", "replace"))
                is_reply = isinstance(reply, dict) and "method" not in reply
                if is_reply and reply.get("id") == self._last_id:
                    return reply
        self._lines.put(b"")
        self._log.seek(0)
        said = one_line(self._log.read()[-300:].decode("utf-8", "replace")) or "nothing"
        raise self._failed(f"exited, saying: {said}")

    def _next_line(self, deadline: float) -> bytes:
        try:
            return self._lines.get(timeout=max(0, deadline - time.monotonic()))
        except queue.Empty:
            raise self._failed(f"gave no answer in {TIMEOUT:.0f} seconds") from None

    def _failed(self, what: str) -> Missing:
        command = shlex.join(self._command)
        return Missing("bridge-failed", f"MemPalace's server {what}. Try `{command}` by hand.")


def _stop(process: subprocess.Popen[bytes]) -> None:
    assert process.stdin is not None
    with suppress(OSError):
        process.stdin.close()
    try:
        process.wait(_EXIT_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
