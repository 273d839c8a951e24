"""The one reading of a shell line: its commands, what they write, and what they show."""

from __future__ import annotations

import os

from project_brain.base import files
from project_brain.shell import programs, runners
from project_brain.shell.parser import resolved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.shell.shown_lines import Read

# Output that is kept to be read later is no edit.
_CAPTURED_OUTPUT = (".log", ".out", ".tmp", ".bak")
_MOST_MATCHES = 200


class ShellLine:
    """`acting` are the commands that may change a file. Every path given is absolute."""

    def __init__(self, text: str, cwd: str) -> None:
        self.text, self.cwd = text, cwd
        self.commands = runners.commands(text, cwd)
        self.acting = [command for command in self.commands if not programs.only_looks(command)]

    @property
    def hides_failure(self) -> bool:
        """Whether the exit code may not be that of what did the work, as after `| tail` or `;`."""
        if not self.acting:
            return False
        *earlier, last = self.commands[self.commands.index(self.acting[0]) :]
        return (
            any(command.is_piped or runners.pipes_elsewhere(command) for command in self.acting)
            or not all(command.is_piped or command.ending == "&&" for command in earlier)
            or last.ending in ("&", "done")
        )

    @property
    def edits_by_script(self) -> bool:
        """Whether it may change files by hand that `plain_writes` cannot tell."""
        return any(
            programs.script_of(c)
            or not all(resolved(word, c.folder) for word in programs.written_by(c) + c.outputs)
            for c in filter(programs.is_text_tool, self.acting)
        )

    def may_have_edited(self, root: str, path: str) -> bool:
        """Whether a file that has changed is the work of such an edit, and not of a generator."""
        scripts = list(filter(programs.script_of, self.acting))
        is_all_by_hand = all(map(programs.is_text_tool, self.acting))
        if is_all_by_hand and not scripts:
            named = (resolved(w, c.folder) for c in self.commands for w in programs.operands(c))
            searched = [os.path.realpath(folder) for folder in named if os.path.isdir(folder)]
            return not searched or any(files.is_within(each, f"{root}/{path}") for each in searched)
        folder, _, name = path.rpartition("/")
        is_named = name in self.text or bool(folder and f"{folder}/" in self.text)
        return is_named and (
            is_all_by_hand or not scripts or any(map(programs.written_by_script, scripts))
        )

    def plain_writes(self) -> list[str]:
        """What the line surely changes by hand. A script's or a generator's work is not here."""
        found = []
        for at, command in enumerate(self.commands):
            first = at
            while first and self.commands[first - 1].is_piped:
                first -= 1
            words = [] if command.program in ("tee", "sponge") else programs.written_by(command)
            if all(map(programs.is_text_tool, self.commands[first : at + 1])):
                words = programs.written_by(command) + command.outputs
            found += [path for word in words for path in paths_named(word, command.folder)]
        return [path for path in dict.fromkeys(found) if not path.startswith("/dev/")]

    def edits_by_command(self) -> list[list[str]]:
        """What each command seems to edit. A folder stands for files that the line does not name."""
        return [_edits(command) for command in self.commands]

    def edited_files(self) -> list[str]:
        return list(dict.fromkeys(path for paths in self.edits_by_command() for path in paths))

    def reads(self, output: str, failed: bool = False) -> list[Read]:
        """The files that it has shown. A line that `failed` may have stopped before any."""
        if not any(programs.name_of(command) in programs.READERS for command in self.commands):
            return []
        from project_brain.shell import shown_lines

        return shown_lines.of_commands(self.commands, self.cwd, output, failed)


def paths_named(word: str, folder: str) -> list[str]:
    """The paths that a word stands for, once the shell has expanded its braces and globs."""
    path = resolved(word, folder)
    if not any(mark in path for mark in "*?[{") or os.path.lexists(path):
        return [path] if path else []
    from glob import iglob
    from itertools import islice

    from project_brain.base import braces

    globs = braces.expand(path)
    return [
        found for glob in globs for found in sorted(islice(iglob(glob), _MOST_MATCHES)) or [glob]
    ]


def _edits(command: runners.ShellCommand) -> list[str]:
    folder, named = command.folder, programs.written_by(command)
    if command.program == "rm" and programs.has_flag(command, "rR", "--recursive"):
        named = []  # Removing a whole folder is nearly always clearing a build away.
    # A variable's path is nearly always a temporary file, unless it is edited in place.
    is_sure = command.program not in ("tee", "touch", "cp", "mv", "rm")
    paths = [
        resolved(w, folder) or folder * is_sure for w in named + programs.written_by_script(command)
    ]
    paths += [resolved(word, folder) for word in command.outputs]
    return [
        p for p in paths if p and not p.startswith("/dev/") and not p.endswith(_CAPTURED_OUTPUT)
    ]
