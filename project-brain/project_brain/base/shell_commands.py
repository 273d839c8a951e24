"""The simple commands in a line of shell, as far as can be told without running it."""

from __future__ import annotations

import os
import re

_TOKEN = re.compile(
    r"""(?P<space>[ \t\r]+|\\\n|\#[^\n]*)
    |(?P<redirect>\d*(?:<<<|<<-?|>>|>&|<&|>\||&>>?|[<>]))
    |(?P<end>\|[|&]?|[\n;&()])
    |(?P<word>(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s;&|()<>'"\\])+)""",
    re.S | re.X,
)
_QUOTED = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)""", re.S)
_ASSIGNMENT = re.compile(r"\w+=")
# What follows one of these is itself a command.
_PREFIXES = {
    "do", "then", "else", "if", "elif", "while", "!", "{", "}", "done", "fi", "time", "sudo",
    "env", "command", "exec", "npx", "uvx", "bunx",
}  # fmt: skip
_WRITES_OUTPUT = (">", ">>", ">|", "1>", "1>>", "&>", "&>>")


class SimpleCommand:
    """Its output goes to the files in `outputs`, or to the next command if it `is_piped`.

    It reads the file `source`, or its here-document, `input`.
    """

    def __init__(self) -> None:
        self.words: list[str] = []
        self.outputs: list[str] = []
        self.is_piped = False
        self.source = self.input = ""
        self.folder = ""


def simple_commands(line: str, cwd: str) -> list[SimpleCommand]:
    """In order, each with the `folder` that earlier `cd`s lead to: empty once that is unknown."""
    found, outer = [], []
    for command, end in _split(line):
        command.folder, command.is_piped = cwd, end in ("|", "|&")
        if command.words[:1] in (["cd"], ["pushd"], ["popd"]):
            target = command.words[-1] if command.words[1:] else "-"
            cwd = "" if target == "-" else resolved(target, cwd)
        elif command.words or command.outputs:
            found.append(command)
        if end == "(":
            outer.append(cwd)
        elif end == ")" and outer:
            cwd = outer.pop()
    return found


def resolved(word: str, folder: str) -> str:
    """The absolute path that a word names, or nothing if only running the line would tell."""
    path = os.path.join(folder, os.path.expanduser(word) if word.startswith("~/") else word)
    is_known = word and os.path.isabs(path) and not any(mark in word for mark in ("$", "`", "{"))
    return os.path.normpath(path) if is_known else ""


def _split(line: str) -> list[tuple[SimpleCommand, str]]:
    """Each with the operator that ends it. A quote that is never closed ends the reading."""
    found: list[tuple[SimpleCommand, str]] = []
    awaiting: list[tuple[SimpleCommand, str]] = []  # Here-documents start on the next line.
    command, redirect, at = SimpleCommand(), "", 0
    while token := _TOKEN.match(line, at):
        at = token.end()
        if token["redirect"]:
            redirect = token[0]
        elif token["end"]:
            found.append((command, token[0]))
            command, redirect = SimpleCommand(), ""
            while awaiting and token[0] == "\n":
                reader, mark = awaiting.pop(0)
                end = re.compile(rf"^\t*{re.escape(mark)}\r?$", re.M).search(line, at)
                stop, after = end.span() if end else (len(line), len(line))
                reader.input, at = line[at:stop], after
        elif token["word"]:
            word = _QUOTED.sub(_unquoted, token[0])
            if redirect in _WRITES_OUTPUT:
                command.outputs.append(word)
            elif redirect == "<":
                command.source = word
            elif redirect in ("<<", "<<-"):
                awaiting.append((command, word))
            elif not redirect and (command.words or not _is_prefix(word)):
                command.words.append(word)
            redirect = ""
    return [*found, (command, "")]


def _is_prefix(word: str) -> bool:
    return word in _PREFIXES or bool(_ASSIGNMENT.match(word))


def _unquoted(part: re.Match[str]) -> str:
    single, double, escaped = part.groups()
    return re.sub(r'\\(["\\$`])', r"\1", double) if double else single or escaped or ""
