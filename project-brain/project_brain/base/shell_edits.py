"""The files that a line of shell changes: agents edit with `sed`, here-documents and scripts."""

from __future__ import annotations

import os
import re

from project_brain.base.shell_commands import SimpleCommand, resolved, simple_commands

_PATCHED = re.compile(
    r"^(?:\*\*\* (?:(?:Add|Update|Delete) File|Move to): |\+\+\+ (?:b/)?)([^\t\r\n]+)", re.M
)
_INTERPRETER = re.compile(r"python[\d.]*|py|node|ruby|bun|deno")
_PATH = r"""(\w+|'[^'\n]+'|"[^"\n]+")"""
_SCRIPT_WRITES = re.compile(
    rf"""\bopen\(\s*{_PATH}\s*,\s*(?:mode=)?['"](?:[wax]|r\+)"""
    rf"|(?:\bPath\({_PATH}\)|\b(\w+))\.write_(?:text|bytes)\("
    rf"|\b(?:(?:write|append)File(?:Sync)?|File\.write)\(\s*{_PATH}"
)
_MOST_WRITES = 50
_SHELLS = ("sh", "bash", "zsh")
_CAPTURED_OUTPUT = (".log", ".out", ".tmp", ".bak")
# The options whose value is not a file to edit, but the program to run on it.
_PROGRAM_OPTION = re.compile(r"-[a-zA-Z]*[ef]|--expression|--file")
_IN_PLACE = re.compile(r"-[0-9Eanprsuwlz]*i.*|--in-place.*")
_REWRITING_OPTIONS = {"--write", "--fix", "--in-place", "--autocorrect"}
_REWRITERS = (
    "black", "isort", "ruff format", "cargo fmt", "go fmt", "gofmt -w", "terraform fmt",
    "clang-format -i", "Set-Content", "Add-Content",
)  # fmt: skip
_ONLY_LOOKS = {"--check", "--diff", "--dry-run", "--stat", "--help", "--version", "-check"}
_UNNAMED = "$"  # A word that `resolved` cannot tell.


def edited_files(line: str, cwd: str) -> list[str]:
    """Absolute paths. A folder stands for files in it that the line does not name."""
    return list(dict.fromkeys(path for paths in edits_by_command(line, cwd) for path in paths))


def edits_by_command(line: str, cwd: str) -> list[list[str]]:
    """The same, apart for each simple command."""
    found = []
    for command in simple_commands(line, cwd):
        folder = command.folder
        written = [word for word in _written(command) if not word.endswith(_CAPTURED_OUTPUT)]
        paths = [resolved(word, folder) or folder for word in written]
        # Output sent to a variable's path is nearly always a temporary file.
        paths += [resolved(w, folder) for w in command.outputs if not w.endswith(_CAPTURED_OUTPUT)]
        found.append([path for path in paths if path and not path.startswith("/dev/")])
    return found


def patched_files(patch: str) -> list[str]:
    """As typed in a unified diff, or in the patches that OpenAI's models write."""
    return [path.strip() for path in _PATCHED.findall(patch) if path != "/dev/null"]


def _written(command: SimpleCommand) -> list[str]:
    words = command.words
    if words[1:2] in (["run"], ["exec"]) and words[0] in ("uv", "poetry", "pnpm", "bundle"):
        words = words[2:]
    elif words[:1] in (["xargs"], ["find"]):
        editor = next((at for at, word in enumerate(words) if word in ("sed", "perl")), 0)
        return [_UNNAMED] if editor and any(map(_IN_PLACE.fullmatch, words[editor:])) else []
    if not words or _ONLY_LOOKS.intersection(words):
        return []
    is_git = words[0] == "git" and words[1:2] in (["mv"], ["rm"], ["apply"])
    program, *rest = words[1:] if is_git else [os.path.basename(words[0]), *words[1:]]
    named = [word for word in rest if word and not word.startswith("-")]
    if program in ("sed", "gsed", "perl"):
        return _edited_in_place(rest)
    if program in ("tee", "touch", "mv") or (program == "rm" and (is_git or _is_one_file(rest))):
        return [word for word in named if "$" not in word]
    if program == "cp":
        return [word for word in named[-1:] if "$" not in word]
    if program in ("apply_patch", "patch") or is_git:
        return patched_files("\n".join([*rest, command.input])) or [_UNNAMED]
    if _INTERPRETER.fullmatch(program):
        return _written_by_script("\n".join([*rest, command.input]))
    if program in _SHELLS and rest[1:] and rest[0] in ("-c", "-lc"):
        return edited_files(rest[1], command.folder)
    is_rewriter = program in _REWRITERS or " ".join([program, *rest[:1]]) in _REWRITERS
    return [_UNNAMED] if is_rewriter or _REWRITING_OPTIONS.intersection(rest) else []


def _is_one_file(arguments: list[str]) -> bool:
    """Removing a whole folder is nearly always clearing a build away."""
    return not any(word.startswith("-") and "r" in word.lower() for word in arguments)


def _edited_in_place(arguments: list[str]) -> list[str]:
    if not any(map(_IN_PLACE.fullmatch, arguments)):
        return []
    programs = [at + 1 for at, word in enumerate(arguments) if _PROGRAM_OPTION.fullmatch(word)]
    named = [w for at, w in enumerate(arguments) if w and w[0] != "-" and at not in programs]
    return (named if programs else named[1:]) or [_UNNAMED]


def _written_by_script(script: str) -> list[str]:
    found = []
    for write in list(_SCRIPT_WRITES.finditer(script))[:_MOST_WRITES]:
        path = next(filter(None, write.groups()))
        if path[0] not in "'\"":
            assigned = rf"""\b{path}\s*=\s*(?:[\w.]*Path\()?('[^'\n]+'|"[^"\n]+")"""
            path = (re.findall(assigned, script[: write.start()]) or [_UNNAMED])[-1]
        found.append(path.strip("'\""))
    return found
