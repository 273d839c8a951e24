"""Run one command. Failures are caught here, and nowhere below."""

from __future__ import annotations

import os
import sys

from project_brain import __version__, jsonio, operations
from project_brain.cli.arguments import CommandLine
from project_brain.errors import BrainError
from project_brain.operation import Reply
from project_brain.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TextIO

_INTERRUPTED = 130


def run(words: list[str]) -> int:
    line = CommandLine([_as_typed(word) for word in words])
    try:
        reply = _dispatch(line)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrainError as error:
        return _report(line, error)
    except Exception as error:  # noqa: BLE001
        from project_brain import failures

        return _report(line, failures.crash(error, "command line"))
    if line.json:
        _write(sys.stdout, jsonio.to_bytes(reply.data))
    else:
        _say(sys.stdout, reply.text)
        for warning in reply.warnings:
            _say(sys.stderr, warning)
    return reply.exit_code


def _as_typed(word: str) -> str:
    """Arguments are UTF-8 even where the locale says that they are ASCII."""
    return (
        word
        if word.isascii()
        else word.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")
    )


def _dispatch(line: CommandLine) -> Reply:
    name = line.command()
    if line.version:
        return Reply({"version": __version__}, f"project-brain {__version__}")
    operation = operations.load(name) if name else None
    given = line.arguments(operation) if operation else {}
    if operation is None or line.help:
        from project_brain.cli import help

        text = help.for_command(operation) if operation else help.overview()
        return Reply({"help": text}, text, 0 if line.help else 2)
    return operation.call(given, os.path.abspath(line.folder))


def _report(line: CommandLine, error: BrainError) -> int:
    if line.json:
        _write(
            sys.stdout, jsonio.to_bytes({"error": {"code": error.code, "message": error.message}})
        )
    else:
        _say(sys.stderr, f"project-brain: {error.message}")
    return error.exit_code


def _say(stream: TextIO, text: str) -> None:
    if text:
        _write(stream, (printable(text) + "\n").encode("utf-8", "replace"))


def _write(stream: TextIO, data: bytes) -> None:
    try:
        stream.buffer.write(data)
        stream.buffer.flush()
    except BrokenPipeError:
        # The reader has all that it wants. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
