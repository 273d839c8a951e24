"""Run one command. Failures are caught here, and nowhere below."""

from __future__ import annotations

import os
import sys

from project_brain import __version__, commands
from project_brain.base import jsonio
from project_brain.base.errors import BrainError
from project_brain.base.text import printable
from project_brain.cli.arguments import CommandLine
from project_brain.commands._declaration import Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TextIO

_INTERRUPTED = 130
_CANNOT_PRINT = "cannot-print"


def run(words: list[str]) -> int:
    line = CommandLine([_as_typed(word) for word in words])
    try:
        reply = _dispatch(line)
        _show(line, reply)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrainError as error:
        return _report(line, error)
    except Exception as error:  # noqa: BLE001
        from project_brain.base import crash_log

        return _report(line, crash_log.crash(error, "command line"))
    return reply.exit_code


def _as_typed(word: str) -> str:
    """Arguments are UTF-8 even where the locale says that they are ASCII."""
    return word.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")


def _dispatch(line: CommandLine) -> Reply:
    name = line.command()
    if line.version:
        return Reply({"version": __version__}, f"project-brain {__version__}")
    operation = commands.load(name) if name else None
    given = line.arguments(operation) if operation else {}
    if operation is None or line.help:
        from project_brain.cli import help, screen

        width = screen.Screen.of(sys.stdout).width if _is_terminal(sys.stdout) else help.WIDTH
        text = help.for_command(operation, width) if operation else help.overview(width)
        return Reply({"help": text}, text, 0 if line.help else 2)
    if operation.run is None:
        from project_brain.cli import door_commands

        operation.run = door_commands.RUNS[operation.name]
    return operation.call(given, os.path.abspath(line.folder), wants_data=line.json)


def _show(line: CommandLine, reply: Reply) -> None:
    if line.json:
        text = _as_json(reply.data)
    elif _is_terminal(sys.stdout):
        from project_brain.cli import rendering, screen

        text = rendering.render(screen.Screen.of(sys.stdout), line, reply)
    else:
        text = printable(reply.text)
    if failure := _write(sys.stdout, text):
        raise BrainError(
            _CANNOT_PRINT,
            f"The command ran, but its output could not be written ({failure}). Send it elsewhere.",
        )
    for warning in () if line.json else reply.warnings:
        _complain(warning, "yellow")


def _report(line: CommandLine, error: BrainError) -> int:
    if line.json and error.code != _CANNOT_PRINT:
        failure = {"code": error.code, "message": error.message}
        _write(sys.stdout, _as_json({"error": failure}))
    else:
        _complain(f"project-brain: {error.message}", "red")
    return error.exit_code


def _as_json(data: object) -> str:
    """JSON lets some control characters stand as they are. Escaped, they mean the same."""
    text = jsonio.to_bytes(data).decode().rstrip("\n")
    if text.isprintable():
        return text
    return text.translate({ord(c): f"\\u{ord(c):04x}" for c in set(text) if not printable(c)})


def _complain(text: str, style: str) -> None:
    if _is_terminal(sys.stderr):
        from project_brain.cli.screen import Screen

        _write(sys.stderr, Screen.of(sys.stderr).paint(text, style))
    else:
        _write(sys.stderr, printable(text))


def _is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def _write(stream: TextIO | None, text: str) -> str:
    """Gives the reason if it fails. A reader that closed the pipe has all that it wants."""
    if stream is None or not text:
        return ""
    try:
        stream.buffer.write((text + "\n").encode("utf-8", "replace"))
        stream.buffer.flush()
    except OSError as error:
        # Python would try again, and complain, when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return "" if isinstance(error, BrokenPipeError) else str(error.strerror)
    return ""
