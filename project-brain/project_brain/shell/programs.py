"""What well-known programs do to files: agents edit with `sed`, here-documents and scripts."""

from __future__ import annotations

import os
import re

from project_brain.shell.parser import UNKNOWN, resolved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from project_brain.shell.runners import ShellCommand

PRINTERS = ("cat", "nl", "bat", "batcat", "less", "more", "tee", "cut", "Get-Content")
SEARCHERS = ("grep", "egrep", "fgrep", "rg", "ag", "ack", "Select-String", "git grep")
READERS = (*PRINTERS, *SEARCHERS, "head", "tail", "sed", "awk", "tac")
# These change no file, unless `written_by` finds one or their output is sent to one.
_LOOKERS = (
    *READERS, "", "cd", "pushd", "popd", "export", "ls", "find", "wc", "pwd", "echo", "printf",
    "sort", "uniq", "tr", "diff", "stat", "file", "tree", "which", "du", "jq", "true", ":", "test",
    "[", "git status", "git diff", "git log", "git show", "git blame", "git branch", "git ls-files",
    "git rev-parse",
)  # fmt: skip
_INTERPRETERS = ("python", "py", "node", "ruby", "perl", "php", "bun", "deno")
_FORMATTERS = (
    "black", "isort", "ruff format", "cargo fmt", "go fmt", "gofmt -w", "terraform fmt",
    "clang-format -i", "Set-Content", "Add-Content",
)  # fmt: skip
_REWRITING_OPTIONS = {"--write", "--fix", "--in-place", "--autocorrect"}
# A formatter only reads the file that follows one of these.
_SETTINGS = ("-c", "--config", "--config-file", "--config-path", "--ignore-path", "--settings-path")
_ONLY_LOOKS = {
    "--check",
    "--diff",
    "--dry-run",
    "--stat",
    "--help",
    "--version",
    "-check",
    "--cached",
}
_PATCHED = r"(?m)^(?:\*\*\* (?:(?:Add|Update|Delete) File|Move to): |\+\+\+ (?:b/)?)([^\t\r\n]+)"
_PATH = r"""(\w+|'[^'\n]+'|"[^"\n]+")"""
_SCRIPT_WRITES = (
    rf"""\bopen\(\s*{_PATH}\s*,\s*(?:mode=)?['"](?:[wax]|r\+)"""
    rf"|(?:\bPath\({_PATH}\)|\b(\w+))\.write_(?:text|bytes)\("
    rf"|\b(?:(?:write|append)File(?:Sync)?|File\.write)\(\s*{_PATH}"
)
_MOST_WRITES = 50


def name_of(command: ShellCommand) -> str:
    """The program, with its verb if it is git."""
    return f"git {command.git_verb}" if command.git_verb else command.program


def only_looks(command: ShellCommand) -> bool:
    """Whether the command is known to change no file."""
    is_known = command.is_wrapper or name_of(command) in _LOOKERS
    return is_known and not (is_saved(command) or written_by(command) or _has_writing_step(command))


def _has_writing_step(command: ShellCommand) -> bool:
    """Whether the program given to sed or awk may itself write a file, as `print > "out"` does."""
    text = " ".join(command.words)
    if command.program == "sed":
        return "w " in text and bool(re.search(r"[/|;{ \d$][gpI]*w ", text))
    return command.program == "awk" and (">" in text.partition("print")[2] or "system(" in text)


def is_saved(command: ShellCommand) -> bool:
    return any(not target.startswith("/dev/") for target in command.outputs)


def is_text_tool(command: ShellCommand) -> bool:
    """Whether what it prints is the agent's own doing. Any other program may be a generator."""
    return name_of(command) in (*_LOOKERS, "perl") or bool(script_of(command))


def written_by(command: ShellCommand) -> list[str]:
    """The words that name what the program itself changes. `UNKNOWN` stands for unnamed files."""
    if command.is_wrapper or _ONLY_LOOKS.intersection(command.words):
        return []
    if name_of(command) in _WRITERS:
        return _WRITERS[name_of(command)](command)
    is_formatter = command.program in _FORMATTERS or " ".join(command.words[:2]) in _FORMATTERS
    is_rewriting = is_formatter or _REWRITING_OPTIONS.intersection(command.words)
    if not is_rewriting or name_of(command) in _LOOKERS:
        return []
    named = [
        word
        for word in operands(command, _SETTINGS)
        if os.path.isfile(resolved(word, command.folder))
    ]
    return named or [UNKNOWN]


def script_of(command: ShellCommand) -> str:
    """The program text that an interpreter is given in the line itself."""
    if command.program.rstrip("0123456789.") not in _INTERPRETERS:
        return ""
    is_inline = {"-c", "-e", "-r", "-p", "--eval", "eval"}.intersection(command.words)
    return "\n".join(command.words[1:]) if is_inline else command.input


