"""Which lines of which files a shell command or a search has shown the agent.

`cat`, `head`, `tail` and `sed -n` are worked out from their arguments. For any other filter, such
as `grep` or `awk`, the output says it: by its line numbers, or by being lines of the file.
"""

from __future__ import annotations

import os
import re

from project_brain.shell import programs
from project_brain.shell.parser import resolved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.shell.runners import ShellCommand

# With more files than this, the agent is finding its way, and has not stopped at any.
_MOST_FILES, _MOST_FILES_SEARCHED = 6, 3
_MOST_OUTPUT = 200_000
_TELLING_LINE = 8


class Read:
    """One file, and the `stages` of the pipe that it went through. None: only the output knows."""

    def __init__(self, file: str, stages: list[list[str]] | None, output: str) -> None:
        self.file = file
        self.numbers: list[int] = []
        self._stages, self._output = stages, output

    def lines(self, source: list[str]) -> list[int]:
        if self.numbers:
            return self.numbers
        numbers: list[int] | None = [*range(1, len(source) + 1)] if self._stages else None
        for words in self._stages or ():
            numbers = numbers and _through(words, numbers)
        return _in_output(source, self._output) if numbers is None else numbers


def of_commands(commands: list[ShellCommand], cwd: str, output: str, failed: bool) -> list[Read]:
    reads: list[Read] = []
    for pipe in _pipes(commands):
        first, name = pipe[0], programs.name_of(pipe[0])
        if (
            name not in programs.READERS
            or programs.written_by(first)
            or programs.is_saved(pipe[-1])
        ):
            continue
        # A host may report the folder that the command's own `cd` has already led to.
        folders = list(dict.fromkeys([first.folder or cwd, cwd]))
        named = [f for word in (*first.words[1:], first.source) for f in _files(word, folders)]
        if name in programs.SEARCHERS:
            reads += of_search(output, folders, named)
        elif len(named) <= _MOST_FILES:
            is_plain = len(named) == 1 or (len(pipe) == 1 and name != "sed")
            stages = [command.words for command in pipe] if is_plain and not failed else None
            reads += [Read(file, stages, output) for file in named]
    return reads if len({read.file for read in reads}) <= _MOST_FILES else []


def of_search(output: str, folders: list[str], searched: list[str]) -> list[Read]:
    """From `path:12:text` rows or, where few files were searched, from the rows' text."""
    found: dict[str, Read] = {}
    places: dict[str, list[str]] = {}
    for path, number in _numbered_rows(output[:_MOST_OUTPUT]):
        if path not in places:
            places[path] = _files(path, folders, expand=False)
        for file in places[path]:
            found.setdefault(file, Read(file, None, output)).numbers.append(number)
        if len(found) > _MOST_FILES_SEARCHED:
            return []
    if found or len(searched) > _MOST_FILES_SEARCHED:
        return list(found.values())
    return [Read(file, None, output) for file in searched if output]


def _pipes(commands: list[ShellCommand]) -> list[list[ShellCommand]]:
    pipes: list[list[ShellCommand]] = []
    for command in commands:
        if pipes and pipes[-1][-1].is_piped:
            pipes[-1].append(command)
        else:
            pipes.append([command])
    return pipes


def _files(word: str, folders: list[str], expand: bool = True) -> list[str]:
    if not word or word.startswith(("-", "//", "\\\\")):  # The last two would be another machine.
        return []
    for path in (resolved(word, folder) for folder in folders):
        found = [path] if os.path.isfile(path) else []
        if (
            not found
            and expand
            and "*" in os.path.basename(path)
            and "*" not in os.path.dirname(path)
        ):
            from glob import glob

            found = sorted(filter(os.path.isfile, glob(path)))
        if found:
            return [os.path.join(os.path.realpath(a), b) for a, b in map(os.path.split, found)]
    return []


def _numbered_rows(output: str) -> list[tuple[str, int]]:
    """Lines of context are `path-12-text`, and count only for a file that also has a match."""
    matches = [
        (p, int(n)) for p, n in re.findall(r"^((?:\w:)?[^\n:]{1,300}):(\d{1,9}):", output, re.M)
    ]
    paths = {path for path, _ in matches if not path.isdecimal()}
    rows = [row for row in matches if row[0] in paths]
    for path in paths if len(paths) <= _MOST_FILES else ():
        around = re.findall(rf"^{re.escape(path)}-(\d{{1,9}})-", output, re.M)
        rows += [(path, int(number)) for number in around]
    return rows


def _through(words: list[str], numbers: list[int]) -> list[int] | None:
    """The lines that one stage lets through. None if its arguments do not say."""
    options = " ".join(words[1:])
    if words[:1] in (["head"], ["tail"]):
        given = re.search(r"(?:^| )(?:-n ?|--lines[= ]|-(?=\d))([+-]?)(\d{1,9})(?: |$)", options)
        if not given and any(word.startswith(("-c", "--bytes")) for word in words):
            return None
        sign, count = (given[1], int(given[2])) if given else ("", 10)
        if words[0] == "head":
            return numbers[: max(0, len(numbers) - count) if sign == "-" else count]
        return numbers[max(0, count - 1 if sign == "+" else len(numbers) - count) :]
    if words[:1] == ["sed"]:
        return _printed_by_sed(words[1:], numbers)
    is_plain = not any(word.startswith(("-r", "--line-range", "-T")) for word in words)
    return numbers if words and words[0] in programs.PRINTERS and is_plain else None


def _printed_by_sed(arguments: list[str], numbers: list[int]) -> list[int] | None:
    if not {"-n", "-ne", "-nE", "-En", "--quiet"}.intersection(arguments):
        return None
    scripts = [b for a, b in zip(arguments, arguments[1:]) if a in ("-e", "-ne")]
    scripts = scripts or [word for word in arguments if not word.startswith("-")][:1]
    printed: list[int] = []
    for step in filter(None, ";".join(scripts).replace(" ", "").split(";")):
        span = re.fullmatch(r"(\d{1,9})(?:,(\+?\d{1,9}|\$))?([pq])", step)
        if not span:
            return None
        first, end = int(span[1]), span[2] or span[1]
        last = len(numbers) if end == "$" else int(end) + (first if end[0] == "+" else 0)
        printed += numbers[max(first - 1, 0) : max(first, last)] if span[3] == "p" else []
    return sorted(set(printed))


def _in_output(source: list[str], output: str) -> list[int]:
    """A row counts if its number has that text, or if no other line of the file has it."""
    places: dict[str, list[int]] = {}
    for number, line in enumerate(source, 1):
        places.setdefault(line.strip(), []).append(number)
    found = set()
    for row in output[:_MOST_OUTPUT].split("\n"):
        numbered = re.match(r" *(\d{1,9})[-:\t ](.*)", row)
        if numbered and int(numbered[1]) in places.get(numbered[2].strip(), ()):
            found.add(int(numbered[1]))
        for text in (row.strip(), row.partition(":")[2].strip()):
            if len(text) >= _TELLING_LINE and len(places.get(text, ())) == 1:
                found.update(places[text])
    return sorted(found)
