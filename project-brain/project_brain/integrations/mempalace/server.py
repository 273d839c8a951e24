"""One MCP session with the real MemPalace server. This is what our own bridge is."""

from __future__ import annotations

import os
import shlex
import shutil

from project_brain import __version__
from project_brain.base.errors import Missing, WrongCall
from project_brain.base.json_rpc import NoReply, RpcProcess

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
        self._variables = {"MEMPALACE_MCP_READ_ONLY": "1"} if read_only else {}
        self._process: RpcProcess | None = None

    def call(self, tool: str, arguments: dict[str, object]) -> object:
        """The JSON-RPC reply, whole."""
        try:
            if self._process is None:
                self._process = self._start()
                self._process.request("initialize", _GREETING)
                self._process.send(method="notifications/initialized")
            return self._process.request("tools/call", {"name": tool, "arguments": arguments})
        except NoReply as silence:
            remedy = f"Try `{shlex.join(self._command)}` by hand."
            raise Missing("bridge-failed", f"MemPalace's server {silence}. {remedy}") from None

    def close(self) -> None:
        if self._process:
            self._process.stop(_EXIT_SECONDS)

    def _start(self) -> RpcProcess:
        program = shutil.which(self._command[0])
        if program is None:
            raise Missing(
                "no-mempalace",
                f"{self._command[0]} was not found. Install it with `{INSTALL}`, or set {VARIABLE} "
                "to the command that starts it.",
            )
        return RpcProcess([program, *self._command[1:]], os.environ | self._variables, TIMEOUT)