def written_by_script(command: ShellCommand) -> list[str]:
    """What a script seems to write. Whether it does, only running it would tell."""
    script, found = script_of(command), []
    for write in list(re.finditer(_SCRIPT_WRITES, script))[:_MOST_WRITES] if script else ():
        path = next(filter(None, write.groups()))
        if path[0] not in "'\"":
            assigned = rf"""\b{path}\s*=\s*(?:[\w.]*Path\()?('[^'\n]+'|"[^"\n]+")"""
            path = (re.findall(assigned, script[: write.start()]) or [UNKNOWN])[-1]
        found.append(UNKNOWN if "{" in path else path.strip("'\""))
    return found


def patched_files(patch: str) -> list[str]:
    """As typed in a unified diff, or in the patches that OpenAI's models write."""
    return [path.strip() for path in re.findall(_PATCHED, patch) if path != "/dev/null"]


def operands(command: ShellCommand, valued: tuple[str, ...] = ()) -> list[str]:
    """The arguments that are no option, nor the value of one of `valued`."""
    words = command.words[bool(command.git_verb) :]
    pairs = zip(words, words[1:])
    return [word for before, word in pairs if word[:1] not in ("", "-") and before not in valued]


def has_flag(command: ShellCommand, letters: str, *names: str) -> bool:
    """Whether a short option is given, alone or run together with others, or a long one."""
    clusters = (word[1:] for word in command.words if word[:1] == "-" and word[1:].isalpha())
    return bool(set(letters) & set("".join(clusters)) or set(names) & set(command.words))


def _edited_in_place(command: ShellCommand) -> list[str]:
    """For sed and its like, whose first operand is the program unless an option gives it."""
    in_place = r"-[0-9Eabnprsuwlz]*i.*|--in-place.*"
    if not any(re.fullmatch(in_place, word) for word in command.words):
        return []
    gives_program = r"-[0-9a-zA-Z]*[ef]|--expression|--file" + "|-[a-z]*E" * (
        command.program == "perl"
    )
    valued = tuple(word for word in command.words if re.fullmatch(gives_program, word))
    is_given = valued or any(word.startswith("--expression=") for word in command.words)
    named = operands(command, valued)[0 if is_given else 1 :]
    return [word for word in named if word != "{}"] or [UNKNOWN]


def _edited_by_awk(command: ShellCommand) -> list[str]:
    named = operands(command, ("-i", "-v", "-F"))[1:]
    return named or [UNKNOWN] if "inplace" in command.words else []


def _sources_then_target(command: ShellCommand) -> list[str]:
    if command.program == "rsync":
        return operands(command, ("-e", "--exclude", "--include", "--filter"))
    pairs = zip(command.words, command.words[1:])
    into = [f"{word}/" for option, word in pairs if option == "-t"]
    return operands(command, ("-m", "-o", "-g", "-t")) + into


def _copies(command: ShellCommand) -> list[str]:
    """The target of a copy or a move. In a folder, each source keeps its name."""
    *sources, target = _sources_then_target(command) or [""]
    if not sources:
        return []
    if not (target.endswith("/") or os.path.isdir(resolved(target, command.folder))):
        return [target]
    if "--delete" in command.words:
        return [os.path.join(target, os.path.basename(source)) for source in sources]
    return [os.path.join(target, name) for source in sources for name in _names(command, source)]


def _names(command: ShellCommand, source: str) -> list[str]:
    """The names that a source gives its copies. That of `dir/.`, or rsync's `dir/`, is not one."""
    is_contents = source.endswith("/.") or (command.program == "rsync" and source.endswith("/"))
    if not (is_contents or any(mark in source for mark in "*?")):
        return [os.path.basename(source.rstrip("/"))]
    from glob import glob

    path = resolved(source, command.folder)
    found = glob(f"{path}/.*") + glob(f"{path}/*") if is_contents else glob(path)
    return sorted(map(os.path.basename, found if path else ()))[:_MOST_WRITES]


def _moved(command: ShellCommand) -> list[str]:
    return _sources_then_target(command)[:-1] + _copies(command)


def _patched(command: ShellCommand) -> list[str]:
    return patched_files("\n".join([*command.words, command.input])) or [UNKNOWN]


def _sorted_into(command: ShellCommand) -> list[str]:
    pairs = zip(command.words, command.words[1:])
    return [word for option, word in pairs if re.fullmatch(r"-[a-zA-Z]*o|--output", option)]


_WRITERS: dict[str, Callable[[ShellCommand], list[str]]] = {
    **dict.fromkeys(("sed", "gsed", "perl", "ruby", "yq"), _edited_in_place),
    **dict.fromkeys(("awk", "gawk"), _edited_by_awk),
    **dict.fromkeys(("tee", "sponge", "rm", "unlink", "git rm"), operands),
    **dict.fromkeys(("cp", "ln", "install", "rsync"), _copies),
    **dict.fromkeys(("mv", "git mv"), _moved),
    **dict.fromkeys(("patch", "apply_patch", "git apply"), _patched),
    "sort": _sorted_into,
    "uniq": lambda command: operands(command, ("-f", "-s", "-w"))[1:],
    **dict.fromkeys(("touch", "truncate"), lambda c: operands(c, ("-s", "-r", "-d", "-t"))),
    "dd": lambda command: [word[3:] for word in command.words if word.startswith("of=")],
    "find": lambda command: [UNKNOWN] * ("-delete" in command.words),
}
