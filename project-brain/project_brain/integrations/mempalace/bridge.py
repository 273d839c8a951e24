"""The bridge that the user has named: `<command> <tool> <json>`, which prints a JSON result."""

from __future__ import annotations

import os
import shutil
import subprocess
from contextlib import suppress

from project_brain.base import files, jsonio
from project_brain.base.errors import Missing
from project_brain.base.text import decode, one_line
from project_brain.integrations.mempalace import server

VARIABLE = "PROJECT_BRAIN_MEMPALACE_BRIDGE"
OURS = "project-brain-mempalace-bridge"


class Command:
    """Anyone's bridge: a process for each call."""

    def __init__(self, words: list[str]) -> None:
        self._words = words

    def call(self, tool: str, arguments: dict[str, object]) -> object:
        try:
            done = subprocess.run(
                [*self._words, tool, jsonio.dumps(arguments)],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=server.TIMEOUT,
            )
        except subprocess.TimeoutExpired:
            raise self._failed(f"gave no answer in {server.TIMEOUT:.0f} seconds") from None
        except OSError as error:
            raise self._failed(f"cannot be run ({error.strerror})") from None
        reply = _json_in(decode(done.stdout))
        if done.returncode and not (isinstance(reply, dict) and reply.get("error")):
            said = one_line(decode(done.stderr or done.stdout)[-300:])
            return {"error": f"the bridge exited {done.returncode}: {said or 'no message'}"}
        if reply is None:
            raise self._failed(f"printed no JSON for {tool}")
        return reply

    def close(self) -> None:
        """Nothing stays open between calls."""

    def _failed(self, what: str) -> Missing:
        return Missing("bridge-failed", f"The bridge {self._words[0]} {what}. Check {VARIABLE}.")


def _json_in(output: str) -> object:
    """The whole output, or else its last line: some bridges log to stdout first."""
    for candidate in (output, output.strip().rpartition("\n")[2]):
        with suppress(ValueError):
            return jsonio.loads(candidate)
    return None


def configured(read_only: bool = False) -> Command | server.Server:
    """Our own bridge is not started for each call: its one session is held in this process."""
    words = server.command_in(VARIABLE)
    if not words:
        raise Missing("no-bridge", f"No MemPalace bridge is set. Run `export {VARIABLE}={OURS}`.")
    return server.Server(read_only) if _is_ours(words) else Command(words)


def _is_ours(words: list[str]) -> bool:
    *runner, script = words
    if script == "mempalace-bridge" and runner:
        *runner, script = runner
    if runner and not os.path.basename(runner[0]).startswith("python"):
        return False
    if not os.path.basename(script).startswith("project-brain"):
        return False
    file = shutil.which(script) or script
    # A plugin's bin/ is on the agent's PATH only. A wrapper of the same name must really be run.
    content = files.read_bytes(file) if os.path.isfile(file) else None
    return script == OURS if content is None else b"project_brain.__main__" in content
